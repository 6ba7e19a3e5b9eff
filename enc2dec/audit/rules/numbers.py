"""Whether two texts give the same numbers, however each language writes them."""

import unicodedata

import regex

# A space joins digits only before a group of three: "1 000" is one number, and "in 2018 12" two.
_NUMBER = regex.compile(r"\d+(?:[.,:/'’٫٬，．：]\d+|\p{Zs}\d{3}(?!\d)|[万萬億亿千만억천] ?\d+)*")
_DIGITS = regex.compile(r"\d+")
_NUMERAL = regex.compile(r"[\p{Numeric_Type=Digit}\p{Numeric_Type=Numeric}]")
"""Numerals that have no place value, such as 五, ፭ and ½."""
BUDDHIST_ERA = 543


def unmatched(src: str, trg: str) -> tuple[list[str], list[str]]:
    """Each side's numbers that the other lacks, or nothing if that may be a matter of style.

    One side often spells a number out, so it takes an unmatched number on each side, or a long
    number beside a text with no numeral at all.

    >>> unmatched("1,500 came at 3 pm", "١٥٠٠ 15:00"), unmatched("3 cats", "drei Katzen")
    (([], []), ([], []))
    >>> unmatched("3 cats in 2019", "3 Katzen, 2018")
    (['2019'], ['2018'])
    """
    ours, theirs = _NUMBER.findall(src), _NUMBER.findall(trg)
    if ours == theirs:
        return [], []
    left, right = _missing(ours, theirs), _missing(theirs, ours)
    if left and right:
        return left, right
    if not (ours and theirs) and not _NUMERAL.search(trg if ours else src):
        return [n for n in left if len(_bare(n)) > 2], [n for n in right if len(_bare(n)) > 2]
    return [], []


def _missing(numbers: list[str], others: list[str]) -> list[str]:
    """A date or a time is there if all its parts are, in any order."""
    parts = {part for number in others for part in (number, *_DIGITS.findall(number))}
    written = {"", *map(_bare, parts)}  # "" is nothing but zeros, as in 15:00
    meant = {form for part in parts for form in _forms(part)}

    def known(part: str) -> bool:
        return _bare(part) in meant or not written.isdisjoint(_forms(part))

    def found(number: str) -> bool:
        return known(number) or all(map(known, _DIGITS.findall(number)))

    return [number for number in numbers if not found(number)]


def _forms(number: str) -> list[str]:
    """The number, its hour on the other clock, its Thai year, and its decade or century."""
    values = []
    if number.isdecimal() and len(number) <= 4:
        value = int(number)
        if value <= 24:
            values = [value + 12 if value <= 12 else value - 12]
        elif value > 1000:
            values = [value + BUDDHIST_ERA, value - BUDDHIST_ERA]
            if value % 10 == 0:
                values += [value % 100, value // 100 + 1]
    return [_bare(number), *(_bare(str(value)) for value in values if value)]


def _bare(number: str) -> str:
    """Its significant digits, so that "1.5 million", "1 500 000" and "150万" are all "15"."""
    digits = "".join(_DIGITS.findall(number))
    if not digits.isascii():
        digits = "".join(str(unicodedata.decimal(digit, 0)) for digit in digits)
    return digits.strip("0")

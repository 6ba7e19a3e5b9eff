"""Wording and spelling shared by every place that shows text or numbers to a person."""

import regex

GIB = 2**30

# Whatever leaves no mark, or moves the cursor or the reading direction. The plain space is apart.
_INVISIBLE = regex.compile(r"(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}]")
_SIGNS = {"\t": "⇥", "\n": "↵", "\xa0": "⍽"}


def visible(text: str, space: str = " ") -> str:
    r"""Draw the characters that cannot be seen.

    >>> visible("5\xa0kg\u200b a\x1b", space="␣")
    '5⍽kg‹200B›␣a‹001B›'
    """
    if not text.isprintable():  # most text is, and asking is much quicker than searching
        text = _INVISIBLE.sub(lambda m: _SIGNS.get(m[0]) or f"‹{ord(m[0]):04X}›", text)
    return text.replace(" ", space)


def quoted(text: object, longest: int = 60) -> str:
    """A user's value as it appears inside a message: drawn, in quotes and never endless."""
    shown = text if isinstance(text, str) else repr(text)
    shown = visible(shown[:longest]) + "…" * (len(shown) > longest)
    return f'"{shown}"' if isinstance(text, str) else shown


def counted(count: int, noun: str, plural: str = "") -> str:
    """
    >>> counted(1, "pair"), counted(29000, "pair"), counted(2, "batch", "batches")
    ('1 pair', '29,000 pairs', '2 batches')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    """A share that never rounds something down to nothing, or almost all up to all.

    >>> percent(0.412), percent(0.0412), percent(0.0001), percent(0), percent(0.9999)
    ('41%', '4.1%', '<0.1%', '0%', '>99.9%')
    """
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def byte_size(count: float) -> str:
    """
    >>> byte_size(3 * 2**29), byte_size(5 * 2**20), byte_size(300), byte_size(0)
    ('1.50 GiB', '5 MiB', '300 B', '0')
    """
    if count >= GIB:
        return f"{count / GIB:,.2f} GiB"
    if count >= 2**20:
        return f"{count / 2**20:.0f} MiB"
    if 0 < count < 2**10:
        return f"{count:.0f} B"
    return f"{count / 2**10:.0f} KiB" if count else "0"

"""Repairs of one text. A line has a fault exactly if the repair would change it."""

import html
import unicodedata
from html.entities import html5

import regex

from enc2dec.audit.measuring.characters import CONTROL, INVISIBLE, SOUTH_EAST_ASIAN

# A tokenizer that came after the escaping leaves "& amp ;".
_ESCAPE = regex.compile(
    r"&(\w{2,32}|#\d{1,7}|#[xX][\da-fA-F]{1,6});|& ?(amp|apos|quot|lt|gt|# ?\d{2,5}) ;| @([-.,])@ ",
    regex.A,
)
_NAMED = {**html5, "bar;": "|", "bra;": "[", "ket;": "]"}  # the last three are old Moses's
_CONTROLS = regex.compile(rf"(?:(?<! ) +)?{CONTROL}[ {CONTROL}]*", regex.V1)

_JOINING = (
    r"[[\p{L}\p{M}]--[\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}"
    r"\u0300-\u036f]]"
)
_EMOJI = r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\ufe0f]"
_INVISIBLE = regex.compile(
    rf"""(?={INVISIBLE})(?:(?P<spelling>
        (?<={_JOINING})[\u200c\u200d\u034f\u180e]+    # joiners, as in Persian and Hindi
      | [\u200c\u200d](?={_JOINING})
      | (?<={_EMOJI})\u200d(?={_EMOJI})               # a family of emoji
      | (?<=🏴)[\U000e0020-\U000e007f]+                # Scotland's flag
      | (?<={SOUTH_EAST_ASIAN})[\u200b\u2060]+        # word breaks, as in Thai and Khmer
      | [\u200b\u2060](?={SOUTH_EAST_ASIAN})
    ) | (?P<direction>[\u061c\u200e\u200f\u202a-\u202c\u2066-\u2069]) | .)""",
    regex.V1 | regex.VERBOSE,
)
_RIGHT_TO_LEFT = regex.compile(r"[\p{L}&&[\p{Bidi_Class=R}\p{Bidi_Class=AL}]]", regex.V1)


def unescape(text: str) -> str:
    """
    >>> unescape("R&amp;amp;D&apos;s half @-@ time?a=1&copy=2")
    "R&D's half-time?a=1&copy=2"
    """
    for _ in range(8):  # text that passed through several tools was escaped by each
        before, text = text, _ESCAPE.sub(_unescaped, text)
        if text == before:
            break
    return text


def _unescaped(match: regex.Match[str]) -> str:
    name = (match[1] or match[2] or "").replace(" ", "")
    if name.startswith("#"):
        return html.unescape(f"&{name};")
    return match[3] or _NAMED.get(f"{name};", match[0])


def fix_mojibake(text: str) -> str:
    """
    >>> fix_mojibake("schÃ¶n"), fix_mojibake("NÃO")
    ('schön', 'NÃO')
    """
    import ftfy

    return ftfy.fix_encoding(text)


def drop_controls(text: str) -> str:
    r"""Those that separate words become one space, and the others go.

    >>> drop_controls("a \tb\x00c\r")
    'a bc'
    """

    def replacement(match: regex.Match[str]) -> str:
        inside = match.start() > 0 and match.end() < len(text)
        return " " * (inside and any(map(str.isspace, match[0])))

    return _CONTROLS.sub(replacement, text)


def drop_invisible(text: str) -> str:
    r"""Those that belong to the spelling of their script stay.

    >>> drop_invisible("so\xadft\u200b"), len(drop_invisible("می\u200cروم"))
    ('soft', 6)
    """
    two_way = bool(_RIGHT_TO_LEFT.search(text))
    return _INVISIBLE.sub(
        lambda m: m[0] if m["spelling"] or (m["direction"] and two_way) else "", text
    )


def join_subwords(text: str) -> str:
    """
    >>> [join_subwords(text) for text in ("a ca@@ t", "▁a ▁ca t", "a ca ##t", "a</w> ca t</w>")]
    ['a cat', 'a cat', 'a cat', 'a cat']
    >>> join_subwords("a Ġca t Ġsat"), join_subwords("Ġanni u Ġorġ ## up▁down")
    ('a cat sat', 'Ġanni u Ġorġ ## up▁down')
    """
    # Maltese has the letter Ġ, but never as a capital before so many words, nor beside ġ.
    byte_level = text.count(" Ġ") >= max(2, text.count(" ") / 2) and "ġ" not in text
    if byte_level or (text.startswith("▁") and text.strip("▁")) or text.endswith("</w>"):
        return regex.sub("Ġ" if byte_level else "▁|</w>", " ", text.replace(" ", "")).strip(" ")
    return regex.sub(r"(?<=[^\s@])@@(?: |$)|(?<=\w) ##(?=\w)| ?￭ ?", "", text)


def compose(text: str) -> str:
    r"""A pile of marks that no language has is left alone: sorting it takes quadratic time.

    >>> len(compose("e\u0301")), len(compose("e" + "\u0301\u0323" * 500))
    (1, 1001)
    """
    if len(text) > 1000 and regex.search(r"(?<!\p{M})\p{M}{1000}", text):
        return text
    return unicodedata.normalize("NFC", text)


def tidy_spaces(text: str) -> str:
    """
    >>> tidy_spaces(" a  b ")
    'a b'
    """
    return " ".join(filter(None, text.split(" ")))

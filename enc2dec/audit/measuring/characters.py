"""What the audit knows about each character, as tables that an array of code points can index.

A corpus uses a few hundred of Unicode's million code points, so each is described when first seen.
"""

import unicodedata
from enum import IntEnum

import numpy as np
import regex

from enc2dec.ragged import Ints


class Kind(IntEnum):
    """Bits. A line has those of all its characters, so a rule can pass over most lines unread."""

    SEEN = 1 << 0
    SPACE = 1 << 1
    INK = 1 << 2
    LETTER = 1 << 3
    DIGIT = 1 << 4
    CONTROL = 1 << 5
    INVISIBLE = 1 << 6
    LOST = 1 << 7
    BEYOND_LATIN = 1 << 8
    SIGN = 1 << 9
    STOP = 1 << 10
    DENSE = 1 << 11
    UNSPACED = 1 << 12


CONTROL = r"[\p{Cc}\p{Zl}\p{Zp}]"
# Arabic's number signs are format characters too, but they are drawn.
INVISIBLE = r"[[\p{Cf}\u034f\u3164\uffa0]--\p{Prepended_Concatenation_Mark}]"
LOST = r"[\ufffd\p{Cs}]"
SOUTH_EAST_ASIAN = r"[\p{Line_Break=Complex_Context}\p{Tibetan}\p{Javanese}\p{Balinese}]"
"""Scripts such as Thai and Khmer, which put no space between words."""

_PATTERNS = {
    Kind.SPACE: r"\s",
    Kind.INK: rf"[^\s{CONTROL}{INVISIBLE}]",
    Kind.LETTER: r"\p{L}",
    Kind.DIGIT: r"\p{Nd}",
    Kind.CONTROL: CONTROL,
    Kind.INVISIBLE: INVISIBLE,
    Kind.LOST: LOST,
    Kind.BEYOND_LATIN: r"[^\x00-\u02ff]",  # text without these is already in NFC
    Kind.SIGN: r"[&<\[@#▁Ġ￭]",  # every escape, tag and subword marker has one
    Kind.STOP: r"[.,。，]",
    Kind.DENSE: r"[\p{Han}\p{Hangul}]",  # a whole syllable or word in one character
    Kind.UNSPACED: rf"[\p{{Han}}\p{{scx=Hiragana}}\p{{scx=Katakana}}፡{SOUTH_EAST_ASIAN}]",
}
_MATCHERS = {kind: regex.compile(pattern, regex.V1) for kind, pattern in _PATTERNS.items()}

# Mojibake is UTF-8 read in a legacy encoding: a lead byte, then a continuation byte. Each encoding
# has two more bits, for the characters that it shows in place of those two kinds of byte.
_LEGACY = ("cp1252", "cp1251", "cp1250", "cp1253", "cp1254", "cp1257", "mac-roman", "cp437")
LEADS, FOLLOWS = 16, 24
"""Where each group of eight bits starts."""
_LEAD = [bytes(range(0xC2, 0xF5)).decode(name, "ignore") for name in _LEGACY]
_FOLLOW = [bytes(range(0x80, 0xC0)).decode(name, "ignore") + "\ufffd" for name in _LEGACY]
_FOLLOW[0] += bytes(range(0x80, 0xA0)).decode("latin-1")
_LEAD[0] += "ÐÝÞðýþ"
SPACE_FOLLOWS = 1 << 13
"""On Ã and Â, whose continuation was a no-break space that has often become a plain one."""

_kinds = np.zeros(0x110000, np.uint32)
_folded = np.zeros(0x110000, np.uint32)


def look_up(points: Ints) -> tuple[Ints, Ints]:
    """Each character's kinds, and its plain form: 0 for spaces, accents and punctuation.

    >>> kinds, plain = look_up(np.array([ord(character) for character in "É!٣"]))
    >>> (kinds & Kind.DIGIT > 0).tolist(), [chr(point) for point in plain if point]
    ([False, False, True], ['e', '3'])
    """
    kinds = _kinds.take(points)
    if not kinds.all():
        for point in np.flatnonzero(np.bincount(points[kinds == 0])).tolist():
            _folded[point] = _fold(chr(point))  # first, since another thread trusts it once SEEN
            _kinds[point] = _describe(chr(point))
        kinds = _kinds.take(points)
    return kinds, _folded.take(points)


def _describe(character: str) -> int:
    bits = Kind.SEEN + sum(kind for kind, found in _MATCHERS.items() if found.match(character))
    for number, (lead, follow) in enumerate(zip(_LEAD, _FOLLOW, strict=True)):
        bits |= (character in lead) << LEADS + number | (character in follow) << FOLLOWS + number
    return bits | SPACE_FOLLOWS * (character in "ÃÂ")


def _fold(character: str) -> int:
    category = unicodedata.category(character)
    if category == "Nd":
        return ord("0") + unicodedata.decimal(character)
    if category[0] not in "LMN" and category not in ("Sc", "So", "Co", "Cn"):
        return 0
    bare = regex.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", character.casefold()))
    return ord(bare if len(bare) == 1 else character.lower()[0]) if bare else 0

"""The patterns of `splitting.py` as a kernel over code points. Tests hold the two equal."""

from functools import cache

import numpy as np
import regex

from enc2dec.ragged import Ints
from enc2dec.tokenization.bpe.splitting import PUNCTUATION
from enc2dec.tokenization.table import from_points

# A character's classes, as bits. OTHER is whatever is no letter, digit or white space.
LETTER, DIGIT, WHITE, OTHER, MARK, JOINER, PUNCT, BLANK = (1 << bit for bit in range(8))
CATEGORIES, GPT2, SPACES, PUNCTUATED = range(4)
RULES = {"categories": CATEGORIES, "gpt2": GPT2, "spaces": SPACES, "punctuation": PUNCTUATED}
SPACE, APOSTROPHE = ord(" "), ord("'")
D, E, L, M, R, S, T, V = b"delmrstv"


@cache
def character_classes() -> Ints:
    """Every code point's classes, asked of the same library that runs the patterns."""
    everything = from_points(np.arange(0x110000, dtype=np.int32))
    members = {LETTER: r"\p{L}", DIGIT: r"\p{N}", WHITE: r"\s", MARK: r"\p{M}", BLANK: " "}
    members |= {JOINER: "\u200c\u200d", PUNCT: PUNCTUATION}
    classes = np.zeros(len(everything), np.uint8)
    for bit, pattern in members.items():
        for run in regex.finditer(f"[{pattern}]+", everything):
            classes[run.start() : run.end()] |= bit
    classes[classes & (LETTER | DIGIT | WHITE) == 0] |= OTHER
    return classes


def find_words(
    text: Ints, classes: Ints, offsets: Ints, rule: int, strip: bool, words: Ints, counts: Ints
) -> int:
    """Write (start, stop) for each word of each part that `offsets` cut, and count them."""
    found = 0
    for part in range(len(counts)):
        at, stop, before = offsets[part], offsets[part + 1], found
        while at < stop:
            end = _word_end(text, classes, at, stop, rule)
            while strip and at < end and text[at] == SPACE:
                at += 1
            if at < end:
                words[found, 0], words[found, 1] = at, end
                found += 1
            at = end
        counts[part] = found - before
    return found


def _word_end(text: Ints, classes: Ints, at: int, stop: int, rule: int) -> int:
    if rule == SPACES:
        return _skip(text, classes, at + 1, stop, BLANK, False)
    if rule == GPT2 and text[at] == APOSTROPHE and _contraction_end(text, at, stop):
        return _contraction_end(text, at, stop)

    first = at + 1 if text[at] == SPACE and at + 1 < stop else at
    kind = classes[text[first]]
    if rule == PUNCTUATED:
        if kind & (WHITE | PUNCT):
            return at + 1 if kind & WHITE else first + 1
        return _skip(text, classes, first + 1, stop, WHITE | PUNCT, False)
    if kind & WHITE:
        end = _skip(text, classes, at, stop, WHITE, True)
        leave_one = end < stop and end - at > 1 and (rule == GPT2 or text[end - 1] == SPACE)
        return end - 1 if leave_one else end

    same = kind & (LETTER | DIGIT | OTHER)
    if rule == CATEGORIES and same != OTHER:
        same |= MARK | JOINER if same == LETTER else MARK
    return _skip(text, classes, first + 1, stop, same, True)


def _skip(text: Ints, classes: Ints, at: int, stop: int, bits: int, wanted: bool) -> int:
    while at < stop and (classes[text[np.uint64(at)]] & bits != 0) == wanted:
        at += 1
    return at


def _contraction_end(text: Ints, at: int, stop: int) -> int:
    one, two = text[at + 1] if at + 1 < stop else 0, text[at + 2] if at + 2 < stop else 0
    if one in (S, T, M, D):
        return at + 2
    return at + 3 if (one in (R, V) and two == E) or (one == L and two == L) else 0

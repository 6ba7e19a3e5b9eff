"""The patterns of `bpe/splitting.py`, asked of every character at once: does a word start here?"""

import torch
from torch import Tensor

from enc2dec.config.styles import BpeRules, Splitting
from enc2dec.tokenization.bpe.borders import (
    APOSTROPHE,
    DIGIT,
    JOINER,
    LETTER,
    MARK,
    OTHER,
    PUNCT,
    SPACE,
    WHITE,
)
from enc2dec.tokenization.tensors.rows import Rows, latest, running_total, where_true

CONTRACTIONS = ("s", "t", "m", "d", "re", "ve", "ll")


def find_words(lines: Rows, classes: Tensor, rules: BpeRules) -> tuple[Rows, Tensor]:
    """Every word of these lines of code points, and the offsets that cut the words into lines."""
    text = lines.ids
    opens = text.new_zeros(len(text) + 1, dtype=torch.bool).index_fill_(0, lines.offsets, True)
    starts = where_true(_starts(text, classes[text], opens[:-1], rules.splitting))
    words = Rows(text, torch.cat([starts, lines.offsets[-1:]]))
    if rules.marker == "suffix":  # </w> will say where a word ends, so spaces are not needed
        solid = text != SPACE
        next_solid = torch.cat([where_true(solid), lines.offsets[-1:]])[running_total(solid)]
        starts, stops = next_solid[starts], words.offsets[1:]
        starts, stops = starts[starts < stops], stops[starts < stops]
        words = Rows.cut(text, starts, stops - starts)
    return words, torch.searchsorted(starts, lines.offsets)


def _starts(text: Tensor, classes: Tensor, first: Tensor, splitting: Splitting) -> Tensor:
    """`first` marks each line's first character. `x.roll(1)` is x for the character before."""
    space, white = text == SPACE, classes & WHITE != 0
    if splitting == "spaces":
        return first | space
    if splitting == "punctuation":
        alone = classes & (WHITE | PUNCT) != 0
        return first | white | ((alone | alone.roll(1)) & ~space.roll(1))

    kind = classes & (LETTER | DIGIT | WHITE | OTHER)
    if splitting == "categories":  # a mark counts as the letter or digit that it is attached to
        for base, attached in ((LETTER, MARK | JOINER), (DIGIT, MARK)):
            kind = kind.masked_fill(kind[latest(first | (classes & attached == 0))] == base, base)
    # A word starts where the kind changes, but the last of some white space goes with what follows.
    leads = (white if splitting == "gpt2" else space) & (~white & ~first).roll(-1)
    starts = first | leads | ((kind != kind.roll(1)) & ~space.roll(1))
    return _with_contractions(starts, text, first) if splitting == "gpt2" else starts


def _with_contractions(starts: Tensor, text: Tensor, first: Tensor) -> Tensor:
    """To GPT-2, 's is a word, whatever follows it."""
    apostrophe = starts & (text == APOSTROPHE)
    for ending in CONTRACTIONS:
        found = apostrophe
        for ahead, letter in enumerate(ending, start=1):
            found = found & ((text == ord(letter)) & ~first).roll(-ahead)
        starts = (starts & ~found.roll(1)) | found.roll(1 + len(ending))
    return starts

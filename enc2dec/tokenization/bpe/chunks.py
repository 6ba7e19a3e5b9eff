"""Cutting lines at spaces, which is much quicker than finding their words.

Under every splitting rule, a space before anything but white space starts a word. So a line is a
row of chunks, such as " dog," and " isn't", and only distinct chunks need to meet the rule.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from enc2dec.config.styles import BpeRules
from enc2dec.jit import kernel_for
from enc2dec.ragged import Bools, Ints
from enc2dec.tokenization.bpe.borders import SPACE, WHITE, character_classes
from enc2dec.tokenization.bpe.numbering import SLACK
from enc2dec.tokenization.bpe.splitting import PREFIX, normalise

NOT_UTF8 = 0xFF


class Block(NamedTuple):
    text: Ints
    """UTF-8."""
    spans: Ints
    """[parts, 2]: where each part starts and stops."""
    per_line: Ints


def cut_at_spaces(texts: Sequence[str], rules: BpeRules) -> Block:
    if rules.normalise != "none":
        texts = [normalise(text, rules.normalise) for text in texts]
    text, edge = _joined(texts, rules)
    cuts = np.flatnonzero((text == SPACE) | (text == edge))
    spans, per_line = np.empty((len(cuts), 2), np.int64), np.empty(len(texts), np.int32)
    sticks, prefix = _sticks(rules.splitting == "spaces"), rules.marker == "prefix"
    found = kernel_for(_chunks, large=True)(text, edge, cuts, sticks, prefix, spans, per_line)
    return Block(text, spans[:found], per_line)


def _joined(texts: Sequence[str], rules: BpeRules) -> tuple[Ints, int]:
    """The lines as UTF-8, each between two of a byte that none of them holds; and that byte."""

    def encoded(text: str) -> bytes:
        text = text.replace(PREFIX, " ") if rules.marker == "prefix" else text
        return text.encode("utf-8", "surrogatepass")

    text = np.frombuffer(bytearray(encoded("\0".join(["", *texts, "." * SLACK]))), np.uint8)
    if len(text) - np.count_nonzero(text) == len(texts) + 1:
        return text, 0
    lines = [b"", *map(encoded, texts), b"." * SLACK]
    return np.frombuffer(bytearray([NOT_UTF8]).join(lines), np.uint8), NOT_UTF8


@cache
def _sticks(every_space_cuts: bool) -> Bools:
    """For each byte, whether a space before it stays uncut: it may begin white space or an edge."""
    sticks = np.zeros(256, np.bool_)
    if not every_space_cuts:
        white = np.flatnonzero(character_classes() & WHITE).tolist()
        sticks[[0, NOT_UTF8, *(chr(point).encode()[0] for point in white)]] = True
    return sticks


def _chunks(
    text: Ints, edge: int, cuts: Ints, sticks: Bools, prefix: bool, spans: Ints, per_line: Ints
) -> int:
    found = cut = 0
    for line in range(len(per_line)):
        start, before, ended = cuts[cut] + 1, found, False
        if prefix and text[start] != SPACE and text[start] != edge:
            start -= 1
            text[start] = SPACE
        while not ended:
            cut += 1
            stop = cuts[cut]
            ended = text[stop] == edge
            if stop > start and (ended or not sticks[text[stop + 1]]):
                spans[found, 0], spans[found, 1] = start, stop
                found, start = found + 1, stop
        per_line[line] = found - before
    return found

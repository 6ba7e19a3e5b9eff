"""The word table of a large text, without making a Python string for any word.

The lines are cut into chunks at spaces, and the distinct chunks into words. Both steps go a block
at a time, with other threads cutting the next blocks while this one's parts get their numbers.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from enc2dec.config.styles import BpeRules
from enc2dec.jit import in_turn, kernel_for, worth_compiling
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints, Ragged
from enc2dec.tokenization.bpe.borders import RULES, character_classes, find_words
from enc2dec.tokenization.bpe.chunks import Block, cut_at_spaces
from enc2dec.tokenization.bpe.numbering import SLACK, Numbering, at_least
from enc2dec.tokenization.bpe.splitting import split_words
from enc2dec.tokenization.table import WordTable, scan, to_points

COMPILE_ABOVE = 3_000_000
"""Characters. Below this, the patterns finish before numba has loaded."""
BLOCK_LINES = 8192


def scan_words(
    texts: Sequence[str], rules: BpeRules, progress: Progress = silent, large: bool | None = None
) -> WordTable:
    if not (_is_large(texts) if large is None else large):
        return scan(texts, partial(split_words, rules=rules), progress)
    chunks, counts, lines = _number(
        lambda start, stop: cut_at_spaces(texts[start:stop], rules), len(texts), progress
    )
    if rules.splitting == "spaces" and rules.marker != "suffix":  # each chunk is a word
        return WordTable(_decoded(chunks), counts, lines)
    cut = partial(_cut_into_words, chunks, rules, character_classes())
    words, counts, chunk_words = _number(cut, len(chunks), progress, counts)
    return WordTable(_decoded(words), counts, lines, chunk_words)


def _is_large(texts: Sequence[str]) -> bool:
    totals = accumulate(map(len, texts), initial=len(texts))
    return any(worth_compiling(total, COMPILE_ABOVE) for total in totals)  # it stops early


def _number(
    cut: Callable[[int, int], Block], size: int, progress: Progress, repeats: Ints | None = None
) -> tuple[Ragged, Ints, Ragged]:
    """The distinct parts of `size` lines, their counts, and each line as their numbers."""
    numbering, offsets = Numbering(), np.zeros(size + 1, np.int64)
    ids: Ints = np.zeros(0, np.int32)
    for start, stop, block in in_turn(cut, size, BLOCK_LINES):
        progress("Counting words" if repeats is None else "Splitting words", start / size)
        weights = None if repeats is None else np.repeat(repeats[start:stop], block.per_line)
        offsets[start + 1 : stop + 1] = offsets[start] + np.cumsum(block.per_line)
        if offsets[stop] > len(ids):  # room for the rest too, if it is like what has been seen
            ids = at_least(ids, offsets[stop] * min(size // stop, 64))
        numbering.number(block.text, block.spans, weights, ids[offsets[start] : offsets[stop]])
    return *numbering.result(), Ragged(ids[: offsets[-1]], offsets)


def _cut_into_words(chunks: Ragged, rules: BpeRules, classes: Ints, start: int, stop: int) -> Block:
    some = chunks.between(start, stop)
    text, points = np.append(some.ids, np.zeros(SLACK, np.uint8)), _decoded(some)
    spans, per_chunk = np.empty((len(points.ids), 2), np.int64), np.empty(len(some), np.int32)
    rule, strip = RULES[rules.splitting], rules.marker == "suffix"
    find = kernel_for(find_words, large=True)
    found = find(points.ids, classes, points.offsets, rule, strip, spans, per_chunk)
    return Block(text, np.flatnonzero(_begins(text))[spans[:found]], per_chunk)


def _decoded(words: Ragged) -> Ragged:
    """Words in UTF-8, as code points."""
    offsets = np.zeros(len(words) + 1, np.int64)
    kernel_for(_count_characters, large=True)(words.ids, words.offsets, offsets)
    return Ragged(to_points(str(words.ids.data, "utf-8", "surrogatepass")), offsets)


def _count_characters(text: Ints, in_bytes: Ints, offsets: Ints) -> None:
    total = 0
    for word in range(1, len(offsets)):
        for at in range(np.uint64(in_bytes[word - 1]), np.uint64(in_bytes[word])):
            total += _begins(text[at])
        offsets[word] = total


def _begins(byte: Any) -> Any:
    """In UTF-8, a byte 10xxxxxx goes on with a character, and any other begins one."""
    return byte & 0xC0 != 0x80

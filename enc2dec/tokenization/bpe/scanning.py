"""The word table of a large text, without making a Python string for any word.

While one thread numbers the words of a block of lines, others are already cutting the next blocks.
"""

from array import array
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np

from enc2dec.config.styles import BpeRules
from enc2dec.jit import THREADS, kernel_for
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints, Ragged
from enc2dec.tokenization.bpe.borders import RULES, SPACE, character_classes, find_words
from enc2dec.tokenization.bpe.numbering import Numbering
from enc2dec.tokenization.bpe.splitting import PREFIX, normalise, split_words
from enc2dec.tokenization.table import WordTable, scan, to_points

COMPILE_ABOVE = 3_000_000
"""Characters. Below this, the patterns finish before numba has loaded."""
BLOCK_LINES = 1024


class Block(NamedTuple):
    text: Ints
    words: Ints
    """[words, 3]: start, stop and key."""
    per_line: Ints


def scan_words(
    texts: Sequence[str], rules: BpeRules, progress: Progress = silent, large: bool | None = None
) -> WordTable:
    if not (_is_large(texts) if large is None else large):
        return scan(texts, partial(split_words, rules=rules), progress)
    # An `array` grows in place, where joining the blocks' results would need the room twice.
    numbering, ids, offsets = Numbering(), array("i"), np.zeros(len(texts) + 1, np.int64)
    row = 0
    for block in _blocks(texts, rules):
        progress("Counting words", row / len(texts))
        offsets[row + 1 :][: len(block.per_line)] = len(ids) + np.cumsum(block.per_line)
        ids.frombytes(numbering.number(block.text, block.words).tobytes())
        row += len(block.per_line)
    return WordTable(*numbering.result(), Ragged(np.frombuffer(ids, np.int32), offsets))


def _is_large(texts: Sequence[str]) -> bool:
    total = 0
    return any((total := total + len(text) + 1) > COMPILE_ABOVE for text in texts)


def _blocks(texts: Sequence[str], rules: BpeRules) -> Iterator[Block]:
    classes = character_classes()
    with ThreadPoolExecutor(THREADS) as pool:
        ahead: deque[Future[Block]] = deque()  # only a few, or they would hold the whole text
        for start in range(0, len(texts), BLOCK_LINES):
            ahead.append(pool.submit(_cut, texts[start : start + BLOCK_LINES], rules, classes))
            if len(ahead) > THREADS:
                yield ahead.popleft().result()
        yield from (future.result() for future in ahead)


def _cut(texts: Sequence[str], rules: BpeRules, classes: Ints) -> Block:
    if rules.normalise != "none":
        texts = [normalise(text, rules.normalise) for text in texts]
    # A space goes before every line. A line takes it in if it needs a prefix, and else skips it.
    joined = " ".join(["", *texts, ""])
    text = to_points(joined.replace(PREFIX, " ") if rules.marker == "prefix" else joined)
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    stops = np.cumsum(lengths + 1)
    starts = stops - lengths
    if rules.marker == "prefix":
        starts -= text[starts] != SPACE

    words, per_line = np.empty((len(text), 3), np.int64), np.empty(len(texts), np.int32)
    lines, rule = np.column_stack([starts, stops]), RULES[rules.splitting]
    find = kernel_for(find_words, large=True)
    found = find(text, classes, lines, rule, rules.marker == "suffix", words, per_line)
    return Block(text, words[:found], per_line)

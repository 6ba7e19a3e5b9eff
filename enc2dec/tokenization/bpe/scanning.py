"""The word table of a large text, without making a Python string for any word.

Each thread numbers the words of its own part, a block of lines at a time. The first part's table
then takes in the others', which keeps the words in the order first seen.
"""

from array import array
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event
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
BLOCK_LINES = 2048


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
    classes, offsets = character_classes(), np.zeros(len(texts) + 1, np.int64)
    cuts = np.linspace(0, len(texts), THREADS + 1).astype(int).tolist()
    failed = Event()

    def scan_part(part: int) -> tuple[Numbering, "array[int]"]:
        # An `array` grows in place, where joining the blocks' results would need the room twice.
        numbering, ids = Numbering(), array("i")
        for start in range(cuts[part], cuts[part + 1], BLOCK_LINES):
            if failed.is_set():
                break
            if part == 0:
                progress("Counting words", start / cuts[1])
            stop = min(start + BLOCK_LINES, cuts[part + 1])
            block = _cut(texts[start:stop], rules, classes)
            offsets[start + 1 : stop + 1] = block.per_line
            ids.frombytes(numbering.number(block.text, block.words).view(np.uint8).data)
        return numbering, ids

    with ThreadPoolExecutor(THREADS) as pool:
        others = pool.map(scan_part, range(1, THREADS))
        try:
            numbering, ids = scan_part(0)
        except BaseException:  # Ctrl+C must not wait for the other threads to finish their parts
            failed.set()
            raise
        for other, its_ids in others:
            numbers = numbering.absorb(other)
            for start in range(0, len(its_ids), 2**18):
                some = np.frombuffer(its_ids, np.int32)[start : start + 2**18]
                ids.frombytes(numbers.take(some).view(np.uint8).data)
    lines = Ragged(np.frombuffer(ids, np.int32), np.cumsum(offsets, out=offsets))
    return WordTable(*numbering.result(), lines)


def _is_large(texts: Sequence[str]) -> bool:
    total = 0
    return any((total := total + len(text) + 1) > COMPILE_ABOVE for text in texts)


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

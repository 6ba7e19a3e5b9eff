"""The word table: one scan of the text, after which all work is on distinct words only."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise

import numpy as np

from enc2dec.errors import Enc2DecError
from enc2dec.jit import in_threads, kernel_for
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints, Ragged
from enc2dec.text import quoted

Splitter = Callable[[str], Iterable[str]]
COMPILE_ABOVE = 2_500_000
"""Running words. Below this, NumPy finishes before numba has loaded."""


@dataclass(frozen=True, eq=False)
class WordTable:
    """A text as its distinct words, in the order first seen, and each line as their numbers.

    >>> table = scan(["to be", "or not to"], str.split)
    >>> table.words, table.counts.tolist(), table.lines[1].tolist()
    (('to', 'be', 'or', 'not'), [2, 1, 1, 1], [2, 3, 0])
    """

    points: Ragged
    """Each distinct word as its code points."""
    counts: Ints
    lines: Ragged

    @cached_property
    def words(self) -> tuple[str, ...]:
        text = from_points(self.points.ids)
        return tuple(text[start:stop] for start, stop in pairwise(self.points.offsets.tolist()))

    def line_lengths(self, word_lengths: Ints) -> Ints:
        """Every line's length in tokens, given each distinct word's."""
        lines = self.lines
        if len(lines.ids) < COMPILE_ABOVE:
            return np.diff(np.concatenate([[0], np.cumsum(word_lengths[lines.ids])])[lines.offsets])
        sizes, lengths = word_lengths.astype(np.int32), np.empty(len(lines), np.int64)
        add = kernel_for(_add_up, large=True)
        in_threads(lambda a, b: add(sizes, lines.ids, lines.offsets[a:], lengths[a:b]), len(lines))
        return lengths

    def expand(self, word_tokens: Ragged) -> Ragged:
        """Every line's token ids, given each distinct word's."""
        lines = self.lines
        if len(lines.ids) < COMPILE_ABOVE:
            occurrences = word_tokens.take(lines.ids)
            return Ragged(occurrences.ids, occurrences.offsets[lines.offsets])
        lengths = self.line_lengths(word_tokens.lengths)
        out = Ragged.from_lengths(np.empty(lengths.sum(), np.int32), lengths)
        tokens, copy = word_tokens.ids.astype(np.int32), kernel_for(_copy_words, large=True)

        def fill(start: int, stop: int) -> None:
            words, cells = lines.between(start, stop).ids, out.ids[out.offsets[start] :]
            copy(tokens, word_tokens.offsets, words, cells)

        in_threads(fill, len(lines))
        return out


def _add_up(sizes: Ints, words: Ints, offsets: Ints, lengths: Ints) -> None:
    for line in range(len(lengths)):
        total = 0
        for at in range(offsets[line], offsets[line + 1]):
            total += sizes[words[at]]
        lengths[line] = total


def _copy_words(tokens: Ints, offsets: Ints, words: Ints, out: Ints) -> None:
    cell = 0
    for word in words:
        for at in range(offsets[word], offsets[word + 1]):
            out[cell] = tokens[at]
            cell += 1


def scan(texts: Sequence[str], split: Splitter, progress: Progress = silent) -> WordTable:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)  # a new word takes the next one
    ids, offsets = array("i"), array("q", [0])
    for row, text in enumerate(texts):
        if row % 1000 == 0:
            progress("Counting words", row / len(texts))
        ids.extend(map(numbers.__getitem__, split(text)))
        offsets.append(len(ids))
    lines = Ragged(np.array(ids, np.int32), np.array(offsets, np.int64))
    points = Ragged.from_lengths(to_points("".join(numbers)), list(map(len, numbers)))
    return WordTable(points, np.bincount(lines.ids, minlength=len(numbers)), lines)


def to_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def from_points(points: Ints) -> str:
    return str(points.data, "utf-32-le", "surrogatepass")


def as_texts(texts: Iterable[str]) -> list[str]:
    """Check a caller's texts. One bare string would otherwise be read as a line per character."""
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        remedy = "Pass a list of strings, such as [text] or corpus.src."
        raise Enc2DecError(f"{quoted(texts)} is not a list of texts", remedy)
    lines = texts if isinstance(texts, list) else list(texts)
    if not all(issubclass(kind, str) for kind in set(map(type, lines))):
        row = next(row for row, text in enumerate(lines) if not isinstance(text, str))
        remedy = "Pass strings only, such as corpus.src or corpus.trg."
        raise Enc2DecError(f"{quoted(lines[row])} is not text", remedy, line=row + 1)
    return lines

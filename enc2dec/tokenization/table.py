"""The word table: one scan of the text, after which all work is on distinct words only."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise

import numpy as np

from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints, Ragged
from enc2dec.text import quoted
from enc2dec.tokenization.gathering import add_up, gather

Splitter = Callable[[str], Iterable[str]]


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
    _lines: Ragged
    _chunks: Ragged | None = None
    """If given, `_lines` numbers these runs of words instead: " dog," is " dog" and ","."""

    @cached_property
    def words(self) -> tuple[str, ...]:
        text = from_points(self.points.ids)
        return tuple(text[start:stop] for start, stop in pairwise(self.points.offsets.tolist()))

    @cached_property
    def lines(self) -> Ragged:
        return self._lines if self._chunks is None else gather(self._chunks, self._lines)

    def line_lengths(self, word_lengths: Ints) -> Ints:
        """Every line's length in tokens, given each distinct word's."""
        sizes = word_lengths if self._chunks is None else add_up(word_lengths, self._chunks)
        return add_up(sizes, self._lines)

    def expand(self, word_tokens: Ragged) -> Ragged:
        """Every line's token ids, given each distinct word's."""
        tokens = word_tokens if self._chunks is None else gather(word_tokens, self._chunks)
        return gather(tokens, self._lines)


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
    return np.array([text]).view(np.uint32)[: len(text)]


def from_points(points: Ints) -> str:
    return str(points.data, "utf-32-le", "surrogatepass")


def as_texts(texts: Iterable[str]) -> list[str]:
    """Check a caller's texts. One bare string would otherwise be read as a line per character."""
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        remedy = "Pass a list of strings, such as [text] or corpus.src."
        raise Enc2DecError(f"{quoted(texts)} is not a list of texts", remedy)
    lines = texts if isinstance(texts, list) else list(texts)
    if not all(map(str.__instancecheck__, lines)):  # isinstance, with no Python run for a line
        row = next(row for row, text in enumerate(lines) if not isinstance(text, str))
        remedy = "Pass strings only, such as corpus.src or corpus.trg."
        raise Enc2DecError(f"{quoted(lines[row])} is not text", remedy, line=row + 1)
    return lines

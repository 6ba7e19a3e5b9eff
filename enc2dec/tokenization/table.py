"""The word table: one scan of the text, after which all work is on distinct words only."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints, Ragged
from enc2dec.text import quoted

Splitter = Callable[[str], Iterable[str]]


@dataclass(frozen=True, eq=False)
class WordTable:
    """A text as its distinct words, in the order first seen, and each line as their numbers.

    >>> table = scan(["to be", "or not to"], str.split)
    >>> table.words, table.counts.tolist(), table.lines[1].tolist()
    (('to', 'be', 'or', 'not'), [2, 1, 1, 1], [2, 3, 0])
    """

    words: tuple[str, ...]
    counts: Ints
    lines: Ragged

    def expand(self, word_tokens: Ragged) -> Ragged:
        """Every line's token ids, given each distinct word's."""
        occurrences = word_tokens.take(self.lines.ids)
        return Ragged(occurrences.ids, occurrences.offsets[self.lines.offsets])


def scan(texts: Sequence[str], split: Splitter, progress: Progress = silent) -> WordTable:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)  # a new word takes the next one
    ids, offsets = array("i"), array("q", [0])
    for row, text in enumerate(texts):
        if row % 1000 == 0:
            progress("Counting words", row / len(texts))
        ids.extend(map(numbers.__getitem__, split(text)))
        offsets.append(len(ids))
    lines = Ragged(np.array(ids, np.int32), np.array(offsets, np.int64))
    return WordTable(tuple(numbers), np.bincount(lines.ids, minlength=len(numbers)), lines)


def as_texts(texts: Iterable[str]) -> list[str]:
    """Check a caller's texts. One bare string would otherwise be read as a line per character."""
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        remedy = "Pass a list of strings, such as [text] or corpus.src."
        raise Enc2DecError(f"{quoted(texts)} is not a list of texts", remedy)
    lines = list(texts)
    for number, text in enumerate(lines, start=1):
        if not isinstance(text, str):
            remedy = "Pass strings only, such as corpus.src or corpus.trg."
            raise Enc2DecError(f"{quoted(text)} is not text", remedy, line=number)
    return lines

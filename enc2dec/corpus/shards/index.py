"""Which line each row starts on, without a number for every row."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from enc2dec.ragged import Ints


@dataclass(frozen=True, eq=False)
class LineIndex:
    """Runs of rows on consecutive lines. A file with no blank or two-line row is one run.

    >>> index = LineIndex.of(np.array([2, 3, 4, 7, 8]))
    >>> index.rows.tolist(), index.lines.tolist(), index.lines_of(np.array([4])).tolist()
    ([0, 3], [2, 7], [8])
    """

    rows: Ints
    lines: Ints
    """The first row of each run, and its line."""
    count: int

    @staticmethod
    def of(lines: Ints) -> "LineIndex":
        rows = np.flatnonzero(np.diff(lines, prepend=-1) != 1)
        return LineIndex(rows, lines[rows], len(lines))

    @staticmethod
    def joined(parts: Iterable[tuple["LineIndex", int]]) -> "LineIndex":
        """One after another. Each comes with the number of lines before its file."""
        rows, lines, count = [], [], 0
        for part, lines_before in parts:
            rows.append(part.rows + count)
            lines.append(part.lines + lines_before)
            count += part.count
        starts, firsts = np.concatenate(rows), np.concatenate(lines)
        new = np.diff(firsts - starts, prepend=0) != 0  # a run may go on in the next part
        return LineIndex(starts[new], firsts[new], count)

    def lines_of(self, rows: Ints) -> NDArray[np.int64]:
        run = np.searchsorted(self.rows, rows, side="right") - 1
        return np.asarray(self.lines[run] + (rows - self.rows[run]), np.int64)

    def row_from(self, line: int) -> int:
        """The first row that starts on this line or after it."""
        run = max(0, int(np.searchsorted(self.lines, line, side="right")) - 1)
        stop = self.rows[run + 1] if run + 1 < len(self.rows) else self.count
        return int(min(self.rows[run] + max(0, line - self.lines[run]), stop))

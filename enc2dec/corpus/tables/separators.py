"""Whether a character parts the columns of a table, or is only punctuation.

Prose has commas too. What tells a table is a row of headings, or separators with no space after.
"""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from enc2dec.corpus.tables.labels import are_labels

SEPARATORS = {"semicolon": ";", "bar": "|", "comma": ","}  # a tie goes to the rarest in prose
_NOT_SEPARATORS = re.compile(r"&#?\w{1,8};|(?<![\d,])\d{1,3}(,\d{3})+(?= )")


@dataclass(frozen=True)
class Trial:
    """How well a separator explains the first lines. Shares are of their rows."""

    separator: str
    labelled: bool
    """Whether one of the first rows becomes headings."""
    parted: float
    even: float
    """The share with the commonest number of cells, if that is more than one."""
    tight: float
    """The share in which it has no space after it, or has a quote."""
    spaced: bool
    """Whether it always has a space after it, or a quote."""

    @staticmethod
    def of(head: Sequence[str], separator: str) -> "Trial":
        """
        >>> Trial.of(["Yes, sir;Sí, señor"], ";").tight, Trial.of(["Yes, sir"], ",").tight
        (1.0, 0.0)
        """
        lines = [_NOT_SEPARATORS.sub("x", line).replace("\r", " ") for line in head]
        rows: list[list[str]] = []
        marked = (line.replace(f'{separator} "', f'{separator}"') for line in lines)
        reader, read = csv.reader(marked, delimiter=separator, strict=True), 0
        try:
            for row in reader:
                rows.append(row)
                read = reader.line_num
        except csv.Error:  # a stray quote must not hide the lines after it
            rows += [line.split(separator) for line in lines[read:]]
        title = sum(1 for _ in takewhile(lambda row: len(row) < 2, rows[:3]))
        rows = rows[title:] if len(rows) >= 2 * title + 1 else rows
        parted, count = [row for row in rows if len(row) > 1], len(rows) or 1
        widths = Counter(map(len, parted))
        tight = sum(any(cell[:1].strip() for cell in row[1:]) for row in parted)
        bare = re.sub(r'"[^"]*"', '"', " ".join(head))
        return Trial(
            separator,
            any(are_labels(row) and max(map(len, row)) <= 40 for row in parted[:5]),
            len(parted) / count,
            max(widths.values(), default=0) / count,
            tight / count,
            f"{separator} " in bare and not re.search(f'{re.escape(separator)}[^ "]', bare),
        )

    @property
    def has_headings(self) -> bool:
        return self.labelled and self.parted >= 0.7


def best_trial(head: Sequence[str]) -> Trial:
    trials = [Trial.of(head, separator) for separator in SEPARATORS.values()]
    return max(trials, key=lambda trial: (trial.labelled, trial.even + trial.tight))

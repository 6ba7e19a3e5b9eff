"""What a batch check returns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from enc2dec.checks.subject import Subject
from enc2dec.display import Pictured
from enc2dec.errors import SEVERITIES, Enc2DecError, Severity
from enc2dec.ragged import Bools
from enc2dec.text import counted, quoted, visible

LISTED_CELLS, LISTED_ROWS = 6, 3


class Cell(NamedTuple):
    """`tensor[row, column]`, whichever way that tensor lay when it was given."""

    tensor: str
    row: int
    column: int


@dataclass(frozen=True, eq=False)
class Seen:
    """What one rule saw. Its marks are [rows, width], like the tensors of a `Subject`."""

    message: str
    marks: Mapping[str, Bools]
    severity: Severity | None = None
    """In place of the fault's usual one."""


@dataclass(frozen=True, eq=False)
class Finding:
    code: str
    severity: Severity
    message: str
    """What is in the batch."""
    symptom: str
    """What that does to training."""
    remedy: str
    marks: Mapping[str, Bools] = field(repr=False)
    """For each tensor at fault, True on the cells at fault."""
    batches: tuple[int, ...] = ()
    """From `check_loader`: the batches that have it. The message and cells are the first's."""

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        return self.first_cells(None)

    @property
    def count(self) -> int:
        return sum(int(marked.sum()) for marked in self.marks.values())

    def first_cells(self, limit: int | None) -> tuple[Cell, ...]:
        places = ((name, np.argwhere(marked)[:limit]) for name, marked in self.marks.items())
        return tuple(Cell(name, *at) for name, found in places for at in found.tolist())[:limit]

    def __str__(self) -> str:
        cells = [f"{name}[{row}, {column}]" for name, row, column in self.first_cells(LISTED_CELLS)]
        more = f" and {self.count - len(cells):,} more" * (self.count > len(cells))
        lines = [f"{self.severity} {self.code}: {self.message}"]
        if self.batches:
            batches = counted(len(self.batches), "batch", "batches")
            lines.append(f"  Found in: {batches}, first in batch {self.batches[0]}")
        if cells:
            lines.append(f"  Cells:    {', '.join(cells)}{more}")
        return "\n".join([*lines, f"  Symptom:  {self.symptom}", f"  Fix:      {self.remedy}"])


class Findings(list[Finding], Pictured):
    """A list, most serious first, that also remembers how the batch was read."""

    def __init__(self, findings: Iterable[Finding], subject: Subject) -> None:
        super().__init__(sorted(findings, key=lambda found: SEVERITIES.index(found.severity)))
        self.subject = subject
        self.convention = subject.reading.convention
        self.assumed = subject.assumed

    def at_least(self, severity: Severity) -> list[Finding]:
        if severity not in SEVERITIES:
            remedy = f"Choose from {', '.join(SEVERITIES)}."
            raise Enc2DecError(f"there is no severity {quoted(severity)}", remedy)
        serious = SEVERITIES[: SEVERITIES.index(severity) + 1]
        return [finding for finding in self if finding.severity in serious]

    @property
    def summary(self) -> str:
        counts = {s: sum(finding.severity == s for finding in self) for s in SEVERITIES}
        return ", ".join(counted(n, s) for s, n in counts.items() if n) or "No fault found"

    def decoded(self, limit: int | None = None) -> dict[str, list[list[str]]]:
        """The tokens of each tensor's rows. It is empty without a tokenizer."""
        return {
            name: [[words.token(index) for index in row] for row in ids[:limit].tolist()]
            for name, ids in self.subject.ids.items()
            if (words := self.subject.side(name).words)
        }

    def record(self, cells: int = 1000) -> dict[str, Any]:
        """As plain data, with at most so many cells for each finding."""
        fields = ("code", "severity", "message", "symptom", "remedy", "count")
        findings = [
            {name: getattr(finding, name) for name in fields}
            | {"cells": [cell._asdict() for cell in finding.first_cells(cells)]}
            for finding in self
        ]
        read = {"convention": self.convention, "assumed": self.assumed, "decoded": self.decoded()}
        return {"findings": findings, **read}

    def __str__(self) -> str:
        rows = [
            f"{name}[{row}]: {' '.join(visible(token, space='␣') for token in tokens)}"
            for name, decoded in self.decoded(LISTED_ROWS).items()
            for row, tokens in enumerate(decoded)
        ]
        parts = [f"{self.summary}.", *map(str, self), "\n".join(rows), "\n".join(self.assumed)]
        return "\n\n".join(filter(None, parts))

"""Cells in rows and columns, whatever format they came from."""

import re
from dataclasses import dataclass

from enc2dec.text import quoted

Row = tuple[int, tuple[str, ...]]
"""The line on which a row starts, and its cells."""

NUMBER = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*+([eE][-+]?\d+)?%?\s*")


@dataclass(frozen=True)
class Column:
    """A column: its number from 1, its heading ("" if it has none) and its cells."""

    number: int
    heading: str
    cells: tuple[str, ...]

    def __str__(self) -> str:
        return f"column {self.number}" + (f" ({quoted(self.heading, 30)})" if self.heading else "")

    @property
    def is_numeric(self) -> bool:
        """Whether it holds no text: only ids, scores or nothing at all.

        >>> Column(1, "score", ("0.5", "", "-1e3")).is_numeric
        True
        """
        return all(NUMBER.fullmatch(cell) or not cell.strip() for cell in self.cells)

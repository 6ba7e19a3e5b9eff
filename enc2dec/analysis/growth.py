"""Memory against length. Most parts grow with it, and attention with its square."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from enc2dec.memory import CostModel
from enc2dec.ragged import Ints

SHORTEST, LONGEST = 4, 8192


@dataclass(frozen=True, eq=False)
class Growth:
    """Each part at the peak of a step whose source and target are equally long."""

    rows: int
    lengths: Ints
    parts: Mapping[str, Ints]

    @property
    def takeover(self) -> int | None:
        """The length from which attention stays the largest part, if it gets there."""
        others = np.max([sizes for part, sizes in self.parts.items() if part != "attention"], 0)
        behind = np.flatnonzero(self.parts["attention"] <= others)
        first = int(behind.max(initial=-1)) + 1
        return int(self.lengths[first]) if first < len(self.lengths) else None

    def attention_share(self, length: int) -> float:
        at = int(np.clip(length, SHORTEST, LONGEST)) - SHORTEST
        return float(self.parts["attention"][at] / sum(sizes[at] for sizes in self.parts.values()))


def measure_growth(cost: CostModel, rows: int) -> Growth:
    lengths = np.arange(SHORTEST, LONGEST + 1)
    return Growth(rows, lengths, cost.parts(rows, lengths, lengths))

"""Every pairing of a source limit and a target limit, each with its own planned epoch."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from enc2dec.analysis.limits import LimitCost, limit_cost
from enc2dec.batching.plan import plan_epoch
from enc2dec.batching.sequences import Sequences
from enc2dec.config import BatchSettings
from enc2dec.errors import Enc2DecError
from enc2dec.memory import CostModel, EpochMemory
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints

SIDE = 6


@dataclass(frozen=True, eq=False)
class LimitMap:
    src_limits: list[int]
    """From the median's width up to the longest's, which cuts nothing."""
    trg_limits: list[int]
    cells: dict[tuple[int, int], LimitCost]
    """By (src_max, trg_max). Limits that would leave no pair are absent."""

    def best(self, tensor_bytes: int) -> LimitCost | None:
        """The limits that lose the fewest tokens, of those that fit."""
        fitting = [cell for cell in self.cells.values() if cell.peak_bytes <= tensor_bytes]
        return min(fitting, key=lambda cell: (cell.token_share, cell.pair_share), default=None)


def map_limits(
    sequences: Sequences, settings: BatchSettings, cost: CostModel, progress: Progress = silent
) -> LimitMap:
    usable = ~sequences.empty
    src, trg = _limits(sequences.src_cells[usable]), _limits(sequences.trg_cells[usable])
    cells = {}
    for done, (src_max, trg_max) in enumerate(product(src, trg)):
        progress("Planning an epoch for each", done / (len(src) * len(trg)))
        limited = settings.replace(src_max=src_max, trg_max=trg_max)
        try:
            plan = plan_epoch(sequences, limited, 0, cost.max_rows)
        except Enc2DecError:
            continue
        cells[src_max, trg_max] = limit_cost(sequences, limited, EpochMemory(cost, plan))
    return LimitMap(src, trg, cells)


def _limits(widths: Ints) -> list[int]:
    ends = max(2, np.ceil(np.median(widths))), max(2, widths.max())
    return sorted({round(limit) for limit in np.geomspace(*ends, SIDE).tolist()})

"""Every pairing of a source limit and a target limit, each with its own planned epoch."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from enc2dec.analysis.limits import LimitCost, limits_to_try, try_limits
from enc2dec.batching.sequences import Sequences
from enc2dec.config import BatchSettings
from enc2dec.errors import Enc2DecError
from enc2dec.memory import CostModel
from enc2dec.progress import Progress, silent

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
    widths = sequences.src_cells[~sequences.empty], sequences.trg_cells[~sequences.empty]
    src, trg = (limits_to_try(side, SIDE) for side in widths)
    cells = {}
    for done, limits in enumerate(product(src, trg)):
        progress("Planning an epoch for each", done / (len(src) * len(trg)))
        with suppress(Enc2DecError):
            cells[limits] = try_limits(sequences, settings, cost, *limits)[0]
    return LimitMap(src, trg, cells)

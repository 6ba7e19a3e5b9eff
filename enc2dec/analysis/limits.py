"""What a length limit loses, and what memory that saves."""

from dataclasses import dataclass

import numpy as np

from enc2dec.batching.limits import rounded_up
from enc2dec.batching.plan import plan_epoch
from enc2dec.batching.sequences import Sequences
from enc2dec.config import BatchSettings
from enc2dec.memory import CostModel, EpochMemory, MemoryFigure
from enc2dec.ragged import Ints

POINTS = 10


@dataclass(frozen=True)
class LimitCost:
    """An epoch under some limits. The shares are of the pairs and tokens that there were."""

    src_max: int | None
    trg_max: int | None
    peak_bytes: int
    pair_share: float
    """Pairs cut or left out."""
    token_share: float
    end_share: float
    """Pairs whose <end> is never predicted."""


def limit_cost(sequences: Sequences, settings: BatchSettings, memory: EpochMemory) -> LimitCost:
    losses, pairs = memory.plan.losses, int((~sequences.empty).sum())
    gone = len(losses.dropped) + len(losses.over_budget)
    return LimitCost(
        settings.src_max,
        settings.trg_max,
        peak_bytes=int(memory.peak_bytes.max()),
        pair_share=(gone + len(losses.cut)) / pairs,
        token_share=losses.token_share,
        end_share=(gone + len(losses.no_end)) / pairs,
    )


def try_limits(
    sequences: Sequences, settings: BatchSettings, cost: CostModel, src_max: int, trg_max: int
) -> tuple[LimitCost, EpochMemory]:
    """Plan and price a whole epoch under other limits."""
    limited = settings.replace(src_max=src_max, trg_max=trg_max)
    memory = EpochMemory(cost, plan_epoch(sequences, limited, 0, cost.max_rows))
    return limit_cost(sequences, limited, memory), memory


def limits_to_try(widths: Ints, count: int) -> list[int]:
    """From the median width up to the longest, which cuts nothing.

    >>> limits_to_try(np.array([1, 4, 16]), 3)
    [4, 8, 16]
    """
    ends = max(2, np.ceil(np.median(widths))), max(2, widths.max())
    return sorted({round(limit) for limit in np.geomspace(*ends, count).tolist()})


@dataclass(frozen=True, eq=False)
class Tradeoff:
    unlimited: MemoryFigure
    """The worst batch when nothing is cut."""
    sweep: list[LimitCost]
    """One limit on both sides, from the longest pair's width down to the median's."""

    def saved(self, cost: LimitCost) -> float:
        return 1 - cost.peak_bytes / self.unlimited.peak_bytes

    def best(self, token_share: float) -> LimitCost | None:
        """The limit that saves the most while losing no more than this, if any saves anything."""
        cheap = [c for c in self.sweep if c.token_share <= token_share and self.saved(c) > 0]
        return min(cheap, key=lambda cost: cost.peak_bytes, default=None)


def sweep_limits(sequences: Sequences, settings: BatchSettings, cost: CostModel) -> Tradeoff:
    widths = np.maximum(sequences.src_cells, sequences.trg_cells)[~sequences.empty]
    # A token budget that only cut pairs can meet is stretched until an uncut one fits.
    if settings.max_tokens:
        narrowest = int(rounded_up(widths, settings.pad_to_multiple_of, None).min())
        settings = settings.replace(max_tokens=max(settings.max_tokens, narrowest))
    longest, *shorter = reversed(limits_to_try(widths, POINTS))
    uncut, memory = try_limits(sequences, settings, cost, longest, longest)
    cut = [try_limits(sequences, settings, cost, limit, limit)[0] for limit in shorter]
    return Tradeoff(memory[memory.worst], [uncut, *cut])

"""What a length limit loses, and what memory that saves."""

from dataclasses import dataclass

import numpy as np

from enc2dec.batching.plan import plan_epoch
from enc2dec.batching.sequences import Sequences
from enc2dec.config import BatchSettings
from enc2dec.memory import EpochMemory, ModelSpec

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


def sweep_limits(sequences: Sequences, settings: BatchSettings, spec: ModelSpec) -> list[LimitCost]:
    """One limit on both sides, from the longest pair's width down to the median's."""
    widths = np.maximum(sequences.src.lengths, sequences.trg_cells)[~sequences.empty]

    tightest = max(2, int(np.ceil(np.median(widths))))
    costs = []
    for limit in np.unique(np.geomspace(tightest, widths.max(), POINTS).round())[::-1]:
        if settings.max_tokens and min(limit, widths.min()) > settings.max_tokens:
            continue  # nothing would fit the budget
        limited = settings.replace(src_max=int(limit), trg_max=int(limit))
        memory = EpochMemory(spec, plan_epoch(sequences, limited))
        costs.append(limit_cost(sequences, limited, memory))
    return costs

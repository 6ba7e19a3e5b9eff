"""The trade-off: at each size of device, what must be lost, and what a batch then holds."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from enc2dec.memory import CostModel
from enc2dec.planning.search import Search
from enc2dec.planning.shapes import Shapes
from enc2dec.ragged import Ints

POINTS = 16
SAMPLE = 256


@dataclass(frozen=True)
class CurvePoint:
    """The limits are those of the token budget. Rows are the mean of a batch, if none is padded."""

    capacity: int
    src_max: int | None
    trg_max: int | None
    max_tokens: int
    lost_share: float
    rows: float
    memory_lost_share: float
    """The same under a memory budget."""
    memory_rows: float


def capacity_for(cost: CostModel, tensor_bytes: int) -> int:
    """The smallest device that leaves this much, rounded up so that the printed size is enough."""
    least = bisect_left(range(2**63 - 1), tensor_bytes, key=cost.tensor_budget)
    step = 2**30 / 100 if least > 2**30 else 2**20
    return int(np.ceil(least / step) * step)


def trace_curve(search: Search, capacity: int) -> tuple[CurvePoint, ...]:
    """From the smallest device that holds one row to well past this one."""
    least = capacity_for(search.cost, int(search.need.min()))
    most = max(capacity * 3 // 2, 2 * least)
    spread = np.linspace(0, 1, POINTS) ** 2  # losses change fastest just above the smallest
    sizes = {capacity, *(least + (most - least) * spread).astype(np.int64).tolist()}
    return tuple(filter(None, (_point(search, size) for size in sorted(sizes))))


def _point(search: Search, capacity: int) -> CurvePoint | None:
    cost, shapes, room = search.cost, search.shapes, search.cost.tensor_budget(capacity)
    by_tokens, by_memory = search.token_limits(room), search.limits(room)
    if by_tokens is None or by_memory is None:
        return None
    worst, tensors = search.worst_cases(by_tokens), shapes.as_tensors(by_memory)
    max_tokens = worst.largest_budget(cost, room)
    some, others = _sample(worst.tensors), _sample(tensors)
    token_rows = max_tokens // worst.tensors.width[some]
    memory_rows = cost.max_rows(room, tensors.src[others], tensors.trg[others])
    most_rows = search.given.batch_size or int(shapes.count.sum())
    return CurvePoint(
        capacity,
        by_tokens.src_max,
        by_tokens.trg_max,
        max_tokens,
        lost_share=shapes.lost_share(by_tokens),
        rows=_mean_rows(token_rows, most_rows),
        memory_lost_share=shapes.lost_share(by_memory),
        memory_rows=_mean_rows(memory_rows, most_rows),
    )


def _sample(shapes: Shapes) -> Ints:
    """Shapes at even steps through the corpus, from short sources to long."""
    ends = shapes.count.cumsum()
    places: Ints = ends.searchsorted((np.arange(SAMPLE) + 0.5) / SAMPLE * ends[-1])
    return places


def _mean_rows(rows: Ints, most: int) -> float:
    """A pair that shares its batch with r - 1 others takes up 1/r of a batch."""
    return float(1 / np.mean(1 / rows.clip(1, most)))

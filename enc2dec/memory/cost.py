"""What any batch costs one model on one kind of device."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from enc2dec.config import MemorySettings
from enc2dec.errors import Enc2DecError
from enc2dec.memory.custom import CustomModel
from enc2dec.memory.figure import (
    HEADROOM,
    PARTS,
    UNVERIFIED,
    MemoryFigure,
    figure_of,
    parts_on,
)
from enc2dec.memory.spec import ModelSpec
from enc2dec.memory.timeline import Floats, Ints, Timeline
from enc2dec.memory.width_cache import WidthCache, worth_caching
from enc2dec.text import quoted

Model: TypeAlias = ModelSpec | CustomModel | Any
"""Or a transformers seq2seq config or model, which stands for CustomModel(it)."""
LARGEST = 2**31 - 1  # count of rows, or width
CHUNK = 2048  # shapes at a time, so that shapes x moments stays in the cache


@dataclass(frozen=True, eq=False)
class CostModel:
    """Live tensor bytes for any shape. Arguments broadcast, and a larger batch never costs less."""

    spec: ModelSpec | CustomModel
    device: str
    timeline: Callable[[frozenset[str]], Timeline]
    """It is told which of the rows (B) and widths (S, T) are 1, where PyTorch takes short cuts."""

    @property
    def verified(self) -> bool:
        return self.device == "cpu"

    @property
    def caveat(self) -> str:
        return "" if self.verified else UNVERIFIED

    def peak(self, rows: ArrayLike, src_len: ArrayLike, trg_len: ArrayLike) -> Ints:
        return self._each(Timeline.peak, rows, src_len, trg_len)

    def parts(self, rows: ArrayLike, src_len: ArrayLike, trg_len: ArrayLike) -> dict[str, Ints]:
        """What is alive at the peak. It adds up to `peak`."""
        sizes = self._each(Timeline.parts, rows, src_len, trg_len)
        return {p: n for p, n in zip(PARTS, sizes, strict=True) if p in parts_on(self.device)}

    def figure(self, rows: int, src_len: int, trg_len: int) -> MemoryFigure:
        check_shape(rows, src_len, trg_len)
        shape = np.array([rows, src_len, trg_len], np.float64)
        return figure_of(self.timeline(_ones(shape)).moments(shape), self.device)

    def max_rows(self, budget: ArrayLike, src_len: ArrayLike, trg_len: ArrayLike) -> Ints:
        """The most rows whose peak is within `budget` tensor bytes, or 0 if not even one is."""
        if isinstance(budget, int) and worth_caching(src_len, trg_len):
            return _cached_rows(self, budget)(np.asarray(src_len), np.asarray(trg_len))
        return self._max_rows(budget, src_len, trg_len)

    def _max_rows(self, budget: ArrayLike, src_len: ArrayLike, trg_len: ArrayLike) -> Ints:
        several = self._each(Timeline.max_rows, 2, src_len, trg_len, budget)
        if (several > 1).all():
            return np.minimum(several, LARGEST)
        one = self.peak(1, src_len, trg_len) <= np.asarray(budget)
        return np.where(several > 1, np.minimum(several, LARGEST), one)

    def tensor_budget(self, capacity: int | str) -> int:
        """The tensor bytes that fit a device of this size, after headroom."""
        if not isinstance(capacity, int | np.integer):
            capacity = MemorySettings().replace(capacity=capacity).capacity or 0  # such as "8GiB"
        return HEADROOM[self.device].leaves(capacity)

    def _each(self, compute: Callable[[Timeline, Floats], Floats], *arguments: ArrayLike) -> Ints:
        """Compute for every shape, on the timeline that is right for it."""
        stacked = _stacked(arguments)
        flat = stacked.reshape(len(arguments), -1)
        cases = np.array([1, 2, 4]) @ (flat[:3] == 1)  # a bit for each of B, S and T that is 1
        result = np.empty(((len(PARTS),) if compute is Timeline.parts else ()) + cases.shape)
        for case in np.flatnonzero(np.bincount(cases)):
            where = np.flatnonzero(cases == case)
            timeline = self.timeline(_ones(flat[:3, where[0]]))
            for chunk in np.split(where, range(CHUNK, len(where), CHUNK)):
                result[..., chunk] = compute(timeline, flat[:, chunk])
        shape = result.shape[:-1] + stacked.shape[1:]
        return result.clip(max=2.0**62).astype(np.int64).reshape(shape)


@lru_cache(maxsize=16)
def _cached_rows(cost: CostModel, budget: int) -> WidthCache:
    return WidthCache(partial(cost._max_rows, budget))


def _stacked(arguments: tuple[ArrayLike, ...]) -> Floats:
    with suppress(TypeError, ValueError):
        stacked = np.array(np.broadcast_arrays(*arguments), np.float64)
        if (stacked >= 0).all() and np.isfinite(stacked[:3]).all():  # None has become NaN
            return stacked
    remedy = "Give whole numbers that are not negative, or arrays of them that broadcast together."
    raise Enc2DecError("these are not rows, widths and bytes", remedy)


def _ones(shape: Floats) -> frozenset[str]:
    return frozenset(name for name, size in zip("BST", shape.tolist(), strict=True) if size == 1)


def check_shape(rows: int, src_len: int, trg_len: int) -> None:
    for name, size in {"rows": rows, "src_len": src_len, "trg_len": trg_len}.items():
        if not isinstance(size, int | np.integer) or not 1 <= size <= LARGEST:
            remedy = f"It should be a whole number from 1 to {LARGEST:,}."
            raise Enc2DecError(f"{name} cannot be {quoted(size)}", remedy)

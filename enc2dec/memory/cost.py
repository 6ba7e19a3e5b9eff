"""What any batch costs one model on one kind of device."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from enc2dec.config import MemorySettings, ModelSettings
from enc2dec.errors import Enc2DecError
from enc2dec.memory.custom import CustomModel
from enc2dec.memory.figure import HEADROOM, MOMENTS, PARTS, UNVERIFIED, MemoryFigure
from enc2dec.memory.known import Known
from enc2dec.memory.paper.step import paper_step
from enc2dec.memory.spec import ModelSpec
from enc2dec.memory.timeline import Floats, Ints, Timeline
from enc2dec.text import quoted

Model: TypeAlias = ModelSpec | CustomModel | Any
"""Or a transformers seq2seq config or model, which stands for CustomModel(it)."""
MOST, MOST_LAYERS = 2**31 - 1, 200
CHUNK = 2048  # shapes at a time, so that shapes x moments stays in the cache


@dataclass(frozen=True, eq=False)
class CostModel:
    """Live tensor bytes for any shape. Arguments broadcast, and a larger batch never costs less."""

    spec: ModelSpec | CustomModel
    device: str
    timeline: Callable[[frozenset[str]], Timeline]
    """From those of B, S and T that are 1, for which PyTorch takes short cuts."""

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
        if isinstance(budget, int) and _many_widths(src_len, trg_len):
            return _known_rows(self, budget)(np.asarray(src_len), np.asarray(trg_len))
        return self._max_rows(budget, src_len, trg_len)

    def _max_rows(self, budget: ArrayLike, src_len: ArrayLike, trg_len: ArrayLike) -> Ints:
        several = self._each(Timeline.max_rows, 2, src_len, trg_len, budget)
        if (several > 1).all():
            return np.minimum(several, MOST)
        one = self.peak(1, src_len, trg_len) <= np.asarray(budget)
        return np.where(several > 1, np.minimum(several, MOST), one)

    def tensor_budget(self, capacity: int | str) -> int:
        """The tensor bytes that fit a device of this size, after headroom."""
        if not isinstance(capacity, int | np.integer):
            capacity = MemorySettings().replace(capacity=capacity).capacity or 0  # such as "8GiB"
        return HEADROOM[self.device].leaves(capacity)

    def _each(self, compute: Callable[[Timeline, Floats], Floats], *arguments: ArrayLike) -> Ints:
        """Compute for every shape, on the timeline that is right for it."""
        stacked = _stacked(arguments)
        flat = stacked.reshape(len(arguments), -1)
        cases = np.array([1, 2, 4]) @ (flat[:3] == 1)
        result = np.empty(((len(PARTS),) if compute is Timeline.parts else ()) + cases.shape)
        for case in np.flatnonzero(np.bincount(cases)):
            where = np.flatnonzero(cases == case)
            timeline = self.timeline(_ones(flat[:3, where[0]]))
            for chunk in np.split(where, range(CHUNK, len(where), CHUNK)):
                result[..., chunk] = compute(timeline, flat[:, chunk])
        shape = result.shape[:-1] + stacked.shape[1:]
        return result.clip(max=2.0**62).astype(np.int64).reshape(shape)


@lru_cache(maxsize=16)
def _known_rows(cost: CostModel, budget: int) -> Known:
    return Known(partial(cost._max_rows, budget))


def _many_widths(*sides: ArrayLike) -> bool:
    """Whether they are flat arrays of whole widths, alike in size and too long to ask twice."""
    return all(
        isinstance(side, np.ndarray)
        and side.dtype.kind in "iu"
        and side.shape == (np.size(sides[0]),)
        and len(side) > 256
        and 0 <= side.min() <= side.max() <= MOST
        for side in sides
    )


def _stacked(arguments: tuple[ArrayLike, ...]) -> Floats:
    with suppress(TypeError, ValueError):
        stacked = np.array(np.broadcast_arrays(*arguments), np.float64)
        if (stacked >= 0).all():  # which None, now NaN, is not
            return stacked
    remedy = "Give whole numbers that are not negative, or arrays of them that broadcast together."
    raise Enc2DecError("these are not rows, widths and bytes", remedy)


def _ones(shape: Floats) -> frozenset[str]:
    return frozenset(name for name, size in zip("BST", shape.tolist(), strict=True) if size == 1)


def parts_on(device: str) -> tuple[str, ...]:
    return tuple(part for part in PARTS if part != "workspace" or device == "cuda")


def figure_of(
    moments: dict[str, dict[str, int]], device: str, is_estimate: bool = True
) -> MemoryFigure:
    shown = ("loss", "update", MemoryFigure(moments).peak_moment)
    order = [moment for moment in MOMENTS if moment in shown and moment in moments]
    parts = parts_on(device)
    kept = {moment: {part: moments[moment][part] for part in parts} for moment in order}
    return MemoryFigure(kept, is_estimate, device)


def check_shape(rows: int, src_len: int, trg_len: int) -> None:
    for name, size in {"rows": rows, "src_len": src_len, "trg_len": trg_len}.items():
        if not isinstance(size, int | np.integer) or not 1 <= size <= MOST:
            remedy = f"It should be a whole number from 1 to {MOST:,}."
            raise Enc2DecError(f"{name} cannot be {quoted(size)}", remedy)


def device_kind(device: object) -> str:
    kind = str(device).partition(":")[0]
    if kind not in HEADROOM:
        cause = f"there is no memory figure for the device {quoted(str(device))}"
        raise Enc2DecError(cause, 'Use device "cpu" or "cuda".')
    return kind


def as_model(spec: Model) -> ModelSpec | CustomModel:
    if isinstance(spec, ModelSpec | CustomModel):
        return spec
    if isinstance(spec, ModelSettings):
        remedy = "Give ModelSpec(**dict(settings), src_vocab_size=..., trg_vocab_size=...)."
        raise Enc2DecError("a model's settings do not say how large its vocabularies are", remedy)
    return CustomModel(spec)


def cost_model(spec: Model, device: str = "cpu") -> CostModel:
    """A built-in model takes milliseconds. Your own is traced, so keep the result."""
    model, kind = as_model(spec), device_kind(device)
    if isinstance(model, ModelSpec):
        return _on_paper(model, kind)
    from enc2dec.memory.tracing.fit import at_every_shape

    timeline = at_every_shape(model, kind)
    return CostModel(model, kind, partial(_traced, timeline))


@lru_cache(maxsize=128)
def _on_paper(spec: ModelSpec, device: str) -> CostModel:
    """Equal models share one, since results are cached under it and it equals only itself."""
    if max(spec.encoder_layers, spec.decoder_layers) > MOST_LAYERS:
        cause = f"memory is predicted for at most {MOST_LAYERS} layers a side"
        raise Enc2DecError(cause, "Lower encoder_layers and decoder_layers.")
    return CostModel(spec, device, partial(paper_step, spec, device))


def _traced(timeline: Timeline, ones: frozenset[str]) -> Timeline:
    """A traced model has one timeline for all shapes."""
    return timeline


def predict_memory(
    spec: Model, rows: int, src_len: int, trg_len: int, device: str = "cpu"
) -> MemoryFigure:
    """Predict one training step on a batch of this shape. The device need not be on this machine.

    >>> figure = predict_memory(ModelSpec(), rows=8, src_len=10, trg_len=10)
    >>> figure.peak_moment, round(figure.peak_bytes / 2**30, 2)
    ('update', 1.57)
    """
    model, kind = as_model(spec), device_kind(device)
    if isinstance(model, ModelSpec):
        return cost_model(model, kind).figure(rows, src_len, trg_len)
    from enc2dec.memory.tracing.fit import at_one_shape

    check_shape(rows, src_len, trg_len)
    timeline = at_one_shape(model, (int(rows), int(src_len), int(trg_len)), kind)
    return CostModel(model, kind, partial(_traced, timeline)).figure(rows, src_len, trg_len)

"""An estimate of a training step's peak, from counting the tensors that PyTorch keeps on a CPU.

A step has two moments at which it can peak. At the *loss*, everything that the forward pass saved
is alive, and no gradient exists yet. At the *update* it is the other way round. The first grows
with the batch and the second does not, which is why shorter batches stop helping at some point.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enc2dec.batching.plan import EpochPlan
from enc2dec.errors import Enc2DecError
from enc2dec.memory.spec import ModelSpec
from enc2dec.text import byte_size, quoted

PARTS = ("weights", "gradients", "optimiser", "activations", "attention", "logits")
FP32 = 4
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class MemoryFigure:
    """The bytes of each part at each moment of one step."""

    moments: dict[str, dict[str, int]]
    is_estimate: bool = True

    @property
    def peak_moment(self) -> str:
        return max(self.moments, key=lambda moment: sum(self.moments[moment].values()))

    @property
    def parts(self) -> dict[str, int]:
        """What is alive at the peak. It adds up to `peak_bytes`."""
        return self.moments[self.peak_moment]

    @property
    def peak_bytes(self) -> int:
        return sum(self.parts.values())

    def __str__(self) -> str:
        parts = ", ".join(f"{part} {byte_size(size)}" for part, size in self.parts.items() if size)
        return f"{byte_size(self.peak_bytes)} (estimate) at the {self.peak_moment}: {parts}"


@dataclass(frozen=True, eq=False)
class EpochMemory:
    """A figure for every batch of a plan: `memory[i]` itemises batch i."""

    spec: ModelSpec
    plan: EpochPlan

    @cached_property
    def _at_loss(self) -> Floats:
        parts = _at_loss(self.spec, self.plan.rows, self.plan.src_width, self.plan.trg_width)
        return np.asarray(sum(parts.values()))

    @property
    def peak_bytes(self) -> NDArray[np.int64]:
        return np.maximum(self._at_loss, sum(_at_update(self.spec).values())).astype(np.int64)

    @property
    def worst(self) -> int:
        """The batch that needs the most. Where several peak at the update, it is the largest."""
        return int(self._at_loss.argmax())

    def __getitem__(self, batch: int) -> MemoryFigure:
        return predict_memory(self.spec, *self.plan.shape(batch))


def predict_memory(
    spec: ModelSpec, rows: int, src_len: int, trg_len: int, device: str = "cpu"
) -> MemoryFigure:
    """Estimate one step on a batch of this shape.

    >>> print(predict_memory(ModelSpec(), rows=8, src_len=10, trg_len=10))
    1.57 GiB (estimate) at the update: weights 356 MiB, gradients 356 MiB, optimiser 900 MiB
    """
    if str(device) != "cpu":
        cause = f"there is no memory estimate for the device {quoted(str(device))}"
        raise Enc2DecError(cause, 'Use device "cpu": a GPU keeps other tensors for attention.')
    for name, size in {"rows": rows, "src_len": src_len, "trg_len": trg_len}.items():
        if not isinstance(size, int | np.integer) or not 1 <= size < 2**31:
            remedy = "It should be a whole number from 1 to 2,147,483,647."
            raise Enc2DecError(f"{name} cannot be {quoted(size)}", remedy)
    at_loss, at_update = _at_loss(spec, rows, src_len, trg_len), _at_update(spec)
    return MemoryFigure(
        {
            "loss": {part: int(at_loss.get(part, 0)) for part in PARTS},
            "update": {part: at_update.get(part, 0) for part in PARTS},
        }
    )


def _at_update(spec: ModelSpec) -> dict[str, int]:
    weights = FP32 * spec.parameter_count
    # Adam keeps two moments per weight. Updating a matrix takes two more of its size for a while,
    # on top of one left over from the matrix before.
    heights = (spec.src_vocab_size, spec.trg_vocab_size, spec.d_ff, 3 * spec.d_model)
    second, largest = sorted(heights)[-2:]
    scratch = FP32 * spec.d_model * (2 * largest + second)
    return {"weights": weights, "gradients": weights, "optimiser": 2 * weights + scratch}


def _at_loss(
    spec: ModelSpec, rows: ArrayLike, src_len: ArrayLike, trg_len: ArrayLike
) -> dict[str, Floats]:
    b, s, t = (np.asarray(size, np.float64) for size in (rows, src_len, trg_len))
    d, encoders, decoders = spec.d_model, spec.encoder_layers, spec.decoder_layers
    # The numbers that each block saves per token. Dropout saves its masks and its outputs too.
    if spec.dropout:
        self_attention, queries, keys, feed_forward = 9 * d, 5 * d, 4 * d, 3 * d + 3 * spec.d_ff
        # Each head's weights, their dropout mask, and the two multiplied.
        scores = 3 * (encoders * s * s + decoders * (t * t + t * s))
    else:
        self_attention, queries, keys, feed_forward = 6 * d, 4 * d, 3 * d, 2 * d + spec.d_ff
        scores = decoders * t * t  # a fused kernel keeps no weights, only the decoder's mask
    per_src = encoders * (self_attention + feed_forward) + decoders * keys + d
    per_trg = decoders * (self_attention + queries + feed_forward) + 2 * d

    weights = np.asarray(FP32 * spec.parameter_count, np.float64)
    return {
        "weights": weights,
        "optimiser": 2 * weights,
        "activations": FP32 * b * (s * per_src + t * per_trg),
        "attention": FP32 * b * spec.heads * scores,
        # The log-probabilities, their gradient, and the gradient of the logits.
        "logits": FP32 * 3 * b * t * spec.trg_vocab_size,
    }

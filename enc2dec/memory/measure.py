"""The memory of a real training step, and whether it is safe to run one here."""

import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

from enc2dec.errors import Enc2DecError
from enc2dec.memory.available import available_bytes
from enc2dec.memory.cost import Model, check_shape
from enc2dec.memory.custom import CustomModel, running
from enc2dec.memory.figure import PARTS, MemoryFigure, figure_of
from enc2dec.memory.predict import as_model, device_kind, predict_memory
from enc2dec.memory.spec import ModelSpec
from enc2dec.text import byte_size

if TYPE_CHECKING:
    import torch

    from enc2dec.batching.batch import Batch
    from enc2dec.models.training import Loss, Trainer

SAFE_SHARE = 0.8
"""How much of a host's available memory a measurement may take."""
# Arithmetic in a second: a core in fp32, a core that has no half-precision instructions, and a GPU.
FLOPS = {"fp32": 4e10, "half": 1e9, "cuda": 5e12}
START_SECONDS, WEIGHT_SECONDS = 0.2, 3e-8  # in any case, and to make and update one weight
CELL_BYTES, CELL_SECONDS = 100_000, 0.002  # autograd's and the profiler's records of one GRU cell
_ONE_AT_A_TIME = threading.Lock()  # the profiler and the random state belong to the whole process


@dataclass(frozen=True)
class MeasurementCheck:
    needed_bytes: int
    """The predicted tensors, and on a CPU their headroom."""
    available_bytes: int
    seconds: float
    """Roughly how long it would take, once torch is loaded."""
    device: str = "cpu"

    @property
    def refusal(self) -> str:
        """Why the step must not be run, or "" when it is safe.

        A full host kills processes, but a full GPU only raises an error. So a GPU needs no margin,
        and a plan that fills one can be verified on it.
        """
        needed, free = byte_size(self.needed_bytes), byte_size(self.available_bytes)
        if self.device == "cuda":
            excess = f"of tensors (CUDA estimate, unverified), which is over the {free}"
        else:
            excess = f"with headroom, which is over {SAFE_SHARE:.0%} of the {free}"
        share = 1 if self.device == "cuda" else SAFE_SHARE
        safe = self.needed_bytes <= share * self.available_bytes
        return "" if safe else f"this step needs about {needed} {excess} that is free"


def check_measurement(
    spec: Model, rows: int, src_len: int, trg_len: int, device: str = "cpu"
) -> MeasurementCheck:
    """What `measure_memory` would take on this machine, without allocating any of it.

    >>> check_measurement(ModelSpec(), rows=10**6, src_len=500, trg_len=500).refusal[:21]
    'this step needs about'
    """
    model, kind = as_model(spec), device_kind(device)
    figure = predict_memory(model, rows, src_len, trg_len, kind)
    rows, width = int(rows), int(src_len) + int(trg_len)
    weights, cells, scores = model.parameter_count, 0, 0
    multiplies = weights * rows * width / 2  # a weight meets the tokens of one side
    if isinstance(model, ModelSpec) and model.arch == "gru":
        cells = model.encoder_layers * int(src_len) + model.decoder_layers * int(trg_len)
    elif isinstance(model, ModelSpec):
        scores = model.decoder_layers * model.d_model * rows * width**2
    speed = FLOPS["cuda" if kind == "cuda" else "fp32" if model.precision == "fp32" else "half"]
    # Two steps. Each multiplies and adds, once going forward and twice going back.
    arithmetic = 2 * 2 * 3 * (multiplies + scores) / speed
    seconds = START_SECONDS + arithmetic + WEIGHT_SECONDS * weights + CELL_SECONDS * cells
    needed = figure.peak_bytes + (figure.headroom_bytes + CELL_BYTES * cells) * (kind == "cpu")
    return MeasurementCheck(needed, available_bytes(str(device)), seconds, kind)


def measure_memory(
    spec: Model, rows: int, src_len: int, trg_len: int, device: str = "cpu", *, check: bool = True
) -> MemoryFigure:
    """Run a warm-up step and then a real one, and give the second's peak of live tensor bytes.

    Attention and logits are counted among the activations. A step that would not fit safely is
    refused before anything is allocated, unless `check` is off.
    """
    from enc2dec.memory.probe import measuring, state_bytes, watch_step, weight_bytes

    model, kind = as_model(spec), device_kind(device)
    check_shape(rows, src_len, trg_len)
    if check and (refusal := check_measurement(model, rows, src_len, trg_len, device).refusal):
        raise Enc2DecError(refusal, "Measure fewer rows, shorter rows or a smaller model.")

    remedy = "Check that it runs on a real batch of this shape, and that the device has room."
    with _ONE_AT_A_TIME, measuring(str(device)) as (where, others), running("run", remedy):
        trainer, batch = _prepare(model, (rows, src_len, trg_len), where)
        stretches = watch_step(trainer, batch, others)
    moments = {}
    for stretch in sorted(stretches, key=lambda stretch: stretch.peak_bytes):
        parts = dict.fromkeys(PARTS, 0)
        parts["weights"], parts["optimiser"] = weight_bytes(trainer), state_bytes(trainer)
        parts["gradients"] = stretch.gradient_bytes
        rest = "optimiser" if stretch.stage == "update" else "activations"
        parts[rest] += stretch.peak_bytes - sum(parts.values())
        moments[stretch.stage] = parts
    return figure_of(moments, kind, is_estimate=False)


def _prepare(
    model: ModelSpec | CustomModel, shape: tuple[int, int, int], device: "torch.device"
) -> "tuple[Trainer, Batch]":
    from enc2dec.memory.probe import dummy_batch
    from enc2dec.models import Trainer, batch_loss, build_model

    loss: Loss
    if isinstance(model, ModelSpec):
        module = build_model(model, model.src_vocab_size, model.trg_vocab_size, device=device)
        loss, token = batch_loss, 0
    else:  # 0 is most models' padding
        module, loss, token = model.build().to(device), model.loss, 1
    module.zero_grad()
    # A scale of 1 cannot overflow, which would make fp16 skip the update.
    trainer = Trainer(
        module, optimiser=model.optimiser, precision=model.precision, loss_scale=1.0, loss=loss
    )
    return trainer, dummy_batch(*shape, device, token)

"""Run real training steps on a made-up batch, and read the allocator's own count of bytes."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.profiler import ProfilerActivity, profile, record_function

from enc2dec.batching.batch import Batch
from enc2dec.devices import find_device
from enc2dec.models.training import Trainer

MARK = "enc2dec mark"


@dataclass(frozen=True)
class Stretch:
    """A part of the step, the gradients that were complete when it began, and its peak."""

    stage: str
    gradient_bytes: int
    peak_bytes: int


def dummy_batch(
    rows: int, src_len: int, trg_len: int, device: str | torch.device, token: int = 1
) -> Batch:
    """The last row is padded: some models skip their masks when nothing is."""

    def lengths(width: int) -> Tensor:
        return width - (torch.arange(rows, device=device) == rows - 1) * min(1, width - 1)

    ids = (torch.full((rows, n), token, device=device) for n in (src_len, trg_len, trg_len))
    src, trg_in, trg_out = ids
    indices = torch.arange(rows, device=device)
    return Batch(src, trg_in, trg_out, lengths(src_len), lengths(trg_len), indices)


@contextmanager
def measuring(name: str) -> Iterator[tuple[torch.device, int]]:
    """Gives the device and the bytes that others hold on it, and puts the random state back."""
    device = find_device(name)
    gpus = [device] if device.type == "cuda" else []
    if gpus:
        gc.collect()  # or someone else's tensors might be freed in the middle of our count
        torch._C._cuda_clearCublasWorkspaces()  # so that they count as they do in a fresh process
    with torch.random.fork_rng(gpus), torch.inference_mode(False), torch.enable_grad():
        yield device, torch.cuda.memory_allocated(device) if gpus else 0


def watch_step(trainer: Trainer, batch: Batch, other_bytes: int = 0) -> list[Stretch]:
    """One step after a warm-up, in which Adam makes its state. `other_bytes` are not ours."""
    trainer.step(batch)
    marks: list[tuple[str, int]] = []
    device = batch.src.device
    meter = (
        _cuda_meter(device, other_bytes) if device.type == "cuda" else _cpu_meter(trainer, batch)
    )
    with meter as (cut, peaks):

        def begin(stage: str, new_gradient: int = 0) -> None:
            cut()
            marks.append((stage, new_gradient + (marks[-1][1] if marks else 0)))

        def marked_loss(model: torch.nn.Module, batch: Batch) -> Tensor:
            value = loss(model, batch)
            begin("loss")
            return value

        loss, trainer.loss = trainer.loss, marked_loss
        trainer.optimiser.register_step_pre_hook(lambda *_: begin("update"))
        for weights in trainer.model.parameters():
            if weights.requires_grad:
                weights.register_post_accumulate_grad_hook(  # type: ignore[no-untyped-call]
                    lambda done: begin("backward pass", done.nbytes)
                )
        begin("forward pass")
        trainer.step(batch)
    return [Stretch(*mark, peak) for mark, peak in zip(marks, peaks[1:], strict=True)]


def weight_bytes(trainer: Trainer) -> int:
    return sum(tensor.nbytes for tensor in (*trainer.model.parameters(), *trainer.model.buffers()))


def state_bytes(trainer: Trainer) -> int:
    kept = (tensor for state in trainer.optimiser.state.values() for tensor in state.values())
    return sum(tensor.nbytes for tensor in kept if tensor.device.type == trainer.device)


# A meter gives a function that cuts time in two, and a list that ends up with each piece's peak.
Meter = Iterator[tuple[Callable[[], None], list[int]]]


@contextmanager
def _cuda_meter(device: torch.device, other_bytes: int) -> Meter:
    peaks: list[int] = []

    def cut() -> None:
        peaks.append(torch.cuda.max_memory_allocated(device) - other_bytes)
        torch.cuda.reset_peak_memory_stats(device)

    yield cut, peaks
    cut()


@contextmanager
def _cpu_meter(trainer: Trainer, batch: Batch) -> Meter:
    """A CPU keeps no count, so add up the allocations and releases that the profiler saw."""
    live = weight_bytes(trainer) + state_bytes(trainer)
    live += sum(value.nbytes for value in vars(batch).values() if isinstance(value, Tensor))
    peaks = [live]

    def cut() -> None:
        with record_function(MARK):
            pass

    os.environ.setdefault("KINETO_LOG_LEVEL", "6")  # or it announces each start and stop
    with profile(activities=[ProfilerActivity.CPU], profile_memory=True) as profiler:
        yield cut, peaks
    results: Any = profiler.profiler
    events = [e for e in results.kineto_results.events() if e.name() in (MARK, "[memory]")]
    for event in sorted(events, key=lambda event: event.start_ns()):
        if event.name() == MARK:
            peaks.append(live)
        live += event.nbytes()
        peaks[-1] = max(peaks[-1], live)

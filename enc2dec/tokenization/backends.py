"""Which code counts, trains and encodes: the CPU path, or the tensor code in `tensors/`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeAlias

from enc2dec.config import TokenizerSettings
from enc2dec.devices import Device, find_device
from enc2dec.errors import Note
from enc2dec.progress import Progress
from enc2dec.tokenization.bpe.scanning import scan_words
from enc2dec.tokenization.bpe.trainer import train_bpe
from enc2dec.tokenization.table import WordTable, scan

if TYPE_CHECKING:
    import torch

    from enc2dec.tokenization.tensors.backend import TensorBackend

Backend: TypeAlias = "CpuBackend | TensorBackend"
_forced: "ContextVar[torch.device | None]" = ContextVar("forced", default=None)


class CpuBackend:
    """NumPy and numba. It loads no torch."""

    device = "cpu"
    scan = staticmethod(scan)
    scan_words = staticmethod(scan_words)
    train_bpe = staticmethod(train_bpe)
    expand = staticmethod(WordTable.expand)

    def scan_characters(self, texts: Sequence[str], progress: Progress) -> WordTable:
        return scan(texts, iter, progress)


CPU = CpuBackend()


def backend_for(device: Device) -> Backend:
    """No GPU has been measured to be faster at this work, so "auto" is the CPU path."""
    name, found = TokenizerSettings(device=str(device)).device, _forced.get()
    if name not in ("cpu", "auto"):
        found = find_device(name)
    if found is None:
        return CPU
    from enc2dec.tokenization.tensors.backend import TensorBackend

    return TensorBackend(found)


@contextmanager
def forced_tensors(device: "torch.device") -> Iterator[None]:
    """Inside, "cpu" means the tensor code on this device, so that it can run without a GPU."""
    before = _forced.set(device)
    try:
        yield
    finally:
        _forced.reset(before)


def stays_on_cpu(kind: str, backend: Backend) -> Note:
    """What to say when a device was asked for, but the tokenizer is other people's code."""
    message = f"The {kind} tokenizer ran on the CPU: it has no code for {backend.device}."
    return Note(message, "no-device-path")

"""From a device's name to a torch device. Importing this loads no torch."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias

from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted

if TYPE_CHECKING:
    import torch

Device: TypeAlias = "str | torch.device"


def find_device(name: Device) -> "torch.device":
    """The device of this name, if it is there. "auto" is the GPU if there is one."""
    import torch

    count = torch.accelerator.device_count() if torch.accelerator.is_available() else 0
    accelerator = torch.accelerator.current_accelerator() if count else None
    if name == "auto":
        return accelerator or torch.device("cpu")
    try:
        device = torch.device(name)
    except (RuntimeError, TypeError):
        remedy = "It should be cpu, cuda, cuda:N, mps or auto."
        raise Enc2DecError(f"device cannot be {quoted(name)}", remedy) from None
    present = accelerator and accelerator.type == device.type
    if device.type == "cpu" or (present and (device.index or 0) < count):
        return device
    cause = f"torch {torch.__version__} finds no device {name} on this machine"
    if accelerator:
        names = ", ".join(f"{accelerator.type}:{index}" for index in range(count))
        raise Enc2DecError(cause, f"Use one of those that it finds: cpu, {names}.")
    raise Enc2DecError(cause, 'Use device "cpu", or install a build of torch for your GPU.')


@contextmanager
def explained(device: "torch.device") -> Iterator[None]:
    """Name the two ways in which a device fails through no fault of the code."""
    try:
        yield
    except NotImplementedError as error:
        cause = f"this torch lacks an operation on {device}: {quoted(str(error), 120)}"
        raise Enc2DecError(cause, 'Upgrade torch, or use device "cpu".') from error
    except RuntimeError as error:
        if "out of memory" not in str(error):  # mps has no exception of its own for this
            raise
        remedy = 'Free some of it, use less text, or use device "cpu".'
        raise Enc2DecError(f"the memory of {device} is full", remedy) from error

"""From a device's name to a torch device. Only `find_device` loads torch."""

from typing import TYPE_CHECKING

from enc2dec.errors import Enc2DecError

if TYPE_CHECKING:
    import torch


def find_device(name: str) -> "torch.device":
    import torch

    count = torch.accelerator.device_count() if torch.accelerator.is_available() else 0
    accelerator = torch.accelerator.current_accelerator() if count else None
    if name == "auto":
        return accelerator or torch.device("cpu")
    device = torch.device(name)
    present = accelerator and accelerator.type == device.type
    if device.type == "cpu" or (present and (device.index or 0) < count):
        return device
    cause = f"torch {torch.__version__} finds no device {name} on this machine"
    raise Enc2DecError(cause, 'Use device "cpu", or install a build of torch for your GPU.')

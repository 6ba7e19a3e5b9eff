"""How a loader runs in this process. It differs between machines, so it is not in a Config."""

from multiprocessing import get_all_start_methods
from multiprocessing.context import BaseContext
from typing import TypedDict

from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted


class LoaderOptions(TypedDict, total=False):
    """Those down to `timeout` are torch's DataLoader's own."""

    num_workers: int
    persistent_workers: bool
    prefetch_factor: int | None
    multiprocessing_context: str | BaseContext | None
    pin_memory: bool
    timeout: float
    resident: bool
    """Force gathering by torch on the device, even on the CPU, or forbid it."""
    distributed: bool
    """Take this process's share of the batches, as torch.distributed's default group ranks it."""
    rank: int
    """With `world_size`, take that share instead, whatever group there is."""
    world_size: int


def check_options(options: LoaderOptions) -> None:
    if unknown := [name for name in options if name not in LoaderOptions.__annotations__]:
        remedy = (
            f"Beside the [batching] settings, it takes {', '.join(LoaderOptions.__annotations__)}."
        )
        raise Enc2DecError(f"a loader has no option {quoted(unknown[0])}", remedy)
    for name, least in {"num_workers": 0, "prefetch_factor": 1, "timeout": 0}.items():
        value, kind = options.get(name, least), int | float if name == "timeout" else int
        unset = value is None and name == "prefetch_factor"
        if not unset and not (isinstance(value, kind) and value >= least):
            remedy = f"It should be a {'whole ' * (kind is int)}number, from {least}."
            raise Enc2DecError(f"{name} cannot be {quoted(value)}", remedy)
    context, methods = options.get("multiprocessing_context"), get_all_start_methods()
    if not isinstance(context, BaseContext | None) and context not in methods:
        remedy = f"On this machine it can be {', '.join(methods)}."
        raise Enc2DecError(f"multiprocessing_context cannot be {quoted(context)}", remedy)
    workers = options.get("num_workers", 0)
    if workers and options.get("resident"):
        cause = "workers cannot gather ids that are resident on a device"
        raise Enc2DecError(cause, "Leave out num_workers or resident.")
    for name in ("persistent_workers", "prefetch_factor", "multiprocessing_context", "timeout"):
        if options.get(name) and not workers:
            raise Enc2DecError(f"{name} needs workers", "Set num_workers to 1 or more.")

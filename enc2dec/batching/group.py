"""Which of a distributed run's processes a loader is in."""

import warnings

import torch.distributed as dist

from enc2dec.errors import Enc2DecError, Enc2DecWarning
from enc2dec.text import quoted

MAX_RANKS = 2**16


def find_rank(
    distributed: bool | None = None, rank: int | None = None, world_size: int | None = None
) -> tuple[int, int]:
    """The rank and the world size: those given, or with `distributed`, the process group's.

    >>> find_rank(), find_rank(rank=1, world_size=4)
    ((0, 1), (1, 4))
    """
    grouped = dist.is_available() and dist.is_initialized()
    if rank is None and world_size is None:
        if distributed and not grouped:
            remedy = "Call torch.distributed.init_process_group first, or give rank and world_size."
            raise Enc2DecError("there is no process group to share the batches with", remedy)
        if distributed is None and grouped and dist.get_world_size() > 1:
            message = "Every rank will get every batch. Pass distributed=True to share them out, "
            warnings.warn(f"{message}or False to say so.", Enc2DecWarning, stacklevel=4)
        return (dist.get_rank(), dist.get_world_size()) if distributed else (0, 1)
    if type(world_size) is not int or not 1 <= world_size <= MAX_RANKS:
        remedy = f"Give it with rank, as a whole number from 1 to {MAX_RANKS:,}."
        raise Enc2DecError(f"world_size cannot be {quoted(world_size)}", remedy)
    if type(rank) is not int or not 0 <= rank < world_size:
        remedy = f"It should be a whole number from 0 to {world_size - 1}."
        raise Enc2DecError(f"rank cannot be {quoted(rank)}", remedy)
    return rank, world_size

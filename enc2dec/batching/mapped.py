"""Arrays that stay in their files. Another process is sent the file's name, and maps it too."""

import mmap
import os
from collections.abc import Callable
from typing import Any

import numpy as np


class FileMap(mmap.mmap):
    """The memory of one array, which is pickled as the call that maps the array again."""

    reopen: Callable[[], np.ndarray]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.reopen, ()


def map_file(path: os.PathLike[str], reopen: Callable[[], np.ndarray]) -> FileMap:
    with open(path, "rb") as stream:  # noqa: PTH123
        memory = FileMap(stream.fileno(), 0, access=mmap.ACCESS_READ)
    memory.reopen = reopen
    return memory


def is_mapped(array: np.ndarray) -> bool:
    """True of a whole mapped array. A slice of one has that array as its base."""
    return isinstance(array.base, FileMap)


def by_name(array: np.ndarray) -> Any:
    """What to pickle in an array's place. It is unpickled as the array."""
    return array.base if is_mapped(array) else array

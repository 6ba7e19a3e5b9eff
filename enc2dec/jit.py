"""Run a kernel as plain Python on small inputs, and compiled by numba on large ones.

Compiling takes seconds the first time, and even loading numba takes longer than a small input
does. A kernel is therefore an ordinary function that stays inside the Python that numba knows.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

Kernel = TypeVar("Kernel", bound=Callable[..., Any])


def compiled(kernel: Kernel) -> Kernel:
    """The kernel as machine code, kept on disk for the next process."""
    return cast(Kernel, _compile(kernel))


@cache
def _compile(kernel: Callable[..., Any]) -> object:
    import numba

    try:
        return numba.njit(cache=True, nogil=True)(kernel)
    except RuntimeError:  # no folder is writable, so each process compiles for itself
        return numba.njit(nogil=True)(kernel)

"""Run a kernel as plain Python on small inputs, and compiled by numba on large ones.

Compiling takes seconds the first time, and even loading numba takes longer than a small input
does. So a kernel is an ordinary function that runs either way. It allocates nothing, and only
reads and writes single cells of the arrays that it is given.
"""

import hashlib
import inspect
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib import import_module
from itertools import pairwise
from threading import Lock
from types import FunctionType
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np

P = ParamSpec("P")
T = TypeVar("T")
THREADS = min(4, os.cpu_count() or 1)
# With nothing allocated there are no references to count, which would cost more than the work.
_OPTIONS = {"nogil": True, "_nrt": False}
_lock = Lock()


def kernel_for(kernel: Callable[P, T], *, large: bool) -> Callable[P, T]:
    """The kernel as machine code, kept on disk for the next process, or else as it is written."""
    if large:
        with _lock:
            return cast(Callable[P, T], _compile(kernel))
    return lambda *arguments, **_: cast(Any, kernel)(*map(_as_python, arguments))


def worth_compiling(size: int, above: int) -> bool:
    """`above` is the size that pays for loading numba. Once it is loaded, far less will do."""
    return size > (above // 10 if "numba" in sys.modules else above)


def load_numba() -> None:
    """For many inputs, none of which would pay for loading it, though all together do."""
    import_module("numba")


def in_threads(work: Callable[[int, int], T], count: int) -> list[T]:
    """Share range(count) among the cores as work(start, stop). Compiled kernels need no GIL."""
    cuts = np.linspace(0, count, 4 * THREADS + 1).astype(int).tolist()
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(lambda part: work(*part), pairwise(cuts)))


def in_turn(work: Callable[[int, int], T], count: int, step: int) -> Iterator[tuple[int, int, T]]:
    """Each start, stop and work(start, stop) in order, while threads work a few steps ahead."""
    waiting: deque[tuple[int, int, Future[T]]] = deque()
    with ThreadPoolExecutor(THREADS - 1 or 1) as pool:
        for start, stop in pairwise([*range(0, count, step), count]):
            waiting.append((start, stop, pool.submit(work, start, stop)))
            while len(waiting) > (0 if stop == count else THREADS):
                first, last, future = waiting.popleft()
                yield first, last, future.result()


def _as_python(value: Any) -> Any:
    """A memoryview gives plain ints, which Python handles several times faster than NumPy's."""
    if isinstance(value, tuple):
        return type(value)(*map(_as_python, value))
    return value.data if isinstance(value, np.ndarray) and value.size else value


@cache
def _compile(kernel: FunctionType) -> object:
    import numba

    functions = [kernel, *_helpers(kernel)]
    for helper in functions[1:]:
        _register(helper)
    # numba notices edits to the kernel's own file only, so its name also covers the helpers' files.
    files = sorted({inspect.getfile(function) for function in functions})
    edits = repr([(os.stat(file).st_mtime, os.stat(file).st_size) for file in files])  # noqa: PTH116
    named = FunctionType(kernel.__code__, kernel.__globals__)
    named.__qualname__ += f"_{hashlib.sha256(edits.encode()).hexdigest()[:8]}"
    try:
        return numba.njit(cache=True, **_OPTIONS)(named)
    except RuntimeError:  # no folder is writable, so each process compiles for itself
        return numba.njit(**_OPTIONS)(named)


def _helpers(function: FunctionType) -> Iterator[FunctionType]:
    for name in function.__code__.co_names:
        if isinstance(called := function.__globals__.get(name), FunctionType):
            yield called
            yield from _helpers(called)


@cache
def _register(helper: FunctionType) -> None:
    from numba.extending import register_jitable

    register_jitable(forceinline=True, **_OPTIONS)(helper)

"""Pages run one after another. Threads that share the GIL would each be slow, and cost more."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock, local

SLICE_SECONDS = 0.15
"""A run that takes longer goes on beside the next, so that it cannot freeze the rest."""

_mine = local()


class Turns:
    def __init__(self, seconds: float = SLICE_SECONDS) -> None:
        self._seconds, self._head_of_line = seconds, Lock()
        self._over, self._ends = Event(), 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        with self._head_of_line:
            self._over.wait(max(0, self._ends - time.monotonic()))
            _mine.over = self._over = Event()
            self._ends = time.monotonic() + self._seconds
        try:
            yield
        finally:
            step_aside()


def step_aside() -> None:
    """End this thread's turn, if it has one, because it is about to wait for something else."""
    if over := getattr(_mine, "over", None):
        over.set()

"""Worker processes on this machine. They start when there is more than one item to work on."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from math import ceil
from pathlib import Path
from tempfile import gettempdir
from typing import Any
from uuid import uuid4

from enc2dec.errors import Enc2DecError
from enc2dec.workers.base import T, Workers, in_order, pickled, run_job

CGROUP = Path("/sys/fs/cgroup")


def count_cores() -> int:
    """A container sees all of its host's cores, but may have the time and memory of only a few."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):  # no such version of cgroups, or "max"
            quota, period = (int(n) for file in files for n in (CGROUP / file).read_text().split())
            if quota > 0:
                return min(cores or 1, ceil(quota / period))
    return cores or 1


class LocalWorkers(Workers):
    def __init__(self, count: int) -> None:
        self.count = count
        self._pool: ProcessPoolExecutor | None = None

    def close(self) -> None:
        if pool := self._pool:
            self._pool = None
            for process in list(pool._processes.values()):  # shutdown would wait for their items
                process.kill()
            pool.shutdown(cancel_futures=True)

    def _run(
        self, function: Callable[..., T], items: Sequence[Any], shared: tuple[Any, ...]
    ) -> Iterator[T]:
        job = pickled((function, shared)) if len(items) > 1 else None
        if job is None:
            yield from super()._run(function, items, shared)
            return
        # A fork would copy locks that other threads hold, and cannot use a GPU.
        context = multiprocessing.get_context("spawn")
        self._pool = self._pool or ProcessPoolExecutor(self.count, context, _start)
        path = _written(job)
        try:
            submit = partial(_submit, self._pool, run_job, path.name, path.read_bytes)
            yield from in_order(submit, items, self.count + 2, Future.result)
        except BrokenProcessPool:
            self.close()
            cause = "a worker process ended early, as one does when memory runs out"
            raise Enc2DecError(cause, "Run it again with fewer (--workers 1).") from None
        finally:
            path.unlink()


def _written(job: bytes) -> Path:
    """Each process reads the job once, rather than being sent it with every item."""
    path = Path(gettempdir(), f"enc2dec-{uuid4().hex}")
    try:
        path.touch(0o600, exist_ok=False)
        path.write_bytes(job)
    except OSError as error:
        path.unlink(missing_ok=True)
        cause = f"a temporary file cannot be written ({error.strerror})"
        raise Enc2DecError(cause, "Free some space, or set TMPDIR.", path.parent) from None
    return path


def _submit(pool: ProcessPoolExecutor, *call: Any) -> "Future[Any]":
    """This may start a process, which inherits the mask: Ctrl-C cannot break into its imports."""
    if not hasattr(signal, "pthread_sigmask"):
        return pool.submit(*call)
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        return pool.submit(*call)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

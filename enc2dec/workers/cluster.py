"""The workers of a dask.distributed cluster, which must see the same files under the same paths."""

import logging
import os
import pickle
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any
from uuid import uuid4

from enc2dec.errors import Enc2DecError
from enc2dec.workers.base import T, Workers, in_order, pickled, run_job

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 120.0
"""How long the cluster may be without any worker."""
# Pickles cross between the first two, and the others decide how text is split.
_MUST_MATCH = ("distributed", "numpy", "nltk", "regex", "sentencepiece")


class ClusterWorkers(Workers):
    """If a worker is lost, dask runs its items elsewhere. Each result is still taken only once."""

    def __init__(self, address: str) -> None:
        self._address, self._client = address, _connect(address)
        try:
            with self._explained():
                self.count = self._wait_for_workers()
                self._check_versions()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._client.close()

    def require(self, paths: Iterable[str | Path]) -> None:
        with self._explained():
            answers = self._client.run(_first_missing, list(map(str, paths)))
        for worker, path in answers.items():
            if path:
                remedy = "Keep the corpus, and --scratch, on a file system that all workers share."
                raise Enc2DecError(f"the worker at {worker} cannot see this", remedy, path)

    def _run(
        self, function: Callable[..., T], items: Sequence[Any], shared: tuple[Any, ...]
    ) -> Iterator[T]:
        if (job := pickled((function, shared))) is None:
            cause = "the work cannot be pickled, as happens with some custom tokenizers"
            raise Enc2DecError(cause, "Leave out --scheduler.")
        key = uuid4().hex

        def submit(item: Any) -> Any:  # as bytes, which dask does not search for tasks
            name = f"{getattr(function, '__name__', 'shard').strip('_')}-{uuid4().hex}"
            return self._client.submit(_run_item, key, sent, pickle.dumps(item), key=name)

        with self._explained():
            # A task and not scattered data: the scheduler can make it again if its holders die.
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # of its size
                sent = self._client.submit(bytes, job, key=f"job-{key}")
            yield from in_order(submit, items, 2 * self.count + 2, self._result)

    def _result(self, future: Any) -> Any:
        while True:
            with suppress(TimeoutError):
                return future.result(timeout=1)
            if future.done():  # the timeout was the task's own, or the result is on its way
                return future.result()
            self._wait_for_workers()

    def _wait_for_workers(self) -> int:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (threads := sum(self._client.nthreads().values())):
            if time.monotonic() > deadline:
                cause = f"the scheduler at {self._address} has had no worker for "
                remedy = f"Start some with `dask worker {self._address}`."
                raise Enc2DecError(f"{cause}{PATIENCE_SECONDS:.0f} s", remedy)
            time.sleep(0.2)
        return int(threads)

    def _check_versions(self) -> None:
        here, remedy = _versions(), "Install the same versions on every machine."
        for worker, found in self._client.run(_versions, on_error="return").items():
            if isinstance(found, Exception):
                cause = f"the worker at {worker} lacks this version of enc2dec ({found})"
                raise Enc2DecError(cause, remedy)
            for name in here:
                if (there := found.get(name)) != here[name]:
                    cause = f"the worker at {worker} has {name} {there}"
                    raise Enc2DecError(f"{cause}, but this machine has {here[name]}", remedy)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm.core import CommClosedError

        try:
            yield
        except KilledWorker:
            cause = "one shard ended several workers in turn, as happens when memory runs out"
            raise Enc2DecError(cause, "Give each worker more memory, or one thread.") from None
        except (CancelledError, ClosedClientError, CommClosedError, OSError) as error:
            if isinstance(error, OSError) and error.errno:  # a task's own, such as a full disk
                raise
            cause = f"the scheduler at {self._address} no longer answers"
            raise Enc2DecError(cause, "Start it again, then run the command again.") from None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.versions import VersionMismatchWarning
    except ImportError:
        cause = "--scheduler needs dask.distributed, which is not installed"
        remedy = 'In a clone of enc2dec, run: pip install ".[cluster]".'
        raise Enc2DecError(cause, remedy) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we say what went wrong ourselves
    try:
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            connect: Any = Client  # which has no annotations
            return connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, AssertionError):
        remedy = "Start one with `dask scheduler`, and give the address that it prints."
        raise Enc2DecError(f"no dask scheduler answers at {address}", remedy) from None


def _versions() -> dict[str, str]:
    own = {
        "Python": "{}.{}".format(*sys.version_info),
        "enc2dec": sys.modules["enc2dec"].__version__,
    }
    return own | {name: version(name) for name in _MUST_MATCH}


def _first_missing(paths: list[str]) -> str | None:
    return next((path for path in paths if not os.access(path, os.R_OK)), None)


def _run_item(key: str, job: bytes, item: bytes) -> Any:
    return run_job(key, lambda: job, pickle.loads(item))

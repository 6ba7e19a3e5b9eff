"""What all workers share: results in order, few of them waiting, and arguments sent once."""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from enc2dec.progress import Progress, silent

T = TypeVar("T")
_held = threading.local()  # a dask worker has several threads, and a tokenizer has caches


class Workers:
    """This class runs everything in the calling process. Its subclasses use others."""

    count = 1

    def map(
        self,
        function: Callable[..., T],
        items: Iterable[Any],
        *shared: Any,
        progress: Progress = silent,
        task: str = "Reading shards",
    ) -> Iterator[T]:
        """`function(item, *shared)` for each item, in the items' order.

        It must be a module's own function, and safe to run twice, as it is when a worker is lost.
        """
        listed = list(items)
        progress(task, 0.0)
        for done, result in enumerate(self._run(function, listed, shared), 1):
            progress(task, done / len(listed))
            yield result

    def require(self, paths: Iterable[str | Path]) -> None:
        """Refuse files or folders that a worker cannot see. On one machine, all can."""

    def close(self) -> None:
        """Stop whatever still runs."""

    def _run(
        self, function: Callable[..., T], items: Sequence[Any], shared: tuple[Any, ...]
    ) -> Iterator[T]:
        return (function(item, *shared) for item in items)


INLINE = Workers()


def in_order(
    submit: Callable[[Any], Any], items: Iterable[Any], window: int, result_of: Callable[[Any], T]
) -> Iterator[T]:
    """The results of futures, of which at most `window` exist at a time."""
    waiting = iter(items)
    futures = deque(map(submit, islice(waiting, window)))
    try:
        while futures:
            result = result_of(futures[0])
            futures.popleft()
            futures.extend(map(submit, islice(waiting, 1)))
            yield result
    finally:
        for future in futures:
            future.cancel()


def pickled(job: object) -> bytes | None:
    """None if it cannot travel, as a custom tokenizer that holds a lambda or a lock cannot."""
    try:
        return pickle.dumps(job)
    except (pickle.PicklingError, TypeError, AttributeError):
        return None


def run_job(key: str, fetch: Callable[[], bytes], item: Any) -> Any:
    """In a worker. A job is a function and its shared arguments, unpickled for its first item."""
    if getattr(_held, "key", None) != key:
        _held.key = _held.job = None  # so that two large jobs are never held at once
        _held.key, _held.job = key, pickle.loads(fetch())
    function, shared = _held.job
    return function(item, *shared)

"""One function over many items: in this process, in one process a core, or on a dask cluster."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted
from enc2dec.workers.base import INLINE, Workers
from enc2dec.workers.local import LocalWorkers, count_cores

__all__ = ["INLINE", "Workers", "open_workers"]


@contextmanager
def open_workers(count: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """`count` local processes, by default one a core, or the workers of a dask scheduler.

    >>> with open_workers(1) as workers:
    ...     list(workers.map(pow, [2, 3], 2))
    [4, 9]
    """
    if not (count is None or (type(count) is int and count > 0)):
        raise Enc2DecError(f"workers cannot be {quoted(count)}", "Give a number from 1, or None.")
    if not isinstance(scheduler, str | None):
        remedy = 'Give its address, such as "tcp://head-node:8786".'
        raise Enc2DecError(f"scheduler cannot be {quoted(scheduler)}", remedy)
    workers: Workers
    if scheduler is None:
        count = count or count_cores()
        workers = INLINE if count == 1 else LocalWorkers(count)
    elif count is None:
        from enc2dec.workers.cluster import ClusterWorkers

        workers = ClusterWorkers(scheduler)
    else:
        raise Enc2DecError("both --workers and --scheduler are given", "Keep only one.")
    with closing(workers):
        yield workers

"""Taking a figure, and printing it with its verdict."""

import time
from collections.abc import Callable


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    """In CPU time unless told otherwise, since that is the steadier clock on a busy machine."""
    start = clock()
    work()
    return clock() - start


def report(line: str, met: bool) -> bool:
    print(line + "  MISSED" * (not met), flush=True)
    return bool(met)

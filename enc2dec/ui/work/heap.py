"""Keeping a long-lived process no larger than what it holds. Only glibc needs to be told."""

import ctypes
import platform
from functools import cache

M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Threads get heaps of their own, and what one of them frees is then no use to the next."""
    if glibc := _glibc():
        glibc.mallopt(M_ARENA_MAX, 1)


def give_back() -> None:
    """Free pages stay with the process for as long as anything above them is in use."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None

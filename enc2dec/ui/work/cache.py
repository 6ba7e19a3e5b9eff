"""The results that visitors share: immutable, keyed by content, and bounded in number and bytes."""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, TypeVar

import psutil  # type: ignore[import-untyped, unused-ignore]

from enc2dec.progress import Progress
from enc2dec.stages import Stages
from enc2dec.ui.serving.caps import CAPS
from enc2dec.ui.serving.hosting import is_local
from enc2dec.ui.work.footprint import SMALL_BYTES, parts

T = TypeVar("T")


class Cache(Stages):
    """Keeps what was used last, within a `share` of the bytes that all caches may have."""

    def __init__(self, recent: int, share: float) -> None:
        super().__init__(recent=recent)
        self.bytes, self._share = 0, share
        self._parts: dict[Hashable, list[Hashable]] = {}
        self._users: Counter[Hashable] = Counter()
        self._sizes: dict[Hashable, int] = {}

    def _keep(self, key: Hashable, result: Any) -> None:
        if key not in self._recent:
            every = parts([key, result])
            found: dict[Hashable, int] = {p: n for p, n in every.items() if n > SMALL_BYTES}
            found[object()] = sum(every.values()) - sum(found.values())  # all its small parts
            self._parts[key] = list(found)
            for part, size in found.items():
                if not self._users[part]:
                    self._sizes[part] = size
                    self.bytes += size
                self._users[part] += 1
        super()._keep(key, result)
        most = self._share * (_spare_bytes() if is_local() else CAPS.cache_bytes)
        while self._recent and self.bytes > most:
            self._drop(next(iter(self._recent)))

    def _drop(self, key: Hashable) -> None:
        for part in self._parts.pop(key):
            self._users[part] -= 1
            if not self._users[part]:
                self.bytes -= self._sizes.pop(part)
                del self._users[part]
        super()._drop(key)


@cache
def _spare_bytes() -> int:
    total: int = psutil.virtual_memory().total
    return total // 4


trainings = Cache(recent=64, share=0.5)
"""The pipeline's slow stages. Among the quick ones, they would soon be pushed out."""
stages = Cache(recent=320, share=0.2)
results = Cache(recent=192, share=0.2)
"""What pages work out from the stages."""
questions = Cache(recent=256, share=0.05)
"""A class meets the same few, and each is decided by its key alone."""


class Shared(Stages):
    """The stages that all visitors share."""

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        return stages.get(key, make)

    def get_slow(self, key: Hashable, task: Callable[[Progress], T], characters: int) -> T:
        return trainings.get(key, lambda: task(self._progress))

"""Remembering the result of each pipeline stage under the inputs that decide it."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock, RLock
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from enc2dec.progress import Progress, silent

T = TypeVar("T")


@dataclass
class _Turn:
    lock: RLock = field(default_factory=RLock)


class Stages:
    """Holds the most recent results, and finds any older one that is still in use somewhere.

    Results never change and keys describe content, so threads and visitors can share one of these.
    Of those who ask at the same time, one does the work and the others wait for it.
    """

    def __init__(self, progress: Progress = silent, recent: int = 16) -> None:
        self._progress, self._limit = progress, recent
        self._alive: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._turns: WeakValueDictionary[Hashable, _Turn] = WeakValueDictionary()
        self._recent: OrderedDict[Hashable, Any] = OrderedDict()
        self._lock = Lock()

    def find(self, key: Hashable) -> Any:
        with self._lock:
            return self._alive.get(key)

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            result: T | None = self._alive.get(key)
            if result is not None:
                self._keep(key, result)
                return result
            turn = self._turns.setdefault(key, _Turn())
        with turn.lock:
            if (result := self.find(key)) is None:
                result = make()
            with self._lock:
                self._alive[key] = result
                self._keep(key, result)
        return result

    def get_slow(self, key: Hashable, task: Callable[[Progress], T], characters: int) -> T:
        """A stage that reads this many characters. The app overrides it to use another process."""
        return self.get(key, lambda: task(self._progress))

    def _keep(self, key: Hashable, result: Any) -> None:
        self._recent[key] = result
        self._recent.move_to_end(key)
        if len(self._recent) > self._limit:
            self._drop(next(iter(self._recent)))

    def _drop(self, key: Hashable) -> None:
        del self._recent[key]

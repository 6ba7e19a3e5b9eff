"""Jobs that are watched as they go. All who ask for the same one share its process and its result.

They have a pool of their own, so however long they take, no tokenizer waits for a slot.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from threading import Lock
from typing import Any
from weakref import WeakSet

from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress
from enc2dec.ui.jobs import Job
from enc2dec.ui.pool import Pool

LINGER_SECONDS = 300

Work = Callable[[Progress], Any]


@dataclass
class _Entry:
    job: Job
    watchers: "WeakSet[Watcher]" = field(default_factory=WeakSet)
    """Weak, so that a visitor whose session has ended holds nothing."""


class Board:
    """At most `running` jobs at once, `waiting` more in line, and `kept` finished ones."""

    def __init__(self, running: int = 4, waiting: int = 8, kept: int = 32) -> None:
        self._pool = Pool(running, patient=True, linger=LINGER_SECONDS)
        self._room, self._kept = running + waiting, kept
        self._entries: dict[Hashable, _Entry] = {}
        self._lock = Lock()

    def finished(self, key: Hashable) -> Job | None:
        with self._lock:
            job = self._entries[key].job if key in self._entries else None
        return job if job and job.finished.is_set() and not job.failed else None

    def watch(self, watcher: "Watcher", work: Mapping[Hashable, Work]) -> dict[Hashable, Job]:
        """Watch these jobs and no others: all of them, or if there is no room, none."""
        with self._lock:
            for key, entry in list(self._entries.items()):
                if key not in work:
                    entry.watchers.discard(watcher)
                abandoned = not (entry.watchers or key in work or entry.job.finished.is_set())
                if abandoned or entry.job.failed:
                    self._entries.pop(key).job.stop()
            done = [key for key, entry in self._entries.items() if entry.job.finished.is_set()]
            if len(self._entries.keys() | work.keys()) - len(done) > self._room:
                cause = f"this server has room for {self._room} runs, and others have taken it"
                raise Enc2DecError(cause, "Try again in a minute.")
            for key, task in work.items():
                # Taken out and put back, so that the entries stay in the order of their last use.
                known = key in self._entries
                entry = self._entries.pop(key) if known else _Entry(Job(task, self._pool))
                entry.watchers.add(watcher)
                self._entries[key] = entry
            for key in [key for key in done if key not in work][: -self._kept]:
                del self._entries[key]
            return {key: self._entries[key].job for key in work}


_board = Board()


class Watcher:
    """One visitor's view of the board."""

    def __init__(self, board: Board = _board) -> None:
        self.board = board
        self.jobs: dict[Hashable, Job] = {}
        self._frozen: dict[Hashable, Any] = {}

    @property
    def busy(self) -> bool:
        return not all(job.finished.is_set() for job in self.jobs.values())

    def start(self, work: Mapping[Hashable, Work]) -> None:
        try:
            self.jobs, self._frozen = self.board.watch(self, work), {}
        except Enc2DecError:
            self.stop()
            raise

    def stop(self) -> None:
        """Keep what has been seen so far. A job ends only if nobody else is watching it."""
        if self.jobs:
            self._frozen = {key: job.latest for key, job in self.jobs.items()}
            self.jobs = self.board.watch(self, {})

    def latest(self, key: Hashable) -> Any:
        """The newest that is known of a job, or None. It raises the error of one that failed."""
        job = self.jobs.get(key) or self.board.finished(key)
        if job is None:
            return self._frozen.get(key)
        return job.result() if job.finished.is_set() else job.latest

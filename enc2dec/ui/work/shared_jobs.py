"""Jobs by key. All who ask for the same one share its process and its result.

A job goes on for as long as anyone is watching it.
"""

import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakSet

from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress
from enc2dec.ui.serving import sessions
from enc2dec.ui.serving.turns import step_aside
from enc2dec.ui.work.jobs import Job, usual_pool
from enc2dec.ui.work.pool import Pool

LINGER_SECONDS = 300
LAB_SLOTS = 4

T = TypeVar("T")
Work = Callable[[Progress], Any]


class Working(Exception):
    """The answer is being worked out in a job. Ask again later."""


@dataclass
class _Entry:
    job: Job
    watchers: "WeakSet[Watcher]" = field(default_factory=WeakSet)
    """Weak, so that a visitor whose session has ended holds nothing."""


class Board:
    """At most `running` jobs at once, `waiting` more in line, and `kept` finished ones."""

    def __init__(
        self, running: int = LAB_SLOTS, waiting: int = 28, kept: int = 32, pool: Pool | None = None
    ) -> None:
        self._pool = pool or Pool(running, patient=True, linger=LINGER_SECONDS)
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
                    self._entries.pop(key).job.abandon()
            done = [key for key, entry in self._entries.items() if entry.job.finished.is_set()]
            if len(self._entries.keys() | work.keys()) - len(done) > self._room:
                cause = f"this server has room for {self._room} runs, and others have taken it"
                raise Enc2DecError(cause, "Try again in a minute.")
            for key, task in work.items():
                # Taken out and put back, so that the entries stay in the order of their last use.
                known = self._entries.pop(key, None)
                entry = known or _Entry(Job(task, self._pool, sessions.current_id()))
                entry.watchers.add(watcher)
                self._entries[key] = entry
            unwatched = [key for key in done if not self._entries[key].watchers]
            for key in unwatched[::-1][self._kept :]:
                del self._entries[key]
            return {key: self._entries[key].job for key in work}


chores = Board(waiting=252, kept=0, pool=usual_pool)
"""Reading, tokenizers, audits and the like. Their results go on to a cache."""
_lab_pool = Pool(LAB_SLOTS, patient=True, linger=LINGER_SECONDS)
runs = Board(pool=_lab_pool)
"""The lab's runs. They have a pool of their own, so that no tokenizer waits for one to end."""
torch_chores = Board(kept=0, pool=_lab_pool)


class Watcher:
    """One visitor's view of a board."""

    def __init__(self, board: Board = runs) -> None:
        self.board = board
        self.jobs: dict[Hashable, Job] = {}
        self._frozen: dict[Hashable, Any] = {}
        self._whole: set[Hashable] = set()

    @property
    def job(self) -> Job | None:
        """For those who watch one at a time."""
        return next(iter(self.jobs.values()), None)

    @property
    def busy(self) -> bool:
        return not all(job.finished.is_set() for job in self.jobs.values())

    def turn_to(self, board: Board) -> None:
        if board is not self.board:
            self.stop()
            self.board = board

    def start(self, work: Mapping[Hashable, Work]) -> None:
        if session := sessions.current():
            session.watchers.add(self)
        try:
            self.jobs, self._frozen = self.board.watch(self, work), {}
        except Enc2DecError:
            self.stop()
            raise

    def result(self, key: Hashable, task: Callable[[Progress], T]) -> T:
        """Watch this job alone, and raise Working until it has ended."""
        if key not in self.jobs:
            self.start({key: task})
        job, session = self.jobs.get(key), sessions.current()
        wait = max(0, session.waits_until - time.monotonic()) if session else 0
        if wait and job and not job.finished.is_set():
            step_aside()
        if not (job and job.finished.wait(wait)):
            raise Working
        result: T = job.result()
        return result

    def stop(self) -> None:
        """Keep what has been seen so far. A job ends only if nobody else is watching it."""
        if self.jobs:
            self._frozen = {k: job.latest for k, job in self.jobs.items() if job.latest is not None}
            self._whole = {key for key, job in self.jobs.items() if job.finished.is_set()}
            self.jobs = self.board.watch(self, {})

    def forget_unfinished(self) -> None:
        self._frozen = {key: seen for key, seen in self._frozen.items() if key in self._whole}

    def latest(self, key: Hashable) -> Any:
        """The newest that is known of a job, or None. It raises the error of one that failed."""
        job = self.jobs.get(key) or self.board.finished(key)
        if job is None:
            return self._frozen.get(key)
        return job.result() if job.finished.is_set() else job.latest

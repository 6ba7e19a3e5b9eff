"""Long work, in a process of its own so that Stop can kill it.

A thread inside numba cannot be stopped. And `multiprocessing` would start by importing `__main__`,
which under Streamlit is whichever page ran last. So each job is a plain subprocess.
"""

import pickle
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Lock, Thread
from typing import Any

from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress
from enc2dec.ui.pool import Pool, Worker, dismiss

MAX_RUNNING = 2
_usual = Pool(MAX_RUNNING)


class Job:
    """Starts `task(progress)` as soon as a slot is free. The task must be picklable.

    If it is a generator, `latest` is what it has yielded last, and in the end that is its result.
    """

    def __init__(self, task: Callable[[Progress], Any], pool: Pool = _usual) -> None:
        self.latest: Any = None
        self.status = ("Waiting for other work to finish", 0.0)
        self.finished = Event()
        self._outcome: tuple[str, Any] | None = None
        self._process: Worker | None = None
        self._stopped, self._lock = False, Lock()
        Thread(target=self._run, args=(task, pool), daemon=True).start()

    def result(self) -> Any:
        self.finished.wait()
        if self._outcome is None:
            cause = "the work ended before it was done, most likely for lack of memory"
            raise Enc2DecError(cause, "Try again, or use a part of the corpus.")
        kind, value = self._outcome
        if kind == "error":
            raise value
        return value

    @property
    def failed(self) -> bool:
        return self.finished.is_set() and (self._outcome is None or self._outcome[0] == "error")

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            if self._process:
                self._process.kill()

    def _run(self, task: Callable[[Progress], Any], pool: Pool) -> None:
        try:
            # A worker that is killed breaks its pipes, and leaves no outcome.
            with pool.slots, suppress(OSError, EOFError, pickle.UnpicklingError):
                with self._lock:
                    if self._stopped:
                        return
                    self._process = process = pool.take()
                try:
                    self._converse(process, task)
                finally:
                    self._release(process, pool)
        finally:
            self.finished.set()

    def _converse(self, process: Worker, task: object) -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        self.status = ("Starting", 0.0)
        # All at once: while the pipe was full, a page could change a cached property under it.
        process.stdin.write(pickle.dumps(task, pickle.HIGHEST_PROTOCOL))
        process.stdin.flush()
        while (message := pickle.load(process.stdout))[0] in ("progress", "partial"):
            if message[0] == "progress":
                self.status = message[1]
            else:
                self.latest = message[1]
        self._outcome = message

    def _release(self, process: Worker, pool: Pool) -> None:
        with self._lock:
            kept = self._outcome is not None and not self._stopped and pool.keep(process)
            if kept:
                self._process = None  # a late Stop must not kill it under its next job
        if self._outcome is not None:
            self.finished.set()
        if not kept:
            dismiss(process)

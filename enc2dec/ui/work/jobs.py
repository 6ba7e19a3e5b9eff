"""Long work, in a process of its own so that Stop can kill it.

A thread inside numba cannot be stopped. And `multiprocessing` would start by importing `__main__`,
which under Streamlit is whichever page ran last. So each job is a plain subprocess.
"""

import math
import pickle
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from threading import Event, Lock, Thread
from typing import Any

from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress
from enc2dec.text import byte_size
from enc2dec.ui.serving.caps import AT_HOME, CAPS, MIB
from enc2dec.ui.serving.hosting import is_local
from enc2dec.ui.work.pool import Pool, Ticket, Worker, dismiss, resident_bytes
from enc2dec.ui.work.worker import QUIT

MAX_RUNNING = 2
SECONDS_BETWEEN_CHECKS = 0.1
GRACE_SECONDS = 3
LOADING_SECONDS = 30
"""A job that is asked to quit cannot while it imports torch, which its successor will need too."""
usual_pool = Pool(MAX_RUNNING, linger=1800, idle_bytes=350 * MIB)


class Job:
    """Starts `task(progress)` as soon as a slot is free. The task must be picklable.

    If it is a generator, `latest` is what it has yielded last, and in the end that is its result.
    A guest's job is ended when it passes the cap on time or on memory. A `trusted` one is the
    teacher's, even on a server for guests.
    """

    def __init__(
        self,
        task: Callable[[Progress], Any],
        pool: Pool = usual_pool,
        owner: Hashable = None,
        trusted: bool = False,
    ) -> None:
        self.latest: Any = None
        self.status = ("Waiting for other work to finish", 0.0)
        self.finished = Event()
        self._outcome: tuple[str, Any] | None = None
        self._process: Worker | None = None
        self._stopped = self._listening = False
        self._patient, self._abandoned = pool.patient, math.inf
        """When nobody wanted it any more."""
        self._lock, self._guest = Lock(), not (trusted or is_local())
        ticket = Ticket(partial(self._run, task, pool), self._guest, owner)
        self._withdraw: Callable[[], bool] | None = partial(pool.withdraw, ticket)
        pool.submit(ticket)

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

    def abandon(self) -> None:
        """Stop it. But a guest's gets a moment to end by itself, which saves its worker."""
        if self._guest and self._process:
            self._abandoned = time.monotonic()
        else:
            self.stop()

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            if self._process:
                self._process.kill()
            elif self._withdraw and self._withdraw():
                self.finished.set()
            self._withdraw = None

    def _run(self, task: Callable[[Progress], Any], pool: Pool) -> None:
        try:
            # A worker that is killed breaks its pipes, and leaves no outcome.
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                with self._lock:
                    self._withdraw = None  # it holds the task, which may hold a whole upload
                    if self._stopped:
                        return
                    self._process = process = pool.take(self._guest)
                if self._guest:
                    Thread(target=self._enforce_caps, args=(process,), daemon=True).start()
                try:
                    self._converse(process, task)
                finally:
                    self._release(process, pool)
        finally:
            self.finished.set()

    def _enforce_caps(self, process: Worker) -> None:
        began = time.monotonic()
        while not self.finished.wait(SECONDS_BETWEEN_CHECKS):
            age = time.monotonic() - began
            if self._abandoned < math.inf and self._is_past_saving(age):
                return self.stop()
            if age > CAPS.job_seconds:
                cap = f"{CAPS.job_seconds} seconds"
            elif resident_bytes(process) > CAPS.job_bytes:
                cap = f"{byte_size(CAPS.job_bytes)} of memory"
            else:
                continue
            cause = f"the work was stopped: it needs over the {cap} that this shared server allows"
            error = Enc2DecError(cause, f"Use a smaller corpus or model, or {AT_HOME}.")
            self._outcome = self._outcome or ("error", error)
            return self.stop()

    def _is_past_saving(self, age: float) -> bool:
        if not (self._patient and QUIT):
            return age > GRACE_SECONDS
        with self._lock:
            if self._process and self._listening:
                self._process.send_signal(QUIT)
        return age > LOADING_SECONDS and time.monotonic() - self._abandoned > GRACE_SECONDS

    def _converse(self, process: Worker, task: object) -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        self.status = ("Starting", 0.0)
        # All at once: while the pipe was full, a page could change a cached property under it.
        process.stdin.write(pickle.dumps(task, pickle.HIGHEST_PROTOCOL))
        process.stdin.flush()
        while (message := pickle.load(process.stdout))[0] in ("progress", "partial"):
            self._listening = True  # the signal would end a worker that has not yet started up
            if message[0] == "progress":
                self.status = message[1]
            else:
                self.latest = message[1]
        self._outcome = message

    def _release(self, process: Worker, pool: Pool) -> None:
        with self._lock:
            kept = self._outcome is not None and not self._stopped and pool.keep(process)
            self._process = None  # a late Stop must not kill it under its next job
        if not kept:
            dismiss(process)

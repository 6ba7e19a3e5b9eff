"""Long work, in a process of its own so that Stop can kill it.

A thread inside numba cannot be stopped. And `multiprocessing` would start by importing `__main__`,
which under Streamlit is whichever page ran last. So each job is a plain subprocess.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import BoundedSemaphore, Event, Lock, Thread
from typing import Any

from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress

MAX_RUNNING = 2


class Pool:
    """Slots for jobs of one kind. Those of a `patient` pool give way to all others on the CPU."""

    def __init__(self, size: int, patient: bool = False) -> None:
        self.slots, self.patient = BoundedSemaphore(size), patient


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
        self._process: subprocess.Popen[bytes] | None = None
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
                    self._process = process = _start_worker(pool.patient)
                with process:
                    self._converse(process, task)
        finally:
            self.finished.set()

    def _converse(self, process: "subprocess.Popen[bytes]", task: object) -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        self.status = ("Starting", 0.0)
        pickle.dump(task, process.stdin, pickle.HIGHEST_PROTOCOL)
        process.stdin.close()
        while (message := pickle.load(process.stdout))[0] in ("progress", "partial"):
            if message[0] == "progress":
                self.status = message[1]
            else:
                self.latest = message[1]
        self._outcome = message
        self.finished.set()


def _start_worker(patient: bool) -> "subprocess.Popen[bytes]":
    # It must find the same enc2dec as we did, installed or not, and nothing in the current folder.
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-P", "-m", "enc2dec.ui.worker", *["--patient"] * patient]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)

"""The processes that jobs run in, and how many there may be."""

import os
import subprocess
import sys
from contextlib import suppress
from threading import BoundedSemaphore, Lock, Timer
from typing import TypeAlias

Worker: TypeAlias = "subprocess.Popen[bytes]"


class Pool:
    """Slots for jobs of one kind. Those of a `patient` pool give way to all others on the CPU.

    A worker waits `linger` seconds for another job, which then need not import torch again.
    """

    def __init__(self, size: int, patient: bool = False, linger: float = 0) -> None:
        self.slots, self._patient, self._linger = BoundedSemaphore(size), patient, linger
        self._idle: dict[Worker, Timer] = {}
        self._lock = Lock()

    def take(self) -> Worker:
        with self._lock:
            while self._idle:
                worker, timer = self._idle.popitem()
                timer.cancel()
                if worker.poll() is None:
                    return worker
                dismiss(worker)
        # It must find the same enc2dec as we did, installed or not, and none in the current folder.
        env = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        command = [sys.executable, "-P", "-m", "enc2dec.ui.worker", *["--patient"] * self._patient]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env)

    def keep(self, worker: Worker) -> bool:
        """Offer a worker whose job is done. If this says no, dismiss it."""
        if self._linger:
            with self._lock:
                self._idle[worker] = timer = Timer(self._linger, self._expire, [worker])
                timer.daemon = True
                timer.start()
        return bool(self._linger)

    def _expire(self, worker: Worker) -> None:
        with self._lock:
            still_idle = self._idle.pop(worker, None)
        if still_idle:
            dismiss(worker)


def dismiss(worker: Worker) -> None:
    """Close its pipes, which ends it, and wait for that."""
    with suppress(OSError), worker:
        pass

"""The processes that jobs run in: how many there may be, and whose turn it is."""

import os
import subprocess
import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Lock, Thread, Timer
from typing import TypeAlias
from weakref import WeakKeyDictionary

import psutil  # type: ignore[import-untyped, unused-ignore]

from enc2dec.ui.serving.caps import CAPS

Worker: TypeAlias = "subprocess.Popen[bytes]"

NICENESS = 5
_OURS = ("ENC2DEC_", "HF_", "PYTHON")
_ONE_CORE_AND_NO_GPU = {
    **dict.fromkeys(("OMP_NUM_THREADS", "NUMBA_NUM_THREADS", "RAYON_NUM_THREADS"), "1"),
    "CUDA_VISIBLE_DEVICES": "",
}


@dataclass(frozen=True, eq=False)
class Ticket:
    run: Callable[[], None]
    guest: bool
    owner: Hashable
    """Who asked, if that is known."""


class Pool:
    """Slots for jobs of one kind. Those of a `patient` pool give way to all others on the CPU.

    A worker waits `linger` seconds for another job, which then need not import anything again,
    unless it has grown past `idle_bytes`.
    """

    def __init__(
        self, size: int, patient: bool = False, linger: float = 0, idle_bytes: int = 2**30
    ) -> None:
        self._size, self.patient = size, patient
        self._linger, self._idle_bytes = linger, idle_bytes
        self._waiting: list[Ticket] = []
        self._running: list[Ticket] = []
        self._idle: dict[Worker, Timer] = {}
        self._setups: WeakKeyDictionary[Worker, object] = WeakKeyDictionary()
        """How each was started. One from another folder would read other files."""
        self._lock = Lock()

    def submit(self, ticket: Ticket) -> None:
        """First come, first served, but a guest who has a slot is passed over for the next."""
        with self._lock:
            self._waiting.append(ticket)
            self._dispatch()

    def withdraw(self, ticket: Ticket) -> bool:
        """Returns whether it was still waiting."""
        with self._lock:
            if waiting := ticket in self._waiting:
                self._waiting.remove(ticket)
        return waiting

    def _dispatch(self) -> None:
        for ticket in list(self._waiting):
            size = min(self._size, CAPS.slots) if ticket.guest else self._size
            has = sum(other.owner == ticket.owner for other in self._running)
            greedy = ticket.guest and ticket.owner is not None and has >= CAPS.visitor_slots
            if len(self._running) < size and not greedy:
                self._waiting.remove(ticket)
                self._running.append(ticket)
                Thread(target=self._serve, args=(ticket,), daemon=True).start()

    def _serve(self, ticket: Ticket) -> None:
        try:
            ticket.run()
        finally:
            with self._lock:
                self._running.remove(ticket)
                self._dispatch()

    def take(self, guest: bool) -> Worker:
        # It must find the same enc2dec as we did, installed or not, and none in the current folder.
        env = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        env |= _ONE_CORE_AND_NO_GPU if guest else {}
        niceness = str(NICENESS * (self.patient + guest))
        command = [sys.executable, "-P", "-m", "enc2dec.ui.work.worker", niceness]
        command += ["--guest"] * guest + ["--compiled"] * (guest and not self.patient)
        setup = (command, Path.cwd(), {k: v for k, v in env.items() if k.startswith(_OURS)})
        with self._lock:
            while self._idle:
                worker, timer = self._idle.popitem()
                timer.cancel()
                if worker.poll() is None and self._setups[worker] == setup:
                    return worker
                dismiss(worker)
            worker = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env
            )
            self._setups[worker] = setup
        return worker

    def keep(self, worker: Worker) -> bool:
        """Offer a worker whose job is done. If this says no, dismiss it."""
        if not self._linger or resident_bytes(worker) > self._idle_bytes:
            return False
        with self._lock:
            self._idle[worker] = timer = Timer(self._linger, self._expire, [worker])
            timer.daemon = True
            timer.start()
        return True

    def _expire(self, worker: Worker) -> None:
        with self._lock:
            still_idle = self._idle.pop(worker, None)
        if still_idle:
            dismiss(worker)


def resident_bytes(worker: Worker) -> int:
    with suppress(psutil.Error):
        return int(psutil.Process(worker.pid).memory_info().rss)
    return 0


def dismiss(worker: Worker) -> None:
    """End it, close its pipes and wait for that."""
    with suppress(OSError), worker:
        worker.kill()

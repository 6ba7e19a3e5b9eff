"""The far end of a job: read a task from stdin, report on stdout, and go on until stdin ends."""

import os
import pickle
import signal
import sys
import time
from contextlib import suppress
from importlib import import_module
from types import GeneratorType

from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress
from enc2dec.ui.work import heap

SECONDS_BETWEEN_REPORTS = 0.1
QUIT: signal.Signals | None = getattr(signal, "SIGUSR1", None)
"""Asks a job to end at its next report, so that the worker lives on. Windows has none to spare."""


def main() -> None:
    channel, sys.stdout = sys.stdout.buffer, sys.stderr  # a stray print must not reach the channel
    reported, unwanted = 0.0, False

    def note_unwanted(*_: object) -> None:
        nonlocal unwanted
        unwanted = True

    if QUIT:
        signal.signal(QUIT, note_unwanted)
    if hasattr(os, "nice"):
        os.nice(int(sys.argv[1]))
    if "--guest" in sys.argv:
        _confine()
        _give_way()
        heap.share_one_heap()
    if "--compiled" in sys.argv:
        import_module("numba")  # once it is there, even small inputs use the compiled kernels

    def send(kind: str, value: object) -> None:
        if unwanted and kind != "error":
            raise Enc2DecError("the work was stopped", "Start it again.")
        # If the app has gone, this fails, which is what ends the worker.
        pickle.dump((kind, value), channel, pickle.HIGHEST_PROTOCOL)
        channel.flush()

    def progress(task: str, done: float) -> None:
        nonlocal reported
        if done == 0 or time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            send("progress", (task, done))

    def serve() -> None:
        """A function of its own, so that an idle worker holds nobody's text."""
        result = pickle.load(sys.stdin.buffer)(progress)
        if isinstance(result, GeneratorType):
            partials, result = result, None
            for result in partials:
                send("partial", result)
        send("result", result)

    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        unwanted = False
        try:
            serve()
        except Enc2DecError as error:
            send("error", error)
        heap.give_back()


def rehearse(progress: Progress) -> None:
    """A first job, which loads what most others will need."""
    from enc2dec.pipeline import Pipeline

    import_module("enc2dec.ui.audit.jobs")
    Pipeline().plan()
    Pipeline().replace(tokenizer={"kind": "word"}).plan()


def _give_way() -> None:
    """However nice a job is, Linux lets it end its slice before a page that has woken up runs."""
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may refuse
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def _confine() -> None:
    from enc2dec.ui.serving.caps import confine_reading

    def refuse_the_network(event: str, arguments: object) -> None:
        if event in ("socket.connect", "socket.getaddrinfo"):
            raise Enc2DecError("this shared server downloads nothing", "Upload the file.")

    confine_reading()
    sys.addaudithook(refuse_the_network)


if __name__ == "__main__":
    try:
        main()
    except (BrokenPipeError, EOFError, pickle.UnpicklingError):
        os._exit(1)  # the app has gone, and an orderly exit would try to write to it again

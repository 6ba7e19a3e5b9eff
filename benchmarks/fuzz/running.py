"""Trying the inputs of one seed in a child process, which is replaced whenever one kills it."""

import faulthandler
import multiprocessing
import os
import resource
import signal
import sys
import time
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.fuzz.target import Files, Target, files_in, write
from enc2dec.errors import Enc2DecError

CPU_SECONDS = 5.0
WAIT_SECONDS = 120
"""For one input. The second limit catches a deadlock, which takes no CPU time."""
MEMORY = 2**29
"""What one input may add to the peak. The address space may grow by four times as much."""
_TRIED, _ACCEPTED, _SECONDS = range(3)


@dataclass(frozen=True)
class Outcome:
    tried: int
    accepted: int
    seconds: float
    findings: list[Path]
    """A folder for each distinct failure, with its `input` and its `report.txt`."""


def fuzz(target: Target, seed: int, seconds: float, out: Path) -> Outcome:
    """For so much CPU time. Input n depends only on the seed, n and the target's sound inputs."""
    sound, findings = target.sound(), dict[str, Path]()
    for files in sound:  # these must pass, and they load what the children would each have to
        target.read(write(out / "input", files))
    forking = multiprocessing.get_context("fork")
    tally, report = forking.RawArray("d", 3), out / "report.txt"
    while tally[_SECONDS] < seconds:
        child = forking.Process(target=_work, args=(target, sound, seed, seconds, out, tally))
        child.start()
        child.join()
        if child.exitcode:
            tally[_SECONDS] += CPU_SECONDS * (child.exitcode == -signal.SIGPROF)
            text = report.read_text(errors="replace") + _ending(child.exitcode)
            if (place := _place(text)) not in findings:
                findings[place] = kept = out / f"{seed}-{tally[_TRIED]:.0f}"
                write(kept / "input", files_in(out / "input"))
                (kept / "report.txt").write_text(text)
    return Outcome(int(tally[_TRIED]), int(tally[_ACCEPTED]), tally[_SECONDS], [*findings.values()])


def _work(
    target: Target, sound: Sequence[Files], seed: int, seconds: float, out: Path, tally: Any
) -> None:
    """Any failure ends the process, and leaves its traceback in the report."""
    report = os.open(out / "report.txt", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.dup2(report, 2)
    _confine()
    before = tally[_SECONDS] - time.process_time()
    while tally[_SECONDS] < seconds:
        tally[_TRIED] += 1
        random = Random(f"{seed} {tally[_TRIED]:.0f}")
        os.ftruncate(report, 0)
        try:
            folder = write(out / "input", target.vary(random, random.choice(sound)))
            tally[_ACCEPTED] += _accepts(target, folder)
        except BaseException:  # a panic in Rust is not an Exception
            os.write(report, traceback.format_exc().encode(errors="replace"))
            raise SystemExit(1) from None
        finally:
            tally[_SECONDS] = before + time.process_time()


def _accepts(target: Target, folder: Path) -> bool:
    peak = _peak()
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    signal.alarm(WAIT_SECONDS)
    try:
        target.read(folder)
        return True
    except Enc2DecError as error:
        str(error).encode()  # a terminal must be able to show it
        return False
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.alarm(0)
        if _peak() - peak > MEMORY:
            raise MemoryError(f"the input took {(_peak() - peak) >> 20} MiB")


def _peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 2**10


def _confine() -> None:
    def offline(event: str, details: object) -> None:
        if event in ("socket.connect", "socket.getaddrinfo"):
            raise SystemExit("the input led to the network")

    sys.addaudithook(offline)
    faulthandler.enable(2, all_threads=False)
    for limit in (signal.SIGPROF, signal.SIGALRM):
        signal.signal(limit, signal.SIG_DFL)
        faulthandler.register(limit, 2, all_threads=False, chain=True)
    size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (size + 4 * MEMORY,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _ending(status: int) -> str:
    return f"{signal.Signals(-status).name}: {signal.strsignal(-status)}\n" if status < 0 else ""


def _place(report: str) -> str:
    """The kind of failure and our line that met it, so that each is kept once."""
    lines = report.splitlines() or [""]
    ours = [line for line in lines if line.startswith("  File") and "enc2dec/" in line] or [""]
    return lines[-1].partition(":")[0] + ours[0 if "most recent call first" in report else -1]

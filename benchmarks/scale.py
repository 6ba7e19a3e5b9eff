"""Time and peak memory of the streaming commands, each as a real process, as the corpus grows.

python -m benchmarks.scale [--pairs 1000000 10000000] [--commands inspect pack] [--keep FOLDER]
"""

import argparse
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import psutil  # type: ignore[import-untyped, unused-ignore]

from benchmarks.inputs import write_growing_pairs
from enc2dec.workers.local import count_cores

MAX_GROWTH = 1.2
"""Time may grow this much faster than the corpus: 12 times for 10 times the pairs."""
MAX_PEAK = 2e9
SAMPLE_SECONDS = 0.05
WARM_UP_PAIRS = 120_000
COMMANDS = {
    "inspect": "{src} {trg}",
    "build-vocab": "--src-path {src} --trg-path {trg}",
    "train-tokenizer": "{src} {trg} -o tokenizer.json",
    "audit": "{src} {trg}",
    "clean": "{src} {trg} -o cleaned",
    "plan": "{src} {trg} --memory 8GiB",
    "pack": "{src} {trg} -o pack",
}


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak: int
    """The largest sum of resident bytes over its processes. Shared libraries count in each."""


def measure(command: str, files: tuple[Path, Path], extra: list[str], folder: Path) -> Run:
    arguments = [word.format(src=files[0], trg=files[1]) for word in COMMANDS[command].split()]
    with TemporaryDirectory(dir=folder) as place, TemporaryFile() as errors:
        start, peak, cpu = time.perf_counter(), 0, dict[int, float]()
        process = psutil.Popen(
            [sys.executable, "-m", "enc2dec", command, *arguments, *extra],
            cwd=place,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        while process.poll() is None:
            resident = 0
            with suppress(psutil.Error):  # one may end while it is looked at
                for each in (process, *process.children(recursive=True)):
                    resident += each.memory_info().rss
                    cpu[each.pid] = sum(each.cpu_times()[:2])
            peak = max(peak, resident)
            time.sleep(SAMPLE_SECONDS)
        seconds = time.perf_counter() - start
        errors.seek(0)
        said = errors.read().decode(errors="replace")
        found_faults = command == "audit" and process.returncode == 1 and "Traceback" not in said
        if process.returncode and not found_faults:
            raise SystemExit(f"{command} ended with status {process.returncode}:\n{said[-2000:]}")
    return Run(seconds, sum(cpu.values()), peak)


def row(command: str, pairs: int, run: Run, first_pairs: int, first: Run) -> str:
    growth, allowed = run.seconds / first.seconds, MAX_GROWTH * pairs / first_pairs
    grown = f"{growth:.1f}x of {allowed:.3g}x {_verdict(growth <= allowed)}" * (run is not first)
    peak = f"{run.peak / 1e9:.2f} GB of {MAX_PEAK / 1e9:g} {_verdict(run.peak < MAX_PEAK)}"
    times = f"{run.seconds:9.1f}{run.cpu_seconds:9.1f}{pairs / run.seconds:11,.0f}"
    return f"{command:16}{pairs:12,}{times}  {grown:22}{peak}"


def _verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--commands", nargs="+", choices=list(COMMANDS), default=list(COMMANDS))
    parser.add_argument("--keep", type=Path, help="A folder in which inputs are kept and reused.")
    parser.add_argument("--workers", type=int, default=count_cores())
    parser.add_argument("--cold", action="store_true", help="Skip the run that compiles kernels.")
    options = parser.parse_args()
    sizes, extra = sorted(options.pairs), ["--workers", str(options.workers)]
    with TemporaryDirectory() as temporary:
        folder = (options.keep or Path(temporary)).absolute()
        inputs = [write_growing_pairs(folder, pairs) for pairs in sizes]
        print(f"{options.workers} workers on {count_cores()} cores")
        print(f"{'':16}{'pairs':>12}{'s':>9}{'CPU s':>9}{'pairs/s':>11}  {'growth':22}peak")
        for command in options.commands:
            if not options.cold:  # or compiling would slow the first size, and flatter the growth
                measure(command, write_growing_pairs(folder, WARM_UP_PAIRS), extra, folder)
            runs: list[Run] = []
            for pairs, files in zip(sizes, inputs, strict=True):
                runs.append(measure(command, files, extra, folder))
                print(row(command, pairs, runs[-1], sizes[0], runs[0]), flush=True)


if __name__ == "__main__":
    main()

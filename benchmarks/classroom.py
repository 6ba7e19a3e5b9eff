"""A class on one server: visitors over real websockets, each acting about every 5 seconds.

They move whatever controls they find on the pages that they receive, so many answers are for
settings that nobody has had. They all arrive in the server's first 5 seconds. They upload nothing,
and click inside no picture. With `--visitors 1 --every 0`, the table also gives the server's CPU
time by page.
"""

import argparse
import asyncio
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from urllib.request import ProxyHandler, build_opener

import numpy as np
import psutil  # type: ignore[import-untyped, unused-ignore]

from benchmarks.classroom_visitor import Action, Record, Visitor
from benchmarks.harness import ENC2DEC_APP, server_process
from enc2dec.corpus import sample_corpus

TARGET_SECONDS, TARGET_MB = 1.0, 2000
LEVEL = 5
"""MB a minute. Jobs' processes come and go, so it is the server's own memory that must be level."""


@dataclass(frozen=True)
class Sample:
    minute: float
    server_mb: float
    total_mb: float
    """Resident memory, with that of the jobs. Pages that they share count more than once."""


async def watch(server: psutil.Process, samples: list[Sample]) -> None:
    begin = time.monotonic()
    while True:
        own = total = server.memory_info().rss
        for child in server.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                total += child.memory_info().rss
        samples.append(Sample((time.monotonic() - begin) / 60, own / 1e6, total / 1e6))
        await asyncio.sleep(1)


async def hold_class(
    url: str, server: psutil.Process, visitors: int, seconds: float, every: float, seed: int = 0
) -> tuple[Record, list[Sample]]:
    record, words = Record(), " ".join([*sample_corpus().src, *sample_corpus().trg]).split()
    samples: list[Sample] = []
    watching = asyncio.create_task(watch(server, samples))
    end = asyncio.get_running_loop().time() + seconds
    people = (
        Visitor(Random(f"{seed} {number}"), words, every, record, lambda: _cpu(server))
        for number in range(visitors)
    )
    await asyncio.gather(*(person.visit(url, end) for person in people))
    watching.cancel()
    return record, samples


def _cpu(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:2]))


def print_times(record: Record, alone: bool) -> None:
    groups: defaultdict[str, list[Action]] = defaultdict(list)
    for action in sorted(record.actions, key=lambda action: action.page):
        groups[action.page].append(action)
    print(f"{'ms':12}actions    p50    p95    max{'    CPU' * alone}  the slowest")
    for page, actions in (*groups.items(), ("all", record.actions)):
        times = np.percentile([action.seconds for action in actions], (50, 95, 100)).tolist()
        times += [np.mean([action.cpu for action in actions])] * alone
        slowest = max(actions, key=lambda action: action.seconds).control
        print(f"{page:12}{len(actions):7}{''.join(f'{t * 1e3:7.0f}' for t in times)}  {slowest}")
    for page in sorted({page for page, _ in record.jobs}):
        jobs = [seconds for name, seconds in record.jobs if name == page]
        done = [seconds for seconds in jobs if seconds is not None]
        waits = f", in a median {np.median(done):.1f} s and at most {max(done):.1f}" if done else ""
        print(f"Jobs on {page}: {len(done)} of {len(jobs)} done before the visitor left{waits}")
    for title, messages in ("Refused", record.refusals), ("ERROR", record.errors):
        for message, count in messages.most_common(10):
            print(f"{title} {count:4} x {message[:130]}")


def print_memory(samples: list[Sample]) -> float:
    """Returns the slope of the server's own memory, over the second half of the run."""
    print("minute  server MB  most with jobs")
    for minute in range(int(samples[-1].minute) + 1):
        if within := [sample for sample in samples if int(sample.minute) == minute]:
            most = max(sample.total_mb for sample in within)
            print(f"{minute + 1:6}{within[-1].server_mb:11.0f}{most:16.0f}")
    late = np.array([[s.minute, s.server_mb, s.total_mb] for s in samples[len(samples) // 2 :]])
    own, total = np.polyfit(late[:, 0], late[:, 1:], 1)[0]
    print(f"Slope in the second half: {own:+.1f} MB a minute, and {total:+.1f} with jobs")
    return float(own)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="*", help="the teacher's files; default: the sample")
    parser.add_argument("--visitors", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--every", type=float, default=5, help="mean seconds between actions")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    *start, port = ENC2DEC_APP
    plain = {"STREAMLIT_LOGGER_ENABLE_RICH": "false"}  # so that a traceback comes out on stderr
    with server_process([*start, "--guests", *options.corpus, port], env=plain) as (url, pid):
        # The port is open a few seconds before the app has loaded, and a teacher waits for that.
        build_opener(ProxyHandler({})).open(f"{url}/_stcore/health", timeout=600).close()
        server = psutil.Process(pid)
        used, own = _cpu(server), time.process_time()
        arguments = options.visitors, options.seconds, options.every, options.seed
        record, samples = asyncio.run(hold_class(url, server, *arguments))
        used, own = _cpu(server) - used, time.process_time() - own
    if not (count := len(record.actions)):
        raise SystemExit(f"No action was answered: {dict(record.errors)}")

    print_times(record, alone=options.visitors == 1)
    tenths = np.array_split([action.seconds for action in record.actions], min(10, count))
    print("p95 of each tenth, s:", *(f"{np.percentile(part, 95):.2f}" for part in tenths))
    slope, peak = print_memory(samples), max(sample.total_mb for sample in samples)
    print(
        f"{count / options.seconds:.1f} actions a second. CPU each: {used / count * 1e3:.1f} ms "
        f"in the server's own process, and {own / count * 1e3:.1f} ms in this benchmark"
    )
    p95, errors = np.percentile([a.seconds for a in record.actions], 95), record.errors.total()
    targets = {
        f"95th percentile {p95:.2f} s, target under {TARGET_SECONDS:.0f}": p95 < TARGET_SECONDS,
        f"Errors {errors}, target none": not errors,
        f"Most memory {peak:.0f} MB, target under {TARGET_MB}": peak < TARGET_MB,
        f"Growth {slope:+.1f} MB a minute, target under {LEVEL}": slope < LEVEL,
    }
    for target, met in targets.items():
        print(f"{'met ' if met else 'MISS'} {target}")
    raise SystemExit(not all(targets.values()))


if __name__ == "__main__":
    main()

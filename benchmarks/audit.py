"""Our audit beside OpusFilter's rules on Multi30k en-de, and our rules on a million pairs (Linux).

Each job runs in a fresh process, from pairs in memory to a verdict on every pair. The best of our
three runs counts, and the first is shown too. OpusFilter, which takes far longer, runs once.
"""

import gzip
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.harness import ROOT
from benchmarks.inputs import million_pairs, multi30k_files

PEER = Path(sys.prefix, "peers-opusfilter")
"""OpusFilter brings many packages, so it is installed to this side folder."""
FILTERS: dict[str, dict[str, Any]] = {
    "LengthFilter": {},
    "LengthRatioFilter": {},
    "LongWordFilter": {},
    "HtmlTagFilter": {},
    "CharacterScoreFilter": {"scripts": ["Latin", "Latin"]},
    "TerminalPunctuationFilter": {},
    "NonZeroNumeralsFilter": {},
    "LongestCommonSubstringFilter": {},
    "RepetitionFilter": {},
}
"""Nine of its default filters, at their default thresholds. Its slowest, Lingua, is left out."""
MILLION_PEAK = 1500e6


def multi30k() -> list[tuple[str, str]]:
    texts = [gzip.decompress(path.read_bytes()) for path in multi30k_files()]
    src, trg = (text.decode().removesuffix("\n").split("\n") for text in texts)
    return list(zip(src, trg, strict=True))


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of processor time."""
    clock, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - clock, time.process_time() - cpu


def opusfilter() -> dict[str, Any]:
    pairs, config = multi30k(), [{name: options} for name, options in FILTERS.items()]
    pipeline = import_module("opusfilter.pipeline").FilterPipeline.from_config(config)
    kept: list[object] = []
    return {"runs": [timed(lambda: kept.extend(pipeline.filter(pairs)))], "kept": len(kept)}


def ours(pairs: list[tuple[str, str]], *, scores: bool, runs: int) -> dict[str, Any]:
    from enc2dec import Corpus
    from enc2dec.audit import audit_corpus

    def once() -> tuple[float, float]:
        corpus = Corpus.from_pairs(pairs)  # a new one, with nothing cached on it
        return timed(lambda: audit_corpus(corpus, scores=scores))

    before = _peak()
    times = [once() for _ in range(runs)]
    return {"runs": times, "pairs": len(pairs), "before": before, "peak": _peak()}


JOBS: dict[str, Callable[[], dict[str, Any]]] = {
    "opusfilter": opusfilter,
    "whole audit": lambda: ours(multi30k(), scores=True, runs=3),
    "rules alone": lambda: ours(multi30k(), scores=False, runs=3),
    "million": lambda: ours(million_pairs(), scores=False, runs=1),
}


def _peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def measure(job: str) -> Any:
    command = [sys.executable, "-m", "benchmarks.audit", job]
    env = {**os.environ, "PYTHONPATH": str(PEER) if job == "opusfilter" else ""}
    done = subprocess.run(command, cwd=ROOT, env=env, check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def main() -> None:
    if not PEER.exists():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target"]
        subprocess.run([*install, PEER, "opusfilter==3.3.1"], check=True)
    peer = measure("opusfilter")
    peer_clock, peer_cpu = peer["runs"][0]
    print(
        f"OpusFilter 3.3.1 {peer_clock:6.2f} s ({peer_cpu:.2f} CPU), keeps {peer['kept']:,} pairs"
    )
    met = True
    for job, target in (("whole audit", 10), ("rules alone", 50)):
        runs = measure(job)["runs"]
        clock, cpu = min(runs)
        ratio = peer_clock / clock
        met &= ratio >= target
        print(
            f"{job:17}{clock:6.2f} s ({cpu:.2f} CPU, first call {runs[0][0]:.2f}) "
            f"{ratio:6.1f} times ({peer_cpu / cpu:.1f} by CPU; target {target})",
            "MISSED" * (ratio < target),
            flush=True,
        )
    large = measure("million")
    met &= large["peak"] < MILLION_PEAK
    print(
        f"rules on {large['pairs']:,} pairs: {large['runs'][0][0]:.1f} s "
        f"({large['runs'][0][1]:.1f} CPU); the process grows from {large['before'] / 1e6:.0f} "
        f"to {large['peak'] / 1e6:.0f} MB (target: under {MILLION_PEAK / 1e6:.0f})"
    )
    raise SystemExit(not met)


if __name__ == "__main__":
    print(json.dumps(JOBS[sys.argv[1]]())) if sys.argv[1:] else main()

"""The command. It exits with 1 if anything was found."""

import argparse
import os
import sys
import tempfile
import warnings
from pathlib import Path

from benchmarks.fuzz import batches, corpora, documents, tokenizers
from benchmarks.fuzz.running import fuzz
from enc2dec.errors import Enc2DecWarning

TARGETS = corpora.TARGETS | tokenizers.TARGETS | batches.TARGETS | documents.TARGETS


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fuzz")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(TARGETS)}")
    parser.add_argument("--seconds", type=float, default=30, help="of CPU time, for each")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="where findings are kept")
    parser.add_argument("--again", type=Path, help="a finding's folder, to read here and now")
    asked = parser.parse_args()
    if unknown := set(asked.names) - TARGETS.keys():
        parser.error(f"there is no target {min(unknown)}: choose from {', '.join(TARGETS)}")
    # A library's threads would be missing from a forked child.
    os.environ.update(HF_HUB_OFFLINE="1", TOKENIZERS_PARALLELISM="false", OMP_NUM_THREADS="1")
    warnings.simplefilter("ignore", Enc2DecWarning)
    if asked.again:
        TARGETS[asked.again.resolve().parent.name].read(asked.again / "input")
        return 0
    out, found = asked.out or Path(tempfile.mkdtemp(prefix="enc2dec-fuzz-")), 0
    for name in asked.names or TARGETS:
        outcome = fuzz(TARGETS[name], asked.seed, asked.seconds, out / name)
        print(
            f"{name}: {outcome.tried:,} inputs in {outcome.seconds:.0f} s of CPU, "
            f"{outcome.accepted:,} accepted, {len(outcome.findings)} distinct failures",
            flush=True,
        )
        for folder in outcome.findings:
            print(f"  {folder}: {(folder / 'report.txt').read_text().splitlines()[-1][:150]}")
        found += len(outcome.findings)
    return int(found > 0)


if __name__ == "__main__":
    sys.exit(main())

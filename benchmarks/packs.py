"""What a pack costs to open and to load from, beside the same ids held in memory.

python -m benchmarks.packs [--pairs 1000000] [--folder FOLDER]. Times are CPU time.
"""

import argparse
import tracemalloc
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import report, seconds
from benchmarks.inputs import write_growing_pairs
from enc2dec import Config, open_pack, pack_corpus
from enc2dec.batching.loader import Loader
from enc2dec.config import BatchSettings
from enc2dec.ragged import Ragged

ROWS, BATCHES = 128, 2000
TO_OPEN = 0.05


def pairs_a_second(loader: Loader) -> float:
    count = min(BATCHES, len(loader) - 1)
    return count * ROWS / seconds(lambda: sum(1 for _ in islice(loader, count)))


def measure(path: Path) -> bool:
    def first_batch() -> object:
        return next(iter(open_pack(path).loader(max_tokens=4096, order="bucket")))

    pack = open_pack(path)
    first_batch()  # loads the kernels
    opening, first = seconds(lambda: open_pack(path)), seconds(first_batch)
    tracemalloc.start()
    first_batch()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    mapped, settings = pack.sequences(), BatchSettings(batch_size=ROWS)
    src, trg = (Ragged(side.ids.copy(), side.offsets.copy()) for side in (pack.src, pack.trg))
    held = replace(mapped, src_tokens=src, trg_tokens=trg)
    size = sum(file.stat().st_size for file in path.iterdir())
    print(f"{len(pack):,} pairs, {size / len(pack):.0f} bytes each on disk")
    met = report(f"  {'open_pack':23}{opening:9.3f} s; target {TO_OPEN} s", opening <= TO_OPEN)
    print(
        f"  to a bucketed batch    {first:9.3f} s, at a peak of {peak / len(pack):.0f} bytes a pair"
    )
    for name, sequences in {"mapped": mapped, "in memory": held}.items():
        speed = pairs_a_second(Loader(sequences, settings))
        print(f"  batches, {name:13} {speed:9,.0f} pairs/s")
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=1_000_000)
    parser.add_argument("--folder", type=Path, help="keeps the text and the pack for another run")
    options = parser.parse_args()
    with TemporaryDirectory() as temporary:
        folder = options.folder or Path(temporary)
        paths = write_growing_pairs(folder, options.pairs)
        config = Config(corpus={"paths": paths}, tokenizer={"vocab_size": 32_000})
        pack = pack_corpus(config, paths[0].with_suffix(".pack"), workers=None)
        raise SystemExit(not measure(pack.path))


if __name__ == "__main__":
    main()

"""The block loader beside nanoGPT's get_batch, and what the tiny language model learns.

python -m benchmarks.blocks. It reads CPU time, the steadier clock on a busy machine.
"""

import time
from itertools import islice
from statistics import median

import numpy as np
import torch

from benchmarks.figures import report, seconds
from benchmarks.harness import DATA
from enc2dec import Config, Pipeline
from enc2dec.batching.blocks import Blocks
from enc2dec.lab.language_model import train_language_model

TEXT, ROUNDS = DATA / "multi30k/train.en.gz", 7


def throughput(blocks: Blocks) -> bool:
    loader, ids = blocks.loader(), blocks.train.ids.astype(np.uint16)
    size, rows = blocks.settings.block_size, blocks.settings.batch_size

    def get_batch() -> list[torch.Tensor]:
        """nanoGPT's method, on ids in memory: a slice for each row of x and of y, stacked."""
        starts = torch.randint(len(ids) - size, (rows,))
        return [
            torch.stack([torch.from_numpy(ids[i : i + size].astype(np.int64)) for i in at])
            for at in (starts, starts + 1)
        ]

    passes = (lambda: list(loader), lambda: [get_batch() for _ in range(len(loader))])
    rounds = [[seconds(one) for one in passes] for _ in range(ROUNDS)]
    ours, theirs = (len(loader) / median(times) for times in zip(*rounds, strict=True))
    print(f"Batches of {rows} by {size} a second: enc2dec {ours:,.0f}, get_batch {theirs:,.0f}")
    return report(f"  {ours / theirs:.1f} times as fast (target 1)", ours >= theirs)


def learning(kind: str) -> bool:
    config = Config(tokenizer={"kind": kind}, blocks={"block_size": 32, "batch_size": 16})
    blocks, start = Pipeline(config).blocks(TEXT), time.process_time()
    model = train_language_model(blocks)
    took, loss = time.process_time() - start, model.test_losses[-1][1]
    # To beat: knowing how common each token is and nothing else, on the same test windows.
    counts = np.bincount(blocks.train.ids, minlength=len(blocks.tok)) + 1
    targets = torch.cat([y for _, y in islice(blocks.loader("test"), 8)]).numpy()
    unigram = float(-np.log(counts / counts.sum())[targets].mean())
    line = f"{kind:5}{len(model.losses):4} steps in {took:.1f} s: test loss {loss:.2f}"
    return report(f"{line} (target: below the unigram's {unigram:.2f})", loss < unigram)


if __name__ == "__main__":
    characters = Pipeline(Config(tokenizer={"kind": "char"})).blocks(TEXT)
    raise SystemExit(not all([throughput(characters), *map(learning, ("char", "bpe", "word"))]))

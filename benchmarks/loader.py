"""The loader beside two peers, a bucketed epoch's padding, and re-planning a million pairs.

python -m benchmarks.loader [--cpu-time]. CPU time is the steadier clock on a busy machine.
"""

import sys
import time
from collections.abc import Iterable
from functools import partial
from statistics import median
from typing import Any

import torch
from tokenizers import Tokenizer, models
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader
from transformers import DataCollatorForSeq2Seq, PreTrainedTokenizerFast

from benchmarks.figures import report, seconds
from benchmarks.harness import DATA
from benchmarks.inputs import million_pairs, multi30k_files
from enc2dec import Config, Corpus, Pipeline, load_tokenizer, make_loader, read_corpus

clock = time.process_time if "--cpu-time" in sys.argv else time.perf_counter
ROWS, ROUNDS = 128, 7
REPLANS: list[dict[str, Any]] = [
    {"src_max": 30, "trg_max": 30},
    {"src_max": 24, "trg_max": 24, "overflow": "drop"},
    {"max_tokens": 4096},
    {"max_tokens": 256},
    {"max_memory": "8GiB"},
    {"max_memory": "2GiB", "trg_max": 40, "pad_to_multiple_of": 8},
]


def one_pass(loader: Iterable[object]) -> None:
    for _ in loader:
        pass


def pad_three(items: list[tuple[torch.Tensor, ...]]) -> list[torch.Tensor]:
    """What a tutorial's collate_fn does: the same three tensors and two lengths as ours."""
    columns = list(zip(*items, strict=True))
    lengths = [torch.tensor([len(row) for row in column]) for column in columns[:2]]
    return [*(pad_sequence(list(column), batch_first=True) for column in columns), *lengths]


def throughput() -> bool:
    """Whole shuffled passes over ids made beforehand. Ours includes planning each epoch."""
    folder = DATA / "enc2dec_original"
    corpus = read_corpus(folder / "src_train.txt", folder / "trg_train.txt")
    src_tok, trg_tok = (load_tokenizer(folder / f"{side}_word2id.json") for side in ("src", "trg"))
    pairs = [(src_tok.encode(pair.src), trg_tok.encode(pair.trg)) for pair in corpus]
    tensors: Any = [tuple(map(torch.tensor, (src, [1, *trg], [*trg, 2]))) for src, trg in pairs]
    features: Any = [{"input_ids": src, "labels": [*trg, 2]} for src, trg in pairs]
    backend = Tokenizer(models.WordLevel(dict(src_tok.vocab), "<unk>"))
    padder = PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="<pad>")  # type: ignore[no-untyped-call]
    collator = DataCollatorForSeq2Seq(padder)
    loaders = {
        "enc2dec": make_loader(corpus, src_tok, trg_tok, ROWS),
        "pad_sequence": DataLoader(tensors, ROWS, shuffle=True, collate_fn=pad_three),
        "DataCollatorForSeq2Seq": DataLoader(features, ROWS, shuffle=True, collate_fn=collator),
    }
    first = next(iter(make_loader(corpus, src_tok, trg_tok, ROWS, order="file")))
    assert all(
        map(torch.equal, (first.src, first.trg_in, first.trg_out), pad_three(tensors[:ROWS]))
    )
    assert torch.equal(first.for_transformers()["labels"], collator(features[:ROWS])["labels"])

    # They take turns, so that a slow spell of the machine falls on all of them.
    passes = [partial(one_pass, loader) for loader in loaders.values()]
    rounds = [[seconds(one, clock) for one in passes] for _ in range(ROUNDS)]
    ours, *peers = (median(times) for times in zip(*rounds, strict=True))
    print(f"Batches of {ROWS} from enc2dec_original, the median of {ROUNDS} passes")
    print(f"  {'enc2dec':24}{len(corpus) / ours:12,.0f} pairs/s")
    met = True
    for name, theirs, target in zip(list(loaders)[1:], peers, (8, 15), strict=True):
        line = f"  {name:24}{len(corpus) / theirs:12,.0f} pairs/s  we are {theirs / ours:.1f} times"
        met &= report(f"{line} as fast (target {target})", theirs / ours >= target)
    return met


def padding() -> bool:
    corpus = read_corpus(*multi30k_files())
    batching = {"max_tokens": 4096, "order": "bucket"}
    pipe = Pipeline(Config(tokenizer={"vocab_size": 8000}, batching=batching), corpus=corpus)
    print("\nMulti30k en-de, 8k BPE, 4,096 tokens, bucketed (target: under 3% in at most 125)")
    met = True
    for shared in (False, True):
        plan = pipe.replace(tokenizer={"shared": shared}).plan()
        line = f"  {'one shared vocabulary' if shared else 'a vocabulary a side':24}"
        line += f"{plan.padding_share:.2%} padding in {len(plan)} batches"
        met &= report(line, plan.padding_share < 0.03 and len(plan) <= 125)
    return met


def replanning() -> bool:
    """Each setting is new to the pipeline and is timed once, so nothing comes from a cache."""
    corpus = Corpus.from_pairs(million_pairs())
    pipe = Pipeline(Config(tokenizer={"vocab_size": 32000}), corpus=corpus)
    pipe.memory()

    def replan(settings: dict[str, Any]) -> object:
        return pipe.replace(batching=settings).memory().peak_bytes

    orders = ("file", "shuffle", "sorted", "bucket")
    print(f"\nRe-planning {len(corpus):,} pairs, with each batch's memory (target: 0.5 s)")
    print("  " + "".join(f"{order:>9}" for order in orders))
    met = True
    for settings in REPLANS:
        times = [seconds(partial(replan, {**settings, "order": order}), clock) for order in orders]
        named = ", ".join(f"{name}={value}" for name, value in settings.items())
        met &= report(f"  {''.join(f'{t:7.2f} s' for t in times)}  {named}", max(times) <= 0.5)
    return met


if __name__ == "__main__":
    raise SystemExit(not all([throughput(), padding(), replanning()]))

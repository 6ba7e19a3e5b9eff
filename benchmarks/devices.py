"""The CPU path beside the tensor code on a GPU, and the CUDA memory prediction.

Each job runs twice, and the better time counts. Times include copying to the device and back.
It fails if any result differs, or if a prediction misses its target. With no GPU, the tensor code
runs on CPU tensors, which checks its results but not its speed. It needs no part of the app.
"""

import argparse
import os
import time
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.memory_accuracy import check_accuracy
from enc2dec import Corpus, Enc2DecError, make_loader, read_corpus
from enc2dec.batching.collate import FIELDS
from enc2dec.config import TokenizerSettings
from enc2dec.devices import find_device
from enc2dec.progress import silent
from enc2dec.ragged import Ragged
from enc2dec.tokenization.backends import backend_for, forced_tensors
from enc2dec.tokenization.bpe.trace import Trace
from enc2dec.tokenization.table import WordTable
from enc2dec.tokenization.training import Run

# Not from harness.py, which needs Playwright.
DATA = Path(os.environ.get("ENC2DEC_DATA", Path(__file__).resolve().parents[2] / "shared/data"))
ROWS = 128
Job = Callable[[], Any]


def generated(pairs: int) -> Corpus:
    """Made-up words in two scripts, as unevenly frequent as real ones."""
    rng, sides = np.random.default_rng(0), []
    for consonants, vowels in (("bdfgklmnprst", "aeiou"), ("бвгдклмнпрст", "аеиоуя")):
        syllables = [c + v for c in ["", *consonants] for v in vowels] + [*consonants]
        spellings = rng.choice(syllables, (pairs, 5)).tolist()
        words = np.array(["".join(s[: 1 + at % 5]) for at, s in enumerate(spellings)], object)
        lengths = rng.integers(3, 30, pairs)
        drawn = words[(rng.zipf(1.2, lengths.sum()) - 1) % pairs]
        sides.append([" ".join(line) + "." for line in np.split(drawn, lengths.cumsum()[:-1])])
    return Corpus.from_pairs(list(zip(*sides, strict=True)))


def timed(job: Job, device: torch.device | None) -> tuple[float, Any]:
    """The better of two times, and the result. No device means the CPU path."""
    seconds = []
    for _ in range(2):
        start = time.perf_counter()
        with forced_tensors(device) if device else nullcontext():
            result = job()
        if device and device.type != "cpu":
            torch.accelerator.synchronize(device)
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def arrays(result: Any) -> Iterable[Any]:
    """Every array in a job's result, on the host."""
    match result:
        case Ragged():
            return [result.ids, result.offsets]
        case WordTable():
            return [*arrays(result.points), result.counts, *arrays(result.lines)]
        case Trace():
            steps = [result.pairs, result.counts, result.replacements, result.rivals]
            return [*steps, result.swallowed_at]
    return (getattr(batch, name).cpu() for batch in result for name in FIELDS)


def identical(one: Any, other: Any) -> bool:
    ours, theirs = list(arrays(one)), list(arrays(other))
    return len(ours) == len(theirs) and all(map(np.array_equal, ours, theirs))


def compare(name: str, corpus: Corpus, vocab_size: int, device: torch.device) -> bool:
    texts, settings = [*corpus.src, *corpus.trg], TokenizerSettings(vocab_size=vocab_size)
    label = "CPU tensors" if device.type == "cpu" else str(device)
    print(f"\n{name}: {len(corpus):,} pairs, {sum(map(len, texts)):,} characters")
    print(f"  {'':34}{'CPU path':>10}{label:>13}{'speed-up':>10}")
    same = []

    def row(title: str, job: Job, on_device: Job | None = None) -> Any:
        (usual, expected), (there, result) = timed(job, None), timed(on_device or job, device)
        same.append(identical(expected, result))
        verdict = "identical" if same[-1] else "DIFFERENT"
        print(f"  {title:34}{usual:8.3f} s{there:11.3f} s{usual / there:10.2f}  {verdict}")
        return expected

    rules = settings.rules
    table = row("count words", lambda: backend_for("cpu").scan_words(texts, rules, silent))
    trace = row(
        f"train up to {vocab_size:,} merges",
        lambda: backend_for("cpu").train_bpe(table, vocab_size, rules, silent),
    )
    tok = Run(table, trace).tokenizer(settings)
    row("encode", lambda: tok.encode_all(texts))

    def epoch(**options: Any) -> Job:
        loader = make_loader(corpus, tok, tok, batch_size=ROWS, **options)

        def walk() -> list[Any]:
            loader.set_epoch(0)
            return list(loader)

        return walk

    on_cpu, there = epoch(), partial(epoch, device=device)
    row(f"collate an epoch, {ROWS} rows a batch", on_cpu, there(resident=True))
    if device.type != "cpu":
        row("the same, sent from the CPU", on_cpu, there(resident=False))
    return all(same)


def check_prediction(device: torch.device) -> bool:
    if device.type == "cuda":
        return check_accuracy(str(device))
    print("\nThe CUDA memory prediction was not checked: that takes a CUDA device.")
    return True


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="*", help="one or two files, in place of the usual texts")
    parser.add_argument("--device", default="auto", help="default: the GPU, if there is one")
    parser.add_argument("--pairs", type=int, help="to generate; default 500,000, or 10,000 on CPU")
    parser.add_argument("--vocab-size", type=int, help="default 8,000, or 1,500 on CPU")
    given = parser.parse_args(arguments)

    device = find_device(given.device)
    gpu = device.type != "cpu"
    print(f"torch {torch.__version__}, {os.cpu_count()} cores")
    if device.type == "cuda":
        print(torch.cuda.get_device_name(device))
    if not gpu:
        print("No GPU: the tensor code runs on CPU tensors. Its times say nothing of a GPU's.")

    corpora = {"your corpus": read_corpus(*given.corpus)} if given.corpus else {}
    if not corpora:
        corpora["generated text"] = generated(given.pairs or (500_000 if gpu else 10_000))
        files = [DATA / f"multi30k/train.{language}.gz" for language in ("en", "de")]
        if all(map(Path.is_file, files)):
            corpora["Multi30k en-de"] = read_corpus(*files)
    size = given.vocab_size or (8000 if gpu else 1500)
    passed = [compare(name, corpus, size, device) for name, corpus in corpora.items()]
    passed.append(check_prediction(device))
    raise SystemExit(not all(passed))


if __name__ == "__main__":
    try:
        main()
    except Enc2DecError as error:
        raise SystemExit(f"Error: {error}") from None

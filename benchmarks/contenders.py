"""One job of the BPE benchmark, in a process of its own: contenders JOB STYLE TEXT FOLDER."""

import json
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

SIZE = 32_000
ROUNDS = 3
SPECIALS = ["<pad>", "<start>", "<end>", "<unk>"]
Job = Callable[[], Any]


def read(text: Path) -> list[str]:
    with text.open(encoding="utf-8", newline="\n") as stream:
        return [line[:-1] for line in stream]


def train_ours(style: str, text: Path, folder: Path) -> Job:
    from enc2dec import train_tokenizer

    lines = read(text)
    return lambda: train_tokenizer(lines, style=style, vocab_size=SIZE).merges  # type: ignore[attr-defined]


def train_tokenizers(style: str, text: Path, folder: Path) -> Job:
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    lines = read(text)

    def job() -> Any:
        tok, gpt2 = Tokenizer(models.BPE()), pre_tokenizers.ByteLevel(add_prefix_space=False)
        tok.pre_tokenizer = gpt2 if style == "gpt2" else pre_tokenizers.Metaspace()
        options: Any = {"vocab_size": SIZE, "special_tokens": SPECIALS, "show_progress": False}
        options["initial_alphabet"] = gpt2.alphabet() if style == "gpt2" else []
        tok.train_from_iterator(lines, trainers.BpeTrainer(**options))
        return json.loads(tok.to_str())["model"]["merges"]

    return job


def train_gigabpe(style: str, text: Path, folder: Path) -> Job:
    import gigabpe

    splitting = "bytelevel" if style == "gpt2" else "whitespace"
    return lambda: gigabpe.train_bpe([str(text)], vocab_size=SIZE, pretokenizer=splitting)[1]


def encode_ours(style: str, text: Path, folder: Path) -> Job:
    from enc2dec import load_tokenizer

    tok, lines = load_tokenizer(folder / f"{style}.json"), read(text)
    return lambda: tok.encode_all(lines)


def encode_tokenizers(style: str, text: Path, folder: Path) -> Job:
    import tokenizers

    assert tokenizers.__version__.startswith("1.")
    library: Any = tokenizers.Tokenizer.from_file(str(folder / f"{style}.hf.json"))
    tok, lines = library.compile(), read(text)
    return lambda: tok.encode_batch(lines)


def resize_ours(style: str, text: Path, folder: Path) -> Job:
    from enc2dec.config import TokenizerSettings
    from enc2dec.tokenization.training import learn

    settings = TokenizerSettings().replace(style=style, vocab_size=SIZE)
    run = learn(read(text), settings)
    return lambda: run.line_lengths(run.tokenizer(settings.replace(vocab_size=SIZE // 2)))


def fingerprint(result: Any) -> Any:
    """Something small that two equal results share, taken outside the timing."""
    if hasattr(result, "lengths"):
        return [len(result), len(result.ids), int(result.ids.sum())]
    if hasattr(result[0], "ids"):
        return [
            len(result),
            *map(sum, zip(*((len(r.ids), sum(r.ids)) for r in result), strict=True)),
        ]
    return result if isinstance(result, list) else None


def main(name: str, style: str, text: str, folder: str) -> None:
    job, seconds, peaks = globals()[name](style, Path(text), Path(folder)), [], []
    for _ in range(1 if name == "train_tokenizers" else ROUNDS):
        result, start = None, time.perf_counter()
        result = job()
        seconds.append(time.perf_counter() - start)
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024)
    report = {"first": seconds[0], "best": min(seconds), "peak": peaks[0]}
    print(json.dumps({**report, "result": fingerprint(result)}))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Our BPE beside tokenizers 0.23, tokenizers 1.0 and gigabpe, on the same cores and texts (Linux).

Each job runs three times in a fresh process, from text to result, and its best time counts. Only
tokenizers' trainer, by far the slowest, runs once. Text is a list of lines in memory, except for
gigabpe, which reads only files and gets a cached one.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.contenders import SIZE, read
from benchmarks.harness import ROOT
from benchmarks.inputs import INPUTS

PEERS = Path(sys.prefix, "peers")
"""tokenizers 1.0 cannot live beside 0.23, so it and gigabpe are installed to this side folder."""
STYLES = ("metaspace", "gpt2")


def measure(job: str, style: str, text: Path, peers: bool = False) -> Any:
    command = [
        sys.executable,
        "-m",
        "benchmarks.contenders",
        job,
        style,
        str(text),
        str(text.parent),
    ]
    env = {**os.environ, "PYTHONPATH": str(PEERS) if peers else ""}
    done = subprocess.run(command, cwd=ROOT, env=env, check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def prepare(style: str, text: str) -> None:
    """Save the tokenizer for both encoders. Using it once also fills the cache of compiled code."""
    from enc2dec import export_tokenizer, train_tokenizer

    lines, folder = read(Path(text)), Path(text).parent
    tok = train_tokenizer(lines, style=style, vocab_size=SIZE)
    tok.encode_all(lines)
    tok.save(folder / f"{style}.json")
    export_tokenizer(tok, folder / f"{style}.hf.json")


def compare(name: str, style: str, text: Path) -> bool:
    # A child's peak memory starts from its parent's, so this process must stay small.
    subprocess.run([sys.executable, "-m", "benchmarks.bpe", style, text], cwd=ROOT, check=True)
    train, old = measure("train_ours", style, text), measure("train_tokenizers", style, text)
    giga = measure("train_gigabpe", style, text, peers=True)
    encode, new = (
        measure("encode_ours", style, text),
        measure("encode_tokenizers", style, text, True),
    )
    resize = measure("resize_ours", style, text)
    assert train["result"] == old["result"], "the merges differ"
    assert encode["result"] == new["result"], "the ids differ"

    met = train["peak"] < 600e6
    print(f"\n{name}, {style}: training peaks at {train['peak'] / 1e6:.0f} MB (target: under 600)")
    for job, ours, peer, theirs, target in (
        ("train", train, "tokenizers 0.23", old, 4),
        ("train", train, "gigabpe", giga, 1),
        ("encode", encode, "tokenizers 1.0", new, 2 if name == "million-pairs" else 1),
        ("resize", resize, "tokenizers 1.0", new, 20),
    ):
        ratio = theirs["best"] / ours["best"]
        met &= ratio >= target
        print(
            f"  {job:7}{ours['best']:7.3f} s (first call {ours['first']:.2f})  {peer:16}"
            f"{theirs['best']:6.2f} s {ratio:5.1f} times (target {target})",
            "MISSED" * (ratio < target),
            flush=True,
        )
    return bool(met)


def main() -> None:
    if not PEERS.exists():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target"]
        subprocess.run([*install, PEERS, "tokenizers==1.0.0", "gigabpe==0.1.0"], check=True)
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for name, build in INPUTS.items():
            text = Path(folder, "text")
            with text.open("w", encoding="utf-8", newline="\n") as stream:
                stream.writelines(f"{line}\n" for line in build())
            results += [compare(name, style, text) for style in STYLES]
    raise SystemExit(not all(results))


if __name__ == "__main__":
    prepare(*sys.argv[1:]) if sys.argv[1:] else main()

"""The two large inputs, built from the public corpora with their white space collapsed."""

import gzip
import zipfile
from pathlib import Path

from benchmarks.harness import DATA


def _lines(path: Path) -> list[str]:
    data = path.read_bytes()
    text = (gzip.decompress(data) if path.suffix == ".gz" else data).decode()
    return [" ".join(line.split()) for line in text.removesuffix("\n").split("\n")]


def many_words() -> list[str]:
    """News and Wikipedia in some sixty languages, with about 800,000 distinct words."""
    patterns = ("bulk/*/*", "ntrex/*", "multi30k/train.*")
    return [line for glob in patterns for path in sorted(DATA.glob(glob)) for line in _lines(path)]


def million_pairs() -> list[str]:
    """Both sides of Tatoeba and Multi30k en-fr, six times over."""
    rows = zipfile.ZipFile(DATA / "tatoeba/fra-eng.zip").read("fra.txt").decode().split("\n")
    cells = [" ".join(cell.split()) for row in rows if row for cell in row.split("\t")]
    return (
        cells + _lines(DATA / "multi30k/train.en.gz") + _lines(DATA / "multi30k/train.fr.gz")
    ) * 6


INPUTS = {"many-words": many_words, "million-pairs": million_pairs}

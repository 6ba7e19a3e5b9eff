"""The large inputs, built from the public corpora with their white space collapsed."""

import gzip
import zipfile
from pathlib import Path

import numpy as np

from benchmarks.harness import DATA

ZIPF = 1.2
"""Distinct names grow as the number of pairs to the power 1 / ZIPF."""
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def _lines(path: Path) -> list[str]:
    data = path.read_bytes()
    text = (gzip.decompress(data) if path.suffix == ".gz" else data).decode()
    return [" ".join(line.split()) for line in text.removesuffix("\n").split("\n")]


def many_words() -> list[str]:
    """News and Wikipedia in some sixty languages, with about 800,000 distinct words."""
    patterns = ("bulk/*/*", "ntrex/*", "multi30k/train.*")
    return [line for glob in patterns for path in sorted(DATA.glob(glob)) for line in _lines(path)]


def english_french() -> list[tuple[str, str]]:
    """Tatoeba, then Multi30k's training set."""
    rows = zipfile.ZipFile(DATA / "tatoeba/fra-eng.zip").read("fra.txt").decode().split("\n")
    cells = [[" ".join(cell.split()) for cell in row.split("\t")] for row in rows if row]
    sides = map(_lines, multi30k_files("fr"))
    return [(row[0], row[1]) for row in cells] + list(zip(*sides, strict=True))


def million_pairs() -> list[tuple[str, str]]:
    """Each repeat has strings of its own, as a real file of that size would give."""
    return [pair for _ in range(6) for pair in english_french()]


def million_pairs_as_lines() -> list[str]:
    return [side for pair in english_french() for side in pair] * 6


def multi30k_files(trg: str = "de") -> tuple[Path, Path]:
    return DATA / "multi30k/train.en.gz", DATA / f"multi30k/train.{trg}.gz"


def write_growing_pairs(folder: Path, pairs: int, seed: int = 0) -> tuple[Path, Path]:
    """million-pairs at any length, as two aligned files. Files that are there already are kept.

    Each pair gains two made-up names, the same on both sides and in the same part of the sentence.
    They follow Zipf's law without end, so lines differ and new words never stop coming.
    """
    paths = folder / f"growing-{pairs}-{seed}.en", folder / f"growing-{pairs}-{seed}.fr"
    if all(path.exists() for path in paths):
        return paths
    folder.mkdir(parents=True, exist_ok=True)
    base, random = english_french(), np.random.default_rng(seed)
    base = [base[row] for row in random.permutation(len(base)).tolist()]
    drafts = [path.with_name(f"{path.name}.part") for path in paths]
    with drafts[0].open("w", encoding="utf-8") as en, drafts[1].open("w", encoding="utf-8") as fr:
        for start in range(0, pairs, len(base)):
            ranks = random.zipf(ZIPF, (len(base), 2))[: pairs - start].tolist()
            for pair, (one, two), place in zip(base, ranks, random.random(len(base)), strict=False):
                names = f"{_name(one)} {_name(two)}"
                for file, text in zip((en, fr), pair, strict=True):
                    words = text.split(" ")
                    words.insert(int(place * len(words)), names)
                    file.write(" ".join(words) + "\n")
    for draft, path in zip(drafts, paths, strict=True):
        draft.replace(path)
    return paths


def _name(rank: int) -> str:
    """A word of its own for each number: its digits, as syllables."""
    name, rank = "", rank + len(_SYLLABLES)
    while rank:
        rank, digit = divmod(rank, len(_SYLLABLES))
        name += _SYLLABLES[digit]
    return name.capitalize()


INPUTS = {"many-words": many_words, "million-pairs": million_pairs_as_lines}

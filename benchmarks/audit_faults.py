"""Public corpora, and seeded faults to put in them. The tests use these too."""

import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from random import Random

import numpy as np
from numpy.typing import NDArray

from benchmarks.harness import DATA
from enc2dec import Corpus
from enc2dec.audit.records import Slip
from enc2dec.corpus import read_lines

Lines = Sequence[str]
Truth = tuple[int, int, int]
"""A slip's first and last source row, and its offset."""


def lines(pattern: str) -> Lines:
    (path,) = DATA.glob(pattern)
    return read_lines(path).lines


def ntrex(language: str) -> Lines:
    return lines(f"**/newstest2019-*.{language}.txt*")


def multi30k(language: str) -> Lines:
    return lines(f"multi30k/train.{language}.gz")


def tatoeba() -> list[list[str]]:
    """English and French in the file's order: by length, with each source's variants together."""
    text = zipfile.ZipFile(DATA / "tatoeba/fra-eng.zip").read("fra.txt").decode()
    return [row.split("\t")[:2] for row in text.split("\n") if row]


def paracrawl(name: str) -> tuple[Corpus, NDArray[np.str_]]:
    """The pairs, and the label that ParaCrawl's evaluators gave each."""
    rows = [line.split("\t") for line in lines(f"noisy/paracrawl/{name}.tsv")]
    labels = np.array([row[7 if name.startswith("v3") else 5] for row in rows])
    return Corpus.from_pairs(row[2:4] for row in rows), labels


def paired(src: Lines, trg: Lines) -> Corpus:
    return Corpus.from_pairs(zip(src, trg, strict=True))


def with_slips(
    src: Lines, trg: Lines, count: int, seed: int, far: bool
) -> tuple[Corpus, list[Truth]]:
    """One slip of 20 to 200 lines in each of `count` parts: one side loses lines, then the other.

    Offsets are up to 5 either way, or if `far`, from 6 to 100.
    """
    random, part = Random(seed), len(src) // count
    sides: tuple[list[str], list[str]] = [], []
    truths = []
    for start in range(0, count * part, part):
        gap = random.randint(6, 100) if far else random.choice([1, 1, 1, 2, 3, 4, 5])
        length = random.choice([20, 20, 30, 50, 100, 200])
        first = random.randint(10, part - length - 2 * gap - 10)
        ahead, row = random.random() < 0.5, len(sides[0]) + first
        here = list(src[start : start + part]), list(trg[start : start + part])
        del here[not ahead][first : first + gap]
        del here[ahead][first + gap + length : first + 2 * gap + length]
        truths.append(
            (row, row + length - 1, gap) if ahead else (row + gap, row + gap + length - 1, -gap)
        )
        sides[0].extend(here[0])
        sides[1].extend(here[1])
    return paired(*sides), truths


def uneven(src: Lines, trg: Lines) -> Corpus:
    """As `read_corpus(..., uneven=True)` gives two files of unequal length."""
    corpus = Corpus.from_pairs(zip_longest(src, trg, fillvalue=""))
    return replace(corpus, line_counts=(len(src), len(trg)))


def with_lost_lines(src: Lines, trg: Lines, seed: int) -> tuple[Corpus, list[Truth]]:
    """One file loses 1 to 500 lines at one place, so that the slip runs to the end."""
    random = Random(seed)
    gap = random.choice([1, 1, 2, 7, 40, 500])
    first = random.choice([0, 10, random.randint(0, len(src) - gap - 20)])
    if random.random() < 0.5:
        return uneven([*src[:first], *src[first + gap :]], trg), [(first, len(src) - gap - 1, gap)]
    return uneven(src, [*trg[:first], *trg[first + gap :]]), [(first + gap, len(src) - 1, -gap)]


def matches(slip: Slip, truth: Truth, within: int = 5) -> bool:
    error = max(abs(slip.first_row - truth[0]), abs(slip.last_row - truth[1]))
    return slip.offset == truth[2] and error <= within


def replaced(side: Lines, others: Lines, rows: Iterable[int]) -> list[str]:
    """The side, with these rows taken from `others`."""
    changed = list(side)
    for row in rows:
        changed[row] = others[row]
    return changed


def some_rows(count: int, share: float, seed: int = 0) -> list[int]:
    return Random(seed).sample(range(count), round(count * share))


def with_swapped_targets(src: Lines, trg: Lines, rows: Sequence[int]) -> Corpus:
    """Each of these rows gets the target of the one before it in the list."""
    changed = list(trg)
    for place, row in enumerate(rows):
        changed[row] = trg[rows[place - 1]]
    return paired(src, changed)


def auc(good: NDArray[np.float64], bad: NDArray[np.float64]) -> float:
    """How often a good pair scores above a bad one, with ties as half."""
    return float(np.mean([np.mean(good > score) + np.mean(good == score) / 2 for score in bad]))

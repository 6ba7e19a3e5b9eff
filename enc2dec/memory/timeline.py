"""The live bytes at each moment of a step, as polynomials in the shape of the batch.

A tensor's size is a number times a *term* such as "BTS": rows x target width x source width. So the
live bytes at a moment are a sum of such terms, and the step's peak is the largest of those sums.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enc2dec.memory.figure import MOMENTS, PARTS

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Term = tuple[str, ...]
"""A product of B (rows), S and T (the widths). A width may be a variant, such as "T by 8"."""

VARIANTS: dict[str, Callable[[Floats], Floats]] = {
    " by 8": lambda n: np.ceil(n / 8) * 8,
    " by 32": lambda n: np.ceil(n / 32) * 32,
    " less 2": lambda n: n - 2,
    " is over 2": lambda n: np.clip(n - 2, 0, 1),
    " is over 3": lambda n: np.clip(n - 3, 0, 1),
    " key tile": lambda n: np.minimum(n, 512),
    " query tile": lambda n: np.where(n >= 768, 256, np.where(n >= 192, 64, np.minimum(n, 32))),
}
CUDA_BLOCK = 512


class Change(NamedTuple):
    """A tensor made or, with a negative size, freed."""

    stage: str
    part: str
    term: Term
    size: int


def allocated(size: int, device: str) -> int:
    """
    >>> allocated(513, "cpu"), allocated(513, "cuda")
    (513, 1024)
    """
    return -(-size // CUDA_BLOCK) * CUDA_BLOCK if device == "cuda" else size


@dataclass(frozen=True, eq=False)
class Timeline:
    terms: tuple[Term, ...]
    sizes: Floats
    """[moment, part, term]: the bytes for each unit of the term."""
    stages: Ints
    """[moment]: its place in MOMENTS, in ascending order."""

    @classmethod
    def of(cls, changes: Sequence[Change], device: str) -> "Timeline":
        """The moments just before something is freed: a peak can be nowhere else."""
        terms = {term: i for i, term in enumerate(dict.fromkeys([(), *(c.term for c in changes)]))}
        live, sizes, stages = np.zeros((len(PARTS), len(terms))), [], []
        for (stage, part, term, size), after in zip(changes, [*changes[1:], None], strict=True):
            row, sign = live[PARTS.index(part)], 1 if size > 0 else -1
            if term:
                row[terms[term]] += size
                row[0] += sign * CUDA_BLOCK // 2 * (device == "cuda")  # rounding, on average
            else:
                row[0] += sign * allocated(abs(size), device)
            if size > 0 and (after is None or after.size < 0 or after.stage != stage):
                sizes.append(live.copy())
                stages.append(MOMENTS.index(stage))
        return cls(tuple(terms), np.array(sizes), np.array(stages))

    def pruned(self) -> "Timeline":
        """Without the moments that another of the same stage reaches at every shape."""
        each = [span.start + _undominated(self._totals[span]) for span in self._spans.values()]
        kept = np.sort(np.concatenate(each))
        return Timeline(self.terms, self.sizes[kept], self.stages[kept])

    @cached_property
    def _totals(self) -> Floats:
        return np.asarray(self.sizes.sum(1))

    @cached_property
    def _spans(self) -> dict[str, slice]:
        edges = pairwise(np.searchsorted(self.stages, range(len(MOMENTS) + 1)).tolist())
        return {stage: slice(a, b) for stage, (a, b) in zip(MOMENTS, edges, strict=True) if a < b}

    def peak(self, shapes: Floats) -> Floats:
        """`shapes` is [3, n]: rows, source width and target width."""
        return np.asarray(self._live(self.values(shapes)).max(0))

    def parts(self, shapes: Floats) -> Floats:
        """[part, n] at each shape's peak."""
        values = self.values(shapes)
        moment = self._live(values).argmax(0)
        return np.asarray(np.einsum("npt,tn->pn", self.sizes[moment], values))

    def moments(self, shape: Floats) -> dict[str, dict[str, int]]:
        """The fullest moment of each stage, for one shape."""
        values = self.values(shape[:, None])[:, 0]
        totals, fullest = self._totals @ values, {}
        for stage, span in self._spans.items():
            parts = self.sizes[span][totals[span].argmax()] @ values
            fullest[stage] = dict(zip(PARTS, map(int, parts.tolist()), strict=True))
        return fullest

    def max_rows(self, asked: Floats) -> Floats:
        """`asked` is shapes over a row of budgets. Every moment is a straight line in the rows."""
        _, src_len, trg_len, budgets = asked
        fixed, first = (
            self._live(self.values(np.array([np.full_like(budgets, rows), src_len, trg_len])))
            for rows in (0, 1)
        )
        room, per_row = budgets - fixed, first - fixed
        rows = np.where(room < 0, 0, np.inf)
        np.divide(room, per_row, out=rows, where=per_row > 0)
        return np.asarray(np.floor(rows.min(0)).clip(0))

    def _live(self, values: Floats) -> Floats:
        """[moment, n]. `@` would start threads, and on a busy machine wait far longer for them."""
        return np.asarray(np.einsum("mt,tn->mn", self._totals, values))

    def values(self, shapes: Floats) -> Floats:
        """[term, n]"""
        return term_values(self.terms, shapes)


def term_values(terms: tuple[Term, ...], shapes: Floats) -> Floats:
    """
    >>> term_values(((), ("B", "T"), ("S by 8",)), np.array([[2.0], [9.0], [5.0]])).ravel().tolist()
    [1.0, 10.0, 16.0]
    """
    named = dict(zip("BST", shapes, strict=True))
    values = np.ones((len(terms), shapes.shape[1]))
    for row, term in zip(values, terms, strict=True):
        for name in term:
            if name not in named:
                named[name] = VARIANTS[name[1:]](named[name[0]])
            row *= named[name]
    return values


def _undominated(totals: Floats) -> Ints:
    """
    >>> _undominated(np.array([[1, 5], [2, 5], [4, 1]])).tolist()
    [1, 2]
    """
    left, kept = np.argsort(-totals.sum(1), kind="stable"), []
    while len(left):
        kept.append(left[0])
        left = left[(totals[left] > totals[left[0]]).any(1)]
    return np.array(kept)

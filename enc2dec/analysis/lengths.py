"""How long the lines are."""

from dataclasses import dataclass

import numpy as np

from enc2dec.ragged import Ints

PERCENTILES = (50, 90, 95, 99)


@dataclass(frozen=True)
class LengthSummary:
    total: int
    mean: float
    percentiles: dict[int, int]
    """For each p, the smallest length that at least p% of the lines do not exceed."""
    longest: int
    longest_line: int


def summarise_lengths(lengths: Ints, lines: Ints) -> LengthSummary:
    """
    >>> summarise_lengths(np.array([3, 40, 5, 4]), np.array([1, 2, 3, 4])).percentiles
    {50: 4, 90: 40, 95: 40, 99: 40}
    """
    values = np.percentile(lengths, PERCENTILES, method="inverted_cdf")
    return LengthSummary(
        total=int(lengths.sum()),
        mean=float(lengths.mean()),
        percentiles=dict(zip(PERCENTILES, map(int, values), strict=True)),
        longest=int(lengths.max()),
        longest_line=int(lines[lengths.argmax()]),
    )

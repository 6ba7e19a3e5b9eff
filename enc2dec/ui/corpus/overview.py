"""What the Corpus page says of a corpus's lengths. It is as small for any number of pairs."""

from collections.abc import Iterable
from dataclasses import dataclass

from enc2dec.analysis.lengths import LengthSummary, summarise_lengths
from enc2dec.charts.figure import Figure
from enc2dec.charts.lengths import lengths_figure
from enc2dec.ragged import Ints


@dataclass(frozen=True, eq=False)
class Overview:
    pairs: int
    sides: dict[str, LengthSummary]
    histogram: Figure
    notes: tuple[str, ...]

    @staticmethod
    def of(src: Ints, trg: Ints, lines: Ints, notes: Iterable[str]) -> "Overview":
        sides = {"src": summarise_lengths(src, lines), "trg": summarise_lengths(trg, lines)}
        return Overview(len(lines), sides, lengths_figure(src, trg), tuple(map(str, notes)))

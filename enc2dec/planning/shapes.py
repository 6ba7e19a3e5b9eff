"""A corpus as its distinct (source, target) lengths, and what limits make of them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from enc2dec.batching.limits import rounded_up
from enc2dec.batching.sequences import Markers, Sequences
from enc2dec.config import BatchSettings
from enc2dec.ragged import Ints


@dataclass(frozen=True, eq=False)
class Shapes:
    """`count[i]` examples fill `src[i]` and `trg[i]` cells, markers included."""

    src: Ints
    trg: Ints
    count: Ints
    markers: Markers

    @classmethod
    def of(cls, sequences: Sequences) -> Self:
        lengths, markers = sequences.histogram, sequences.markers
        src, trg = lengths.src + len(markers.src), lengths.trg + len(markers.trg)
        usable = ~lengths.empty
        return cls(src[usable], trg[usable], lengths.count[usable], markers)

    @property
    def width(self) -> Ints:
        """What each costs a token budget."""
        return np.maximum(self.src, self.trg)

    def limited(self, settings: BatchSettings) -> Self:
        """What the limits leave."""
        src, trg = self.src.clip(0, settings.src_max), self.trg.clip(0, settings.trg_max)
        kept = ((src == self.src) & (trg == self.trg)) | (settings.overflow != "drop")
        return replace(self, src=src[kept], trg=trg[kept], count=self.count[kept])

    def as_tensors(self, settings: BatchSettings) -> Self:
        """The narrowest tensors that hold what the limits leave."""
        left, multiple = self.limited(settings), settings.pad_to_multiple_of
        src = rounded_up(left.src, multiple, settings.src_max)
        return replace(left, src=src, trg=rounded_up(left.trg, multiple, settings.trg_max))

    def lost_share(self, settings: BatchSettings) -> float:
        """What `Losses.token_share` would be under these limits, with no epoch planned."""
        left, kept, total = self.limited(settings), 0, 0
        for whole, cells, template in (
            (self.src, left.src, self.markers.src),
            (self.trg, left.trg, self.markers.trg),
        ):
            own = whole - len(template)
            total += int(own @ self.count)
            if settings.overflow == "cut":  # the closing marker goes first
                kept += int((cells - len(template.before)).clip(0, own) @ left.count)
            else:
                kept += int((cells - len(template)).clip(0) @ left.count)
        return (total - kept) / total

    def quantile(self, share: float) -> tuple[int, int]:
        """The source length and the target length that this share of examples are within."""

        def of(lengths: Ints) -> int:
            return int(np.quantile(lengths, share, weights=self.count, method="inverted_cdf"))

        return of(self.src), of(self.trg)

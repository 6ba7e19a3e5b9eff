"""One number for "is this line a translation of that one?", from words and from lengths."""

from dataclasses import dataclass

import numpy as np

from enc2dec.audit.scoring.arrays import Floats
from enc2dec.audit.scoring.lengths import Lengths
from enc2dec.audit.scoring.lexicon import Lexicon
from enc2dec.audit.scoring.stems import Stems
from enc2dec.ragged import Ints


@dataclass(frozen=True, eq=False)
class PairModel:
    """Compares any source line of a corpus with any of its target lines."""

    lexicon: Lexicon
    lengths: Lengths

    @classmethod
    def fit(
        cls, stems: Stems, sizes: tuple[Ints, Ints], src_rows: Ints, trg_rows: Ints
    ) -> "PairModel":
        """Learn from these pairs of rows. `sizes` holds each side's lengths in characters."""
        lengths = Lengths.fit(np.sqrt(sizes[0]), np.sqrt(sizes[1]), src_rows, trg_rows)
        return cls(Lexicon.fit(stems, src_rows, trg_rows), lengths)

    def evidence(self, src_rows: Ints, trg_rows: Ints) -> Floats:
        """The log of how much likelier these pairs are as translations than as chance, in nats."""
        words = self.lexicon.compare(src_rows, trg_rows)
        return words.evidence + self.lengths.evidence(src_rows, trg_rows)

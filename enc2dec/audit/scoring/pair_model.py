"""One number for "is this line a translation of that one?", from words and from lengths."""

from dataclasses import dataclass, replace

import numpy as np

from enc2dec.audit.scoring.arrays import Floats
from enc2dec.audit.scoring.lengths import Lengths
from enc2dec.audit.scoring.lexicon import Lexicon
from enc2dec.audit.scoring.passage import Passage
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.ragged import Ints
from enc2dec.workers import INLINE, Workers


@dataclass(frozen=True, eq=False)
class PairModel:
    """Compares any source line of its passage with any target line, by their rows in the corpus."""

    passage: Passage
    lexicon: Lexicon
    lengths: Lengths

    @classmethod
    def fit(cls, passage: Passage, src_rows: Ints, trg_rows: Ints) -> "PairModel":
        """Learn from these pairs of rows."""
        pairs = passage.places(src_rows, trg_rows)
        src, trg = map(np.sqrt, passage.sizes)
        return cls(passage, Lexicon.fit(passage.stems, *pairs), Lengths.fit(src, trg, *pairs))

    def over(
        self, corpus: ShardedCorpus, src_rows: Ints, trg_rows: Ints, workers: Workers = INLINE
    ) -> "PairModel":
        """What was learnt, for a passage that holds these rows."""
        if self.passage.holds(src_rows, trg_rows):
            return self
        passage = Passage.read(corpus, src_rows, trg_rows, self.passage.stems, workers)
        src, trg = map(np.sqrt, passage.sizes)
        lengths = replace(self.lengths, src=src, trg=trg * self.lengths.scale)
        return PairModel(passage, self.lexicon.over(passage.stems), lengths)

    def evidence(self, src_rows: Ints, trg_rows: Ints) -> Floats:
        """The log of how much likelier these pairs are as translations than as chance, in nats."""
        pairs = self.passage.places(src_rows, trg_rows)
        return self.lexicon.compare(*pairs).evidence + self.lengths.evidence(*pairs)

"""Some lines of a corpus as stems and lengths: all of the text that scoring holds at a time."""

from dataclasses import dataclass

from enc2dec.audit.access import read_sides
from enc2dec.audit.columns import among, ascending, places_in
from enc2dec.audit.scoring.letters import line_lengths
from enc2dec.audit.scoring.stems import Stems
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.ragged import Ints
from enc2dec.workers import INLINE, Workers


@dataclass(frozen=True, eq=False)
class Passage:
    """The two sides need not have the same rows. Each side's ascend."""

    src_rows: Ints
    trg_rows: Ints
    stems: Stems
    sizes: tuple[Ints, Ints]
    """Each side's lengths in characters."""

    @classmethod
    def read(
        cls,
        corpus: ShardedCorpus,
        src_rows: Ints,
        trg_rows: Ints,
        known: Stems | None = None,
        workers: Workers = INLINE,
    ) -> "Passage":
        """The `known` stems keep their ids."""
        src_rows, trg_rows = ascending(src_rows), ascending(trg_rows)
        src, trg = read_sides(corpus, src_rows, trg_rows, workers)
        sizes = line_lengths(src), line_lengths(trg)
        return cls(src_rows, trg_rows, Stems.of(src, trg, known), sizes)

    def places(self, src_rows: Ints, trg_rows: Ints) -> tuple[Ints, Ints]:
        """Where some rows of the corpus are in this passage."""
        return places_in(self.src_rows, src_rows), places_in(self.trg_rows, trg_rows)

    def holds(self, src_rows: Ints, trg_rows: Ints) -> bool:
        return bool(among(self.src_rows, src_rows).all() and among(self.trg_rows, trg_rows).all())

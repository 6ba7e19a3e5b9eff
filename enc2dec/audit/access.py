"""What the audit asks of a corpus, whether it is in memory or in shards."""

from collections.abc import Iterable

import numpy as np

from enc2dec.audit.columns import ascending, places_in
from enc2dec.corpus import Corpus, Pair
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.errors import Enc2DecError
from enc2dec.ragged import Ints
from enc2dec.text import quoted
from enc2dec.workers import INLINE, Workers

AnyCorpus = Corpus | ShardedCorpus


def sharded(corpus: object) -> ShardedCorpus:
    if isinstance(corpus, Corpus):
        return ShardedCorpus.of(corpus, fingerprint=corpus.digest)
    if not isinstance(corpus, ShardedCorpus):
        remedy = "Pass what read_corpus or Corpus.from_pairs returns."
        raise Enc2DecError(f"{quoted(corpus)} is not a corpus", remedy)
    return corpus


def pairs_at(corpus: AnyCorpus, rows: Iterable[int], workers: Workers = INLINE) -> dict[int, Pair]:
    """Ask for all that are needed at once, since each request reads whole shards."""
    wanted = sorted(set(rows))
    if isinstance(corpus, Corpus):
        return {row: corpus[row] for row in wanted}
    return dict(zip(wanted, corpus.take(wanted, workers), strict=True))


def read_sides(
    corpus: ShardedCorpus, src_rows: Ints, trg_rows: Ints, workers: Workers = INLINE
) -> tuple[list[str], list[str]]:
    """Some sources and some targets, from one reading of their shards."""
    rows = ascending(np.append(src_rows, trg_rows))
    text = corpus.take(rows, workers)
    return (
        [text.src[at] for at in places_in(rows, src_rows).tolist()],
        [text.trg[at] for at in places_in(rows, trg_rows).tolist()],
    )

"""What the audit asks of a corpus, whether it is in memory or in shards."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext

import numpy as np

from enc2dec.audit.columns import ascending, places_in
from enc2dec.corpus import Corpus, Pair
from enc2dec.corpus.digest import digest_parts, packed_lengths, packed_text
from enc2dec.corpus.shards import Shard, ShardedCorpus
from enc2dec.errors import Enc2DecError
from enc2dec.ragged import Ints
from enc2dec.text import quoted
from enc2dec.workers import INLINE, Workers, open_workers

AnyCorpus = Corpus | ShardedCorpus


def sharded(corpus: object) -> ShardedCorpus:
    if isinstance(corpus, Corpus):
        return ShardedCorpus.of(corpus, fingerprint=corpus.digest)
    if not isinstance(corpus, ShardedCorpus):
        remedy = "Pass what read_corpus or Corpus.from_pairs returns."
        raise Enc2DecError(f"{quoted(corpus)} is not a corpus", remedy)
    return corpus


def pool_of(workers: Workers | int | None) -> AbstractContextManager[Workers]:
    """Workers that are given stay open afterwards. A count of them, or None, starts new ones."""
    return nullcontext(workers) if isinstance(workers, Workers) else open_workers(workers)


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


def digest_of(corpus: AnyCorpus, workers: Workers = INLINE) -> str:
    """`Corpus.digest` at any size, so that a report's JSON names a corpus one way.

    >>> corpus = Corpus.from_pairs([("sun", "sol"), ("sea", "mar")])
    >>> digest_of(ShardedCorpus.of(corpus, 1)) == corpus.digest
    True
    """
    if isinstance(corpus, Corpus):
        return corpus.digest
    shards = corpus.shards
    lines = (corpus.lines_of(np.arange(shard.start, shard.stop)) for shard in shards)
    texts = (text for side in ("src", "trg") for text in workers.map(_text, shards, side))
    return digest_parts(len(corpus), lines, workers.map(_lengths, shards), texts)


def _lengths(shard: Shard) -> list[bytes]:
    corpus = shard.read()
    return packed_lengths(corpus.src, corpus.trg)


def _text(shard: Shard, side: str) -> bytes:
    return packed_text(getattr(shard.read(), side))

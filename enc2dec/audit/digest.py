"""`Corpus.digest` for a corpus of any size, so that a report's JSON names a corpus one way."""

import hashlib

import numpy as np

from enc2dec.audit.access import AnyCorpus
from enc2dec.corpus import Corpus
from enc2dec.corpus.shards import Shard
from enc2dec.workers import INLINE, Workers


def digest_of(corpus: AnyCorpus, workers: Workers = INLINE) -> str:
    """
    >>> from enc2dec.corpus.shards import ShardedCorpus
    >>> corpus = Corpus.from_pairs([("sun", "sol"), ("sea", "mar")])
    >>> digest_of(ShardedCorpus.of(corpus, 1)) == corpus.digest
    True
    """
    if isinstance(corpus, Corpus):
        return corpus.digest
    digest, later = hashlib.sha256(np.array([len(corpus)], "<i8").data), []
    for shard in corpus.shards:
        digest.update(corpus.lines_of(np.arange(shard.start, shard.stop)).astype("<i8").data)
    for src, trg in workers.map(_lengths, corpus.shards):
        digest.update(src)
        later.append(trg)
    for trg in later:
        digest.update(trg)
    for side in ("src", "trg"):
        for text in workers.map(_text, corpus.shards, side):
            digest.update(text)
    return digest.hexdigest()


def _lengths(shard: Shard) -> list[bytes]:
    corpus = shard.read()
    return [np.fromiter(map(len, side), "<i8").tobytes() for side in (corpus.src, corpus.trg)]


def _text(shard: Shard, side: str) -> bytes:
    return "".join(getattr(shard.read(), side)).encode("utf-8", "surrogatepass")

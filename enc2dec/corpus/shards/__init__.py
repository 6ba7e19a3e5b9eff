"""Corpora of any size, read a shard at a time."""

from enc2dec.corpus.shards.opening import open_shards
from enc2dec.corpus.shards.shard import SHARD_ROWS, Shard
from enc2dec.corpus.shards.sharded import ShardedCorpus

__all__ = ["SHARD_ROWS", "Shard", "ShardedCorpus", "open_shards"]

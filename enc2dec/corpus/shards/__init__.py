"""Corpora of any size, read a shard at a time by the same readers as small ones.

spool.py, excerpt.py, text.py   a file -> UTF-8 lines on disk that can be read from anywhere
dialect.py, cutting.py          how those lines become rows, and where a shard may end
one_file.py, two_files.py, row_groups.py   the choices for a whole corpus, and its pieces.py
survey.py, gathering.py         one pass over the pieces -> ShardedCorpus (sharded.py)
head.py                         the first pairs, with no pass at all
"""

from enc2dec.corpus.shards.head import head_of
from enc2dec.corpus.shards.opening import open_shards
from enc2dec.corpus.shards.shard import SHARD_ROWS, Shard
from enc2dec.corpus.shards.sharded import ShardedCorpus

__all__ = ["SHARD_ROWS", "Shard", "ShardedCorpus", "head_of", "open_shards"]

"""Corpora of any size, read a shard at a time by the same readers as small ones.

opening.py     settings -> ShardedCorpus (sharded.py), in these steps:
text.py        a file -> UTF-8 lines on disk, with spool.py and excerpt.py
drafting.py    the choices for the whole corpus, made in one_file.py, two_files.py or row_groups.py
cutting.py     lines -> pieces (pieces.py) that end between records, as dialect.py knows them
gathering.py   one pass over the pieces (survey.py) -> their index and notes
head.py        the first pairs, with no pass at all
"""

from enc2dec.corpus.shards.head import head_of
from enc2dec.corpus.shards.opening import open_shards
from enc2dec.corpus.shards.shard import SHARD_ROWS, Shard
from enc2dec.corpus.shards.sharded import ShardedCorpus

__all__ = ["SHARD_ROWS", "Shard", "ShardedCorpus", "head_of", "open_shards"]

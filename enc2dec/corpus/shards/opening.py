"""From settings to a sharded corpus."""

from enc2dec.config import CorpusSettings
from enc2dec.corpus.opening import open_corpus
from enc2dec.corpus.shards.sharded import ShardedCorpus
from enc2dec.files import StrPath
from enc2dec.progress import Progress, silent
from enc2dec.workers import INLINE, Workers


def open_shards(
    settings: CorpusSettings,
    *,
    uneven: bool = False,
    scratch: StrPath | None = None,
    shard_rows: int | None = None,
    workers: Workers = INLINE,
    progress: Progress = silent,
) -> ShardedCorpus:
    return ShardedCorpus.of(open_corpus(settings, progress, uneven=uneven), shard_rows)

"""From settings to a sharded corpus: streamed if it can be, and else read a file at a time."""

import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp

from enc2dec.config import CorpusSettings
from enc2dec.corpus import limits
from enc2dec.corpus.globs import find_parts
from enc2dec.corpus.named import read_named
from enc2dec.corpus.options import Options
from enc2dec.corpus.read import notes_on_names, read_corpus
from enc2dec.corpus.shards.drafting import draft_streamed, draft_whole
from enc2dec.corpus.shards.gathering import gather
from enc2dec.corpus.shards.shard import SHARD_BYTES, SHARD_ROWS
from enc2dec.corpus.shards.sharded import ShardedCorpus
from enc2dec.corpus.shards.spool import OnDisk, Unstreamable, find, is_compressed
from enc2dec.errors import Enc2DecError, Note
from enc2dec.files import StrPath
from enc2dec.progress import Progress, silent
from enc2dec.workers import INLINE, Workers

Parts = Sequence[Sequence[str]]


def open_shards(
    settings: CorpusSettings,
    *,
    uneven: bool = False,
    scratch: StrPath | None = None,
    shard_rows: int | None = None,
    workers: Workers = INLINE,
    progress: Progress = silent,
) -> ShardedCorpus:
    """Index the corpus that `read_corpus` would give. Its paths may be globs.

    A file that is compressed or not in UTF-8 is copied into the folder `scratch`, which is the
    caller's to remove. Without one, the copy lasts as long as the object that is returned.
    A corpus of at most SHARD_BYTES is one shard, unless `shard_rows` is given.
    """
    if not settings.paths:
        return ShardedCorpus.of(read_named(settings, progress), shard_rows)
    folder = Path(mkdtemp(prefix="enc2dec-") if scratch is None else scratch).absolute()
    with ExitStack() as stack:
        if scratch is None:
            stack.callback(rmtree, folder, ignore_errors=True)
        big = _open_files(settings, uneven, folder, shard_rows, workers, progress)
        weakref.finalize(big, stack.pop_all().close)
    return big


def _open_files(
    settings: CorpusSettings,
    uneven: bool,
    scratch: Path,
    shard_rows: int | None,
    workers: Workers,
    progress: Progress,
) -> ShardedCorpus:
    options, parts = Options(**settings.reading, uneven=uneven), find_parts(settings.paths)
    paths = settings.paths if len(parts) > 1 else parts[0]
    told = notes_on_names(paths, options) + _note_parts(parts)
    try:
        files = [list(map(find, part)) for part in parts]
        if len(parts) == 1 and shard_rows is None and _is_small(files[0]):
            corpus = read_corpus(*paths, **asdict(options), progress=progress)
            return ShardedCorpus.of(corpus, len(corpus))
        drafts = draft_streamed(
            files, options, shard_rows or SHARD_ROWS, scratch, workers, progress
        )
        return gather(drafts, paths, told, workers, progress)
    except Unstreamable as reason:
        try:
            if len(parts) > 1:
                drafts = list(draft_whole(parts, options, workers))
                return gather(drafts, paths, told, workers, progress)
            corpus = read_corpus(*paths, **asdict(options), progress=progress)
        except Enc2DecError as error:
            if error.remedy != limits.STREAMS:
                raise
            cause = f"{reason.cause}, and {error.cause}"
            raise Enc2DecError(cause, reason.remedy, error.path) from None
        return ShardedCorpus.of(corpus, shard_rows)


def _is_small(files: Sequence[OnDisk]) -> bool:
    sizes = (len(f.head(SHARD_BYTES + 1)) if is_compressed(f) else f.size for f in files)
    return sum(sizes) <= SHARD_BYTES


def _note_parts(parts: Parts) -> list[Note]:
    message = (
        f"Read {len(parts):,} parts as one corpus, from {parts[0][0]} to {parts[-1][0]}. "
        "Line numbers count on from one to the next."
    )
    return [Note(message, "parts", parts[0][0])] if len(parts) > 1 else []

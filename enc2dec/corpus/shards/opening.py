"""From settings to a sharded corpus: streamed if it can be, and else read a file at a time."""

import weakref
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp

from enc2dec.config import CorpusSettings
from enc2dec.corpus import limits
from enc2dec.corpus.globs import find_parts
from enc2dec.corpus.named import read_named
from enc2dec.corpus.options import Options
from enc2dec.corpus.question import Unclear
from enc2dec.corpus.read import notes_on_names, read_corpus
from enc2dec.corpus.shards.draft import Draft
from enc2dec.corpus.shards.gathering import gather
from enc2dec.corpus.shards.head import is_parquet, read_head
from enc2dec.corpus.shards.one_file import draft_tables
from enc2dec.corpus.shards.pieces import WholeFiles
from enc2dec.corpus.shards.row_groups import draft_parquet
from enc2dec.corpus.shards.shard import SHARD_BYTES, SHARD_ROWS
from enc2dec.corpus.shards.sharded import ShardedCorpus
from enc2dec.corpus.shards.spool import (
    OnDisk,
    Unstreamable,
    find,
    is_compressed,
    unpacked,
    unstreamable,
)
from enc2dec.corpus.shards.text import prepare
from enc2dec.corpus.shards.two_files import draft_aligned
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
    if scratch is None:
        folder = mkdtemp(prefix="enc2dec-")
        try:
            big = open_shards(
                settings,
                uneven=uneven,
                scratch=folder,
                shard_rows=shard_rows,
                workers=workers,
                progress=progress,
            )
        except BaseException:
            rmtree(folder, ignore_errors=True)
            raise
        weakref.finalize(big, rmtree, folder, ignore_errors=True)
        return big
    options, parts = Options(**settings.reading, uneven=uneven), find_parts(settings.paths)
    paths = settings.paths if len(parts) > 1 else parts[0]
    told = notes_on_names(paths, options) + _note_parts(parts)
    try:
        files = [list(map(find, part)) for part in parts]
        if len(parts) == 1 and shard_rows is None and _is_small(files[0]):
            corpus = read_corpus(*paths, **asdict(options), progress=progress)
            return ShardedCorpus.of(corpus, len(corpus))
        folder = Path(scratch).absolute()
        drafts = _draft(files, options, shard_rows or SHARD_ROWS, folder, workers, progress)
        return gather(drafts, paths, told, workers, progress)
    except Unstreamable as reason:
        try:
            if len(parts) > 1:
                return gather(list(_whole(parts, options, workers)), paths, told, workers, progress)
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


def _draft(
    parts: list[list[OnDisk]],
    options: Options,
    rows: int,
    scratch: Path,
    workers: Workers,
    progress: Progress,
) -> list[Draft]:
    files, sides = [file for part in parts for file in part], len(parts[0])
    workers.require(file.path for file in files)
    if any(map(is_compressed, files)):
        _ask_early(parts[0], options)
        workers.require([scratch])
        files = list(workers.map(unpacked, files, scratch, progress=progress, task="Unpacking"))
    if sides == 1 and all(is_parquet(file, options) for file in files):
        drafts = list(draft_parquet(files, options, rows, scratch))
    else:
        if other := next((file for file in files if is_parquet(file, options)), None):
            raise unstreamable("this is Parquet, beside other files", other.name)
        parts, task = (
            [files[at : at + sides] for at in range(0, len(files), sides)],
            "Finding lines",
        )
        progress(task, 0)
        texts = [prepare(parts[0], options.encoding, scratch)]
        shared = (options.encoding, scratch, [text.encoding for text in texts[0]])
        texts += workers.map(prepare, parts[1:], *shared, progress=progress, task=task)
        if sides == 2:
            drafts = list(draft_aligned(texts, options, rows))
        else:
            drafts = list(
                draft_tables([text for (text,) in texts], options, rows, workers, progress)
            )
    if any(scratch.iterdir()):
        workers.require([scratch])
    return drafts


def _ask_early(files: list[OnDisk], options: Options) -> None:
    """Unpacking may take an hour, which is not to end in a question about the first rows."""
    try:
        read_head(files, options)
    except Enc2DecError as error:
        if isinstance(error, Unclear) and error.option != "encoding":
            raise


def _whole(parts: Parts, options: Options, workers: Workers) -> Iterator[Draft]:
    """Each part is one shard, which is read as it would be if it were given alone."""
    monolingual = None
    for part in parts:
        corpus = read_corpus(*part, **asdict(options))
        if monolingual not in (None, corpus.monolingual):
            cause = "only some of the files hold a translation"
            raise Enc2DecError(cause, "Give files that are all laid out alike.", part[0])
        monolingual, files = corpus.monolingual, tuple(OnDisk.of(name, name) for name in part)
        workers.require(file.path for file in files)
        lines, piece = (
            max(corpus.line_counts or corpus.lines[-1:]),
            WholeFiles(files, asdict(options)),
        )
        yield Draft(part, [piece], int(lines), corpus.notes, corpus.line_counts, monolingual)

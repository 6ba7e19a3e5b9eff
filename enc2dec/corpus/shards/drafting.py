"""From files to drafts, in the way that their format allows."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from enc2dec.corpus.options import Options
from enc2dec.corpus.question import Unclear
from enc2dec.corpus.read import read_corpus
from enc2dec.corpus.shards.draft import Draft, untranslated
from enc2dec.corpus.shards.head import is_parquet, read_head
from enc2dec.corpus.shards.one_file import draft_tables
from enc2dec.corpus.shards.pieces import WholeFiles
from enc2dec.corpus.shards.row_groups import draft_parquet
from enc2dec.corpus.shards.spool import OnDisk, is_compressed, unpacked, unstreamable
from enc2dec.corpus.shards.text import prepare
from enc2dec.corpus.shards.two_files import draft_aligned
from enc2dec.corpus.source import size_of
from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress
from enc2dec.workers import Workers


def draft_streamed(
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
    filled = [file for file in files if file.size] or files  # Spark leaves an empty _SUCCESS
    if sides == 1 and all(is_parquet(file, options) for file in filled):
        drafts = list(draft_parquet(filled, options, rows, scratch))
    else:
        if other := next((file for file in files if is_parquet(file, options)), None):
            raise unstreamable("this is Parquet, beside other files", other.name)
        parts = [files[at : at + sides] for at in range(0, len(files), sides)]
        task = "Finding lines"
        progress(task, 0)
        texts = [prepare(parts[0], options.encoding, scratch, (), progress)]
        shared = (options.encoding, scratch, [text.encoding for text in texts[0]])
        texts += workers.map(prepare, parts[1:], *shared, progress=progress, task=task)
        if sides == 2:
            drafts = list(draft_aligned(texts, options, rows))
        else:
            tables = [text for (text,) in texts]
            drafts = list(draft_tables(tables, options, rows, workers, progress))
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


def draft_whole(
    parts: Sequence[Sequence[str]], options: Options, workers: Workers
) -> Iterator[Draft]:
    """Each part is one shard, which is read as it would be if it were given alone."""
    first: dict[bool, str] = {}
    for part in [part for part in parts if any(map(size_of, part))] or parts:
        corpus = read_corpus(*part, **asdict(options))
        first.setdefault(monolingual := corpus.monolingual, part[0])
        if len(first) > 1:
            raise untranslated(first[True], first[False])
        files = tuple(OnDisk.of(name, name) for name in part)
        workers.require(file.path for file in files)
        lines = max(corpus.line_counts or corpus.lines[-1:])
        piece = WholeFiles(files, asdict(options))
        yield Draft(part, [piece], int(lines), corpus.notes, corpus.line_counts, monolingual)

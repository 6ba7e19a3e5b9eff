"""Cleaning's files, written a shard at a time, and read back the same way before they count."""

import hashlib
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from enc2dec.audit.cleaning import Cleaned, Fates, Outcome
from enc2dec.audit.numbering import Numbering
from enc2dec.config import CorpusSettings
from enc2dec.corpus.shards import Shard, ShardedCorpus, open_shards
from enc2dec.errors import Enc2DecError, Note
from enc2dec.export import cleaned as formats
from enc2dec.export.rejects import rejects_head, rejects_lines
from enc2dec.export.spellings import Columns, Format, Layout, Spelling, encoded
from enc2dec.files.writing import drafts_of, fill
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints
from enc2dec.workers import INLINE, Workers


@dataclass(frozen=True, eq=False)
class _Piece:
    kept: list[bytes]
    rejected: bytes
    checksums: bytes
    flattened: Ints


def write_cleaned(
    cleaned: Cleaned,
    paths: Sequence[str],
    rejected: str,
    *,
    dry_run_in: Path | None = None,
    workers: Workers = INLINE,
    progress: Progress = silent,
) -> tuple[Note, ...]:
    """Write the kept pairs to `paths` and the others to `rejected`: all of them, or nothing.

    A dry run does the same work in the folder that it is given, and leaves no file.
    """
    corpus, names = cleaned.corpus, [*paths, rejected]
    format = formats.format_of(paths, corpus.monolingual)
    head = rejects_head(rejected, Numbering.of(corpus).several)
    formats.require_pairs(cleaned.counts[0], corpus.name)
    written: dict[Layout, bytes] = {}  # the checksum of what the drafts hold now
    flattened: list[Ints] = []

    def pieces(layout: Layout) -> Iterator[list[bytes]]:
        checksum, started = hashlib.sha256(), False
        flattened.clear()
        shared = corpus, cleaned.rules, format, layout, rejected
        yield [*(layout.header.encode() for _ in paths), head.encode()]
        for piece in workers.map(
            _spell, cleaned.fates.by_shard(corpus), *shared, progress=progress, task="Writing"
        ):
            checksum.update(piece.checksums)
            flattened.append(piece.flattened)
            first = not (started or layout.header)
            yield [*(formats.guarded(d) if first else d for d in piece.kept), piece.rejected]
            started = started or bool(piece.checksums)
        written[layout] = checksum.digest()

    with drafts_of(names, dry_run_in) as drafts:
        workers.require(drafts[:-1])

        def reads_back(spelling: Spelling) -> bool:
            if spelling.layout not in written:
                written.clear()
                fill(drafts, names, pieces(spelling.layout))
            return _read_back(drafts[:-1], spelling, workers, progress) == written[spelling.layout]

        notes = formats.first_that_reads_back(format, paths, reads_back).notes
    return (*formats.flattening_notes(corpus, np.concatenate(flattened), format), *notes)


def _spell(
    fates: Fates,
    corpus: ShardedCorpus,
    rules: Sequence[str],
    format: Format,
    layout: Layout,
    rejected: str,
) -> _Piece:
    outcome = Outcome.read(fates, corpus, rules)
    columns, flattened = formats.on_one_line(outcome.kept, format)
    return _Piece(
        [encoded(text) for text in layout.spell(columns)],
        encoded(rejects_lines(outcome.rejected, rejected)),
        _checksums(columns),
        fates.rows[fates.reasons == 0][flattened],
    )


def _read_back(
    drafts: Sequence[Path], spelling: Spelling, workers: Workers, progress: Progress
) -> bytes | None:
    task, checksum = "Checking the new files", hashlib.sha256()
    progress(task, 0)
    settings = CorpusSettings(paths=tuple(map(str, drafts)), **spelling.options)
    try:
        found = open_shards(settings, workers=workers)
    except Enc2DecError:
        return None
    for sums in workers.map(_read_checksums, found.shards, progress=progress, task=task):
        checksum.update(sums)
    return checksum.digest()


def _read_checksums(shard: Shard) -> bytes:
    corpus = shard.read()
    return _checksums([corpus.src, corpus.trg])


def _checksums(columns: Columns) -> bytes:
    """Two for each pair, so that it does not matter where the shards are cut."""
    sides = (columns[0], columns[-1])
    sums = [[zlib.crc32(text.encode("utf-8", "surrogatepass")) for text in side] for side in sides]
    return np.array(sums, np.uint32).T.tobytes()

"""Parquet files in pieces, by row group."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from enc2dec.corpus.formats import parquet
from enc2dec.corpus.options import Options
from enc2dec.corpus.shards.draft import ALIKE, HEAD_ROWS, Draft
from enc2dec.corpus.shards.pieces import by_heading
from enc2dec.corpus.shards.shard import SHARD_BYTES
from enc2dec.corpus.shards.spool import OnDisk, scratch_file
from enc2dec.corpus.sides import Sides
from enc2dec.corpus.tables.pairing import choose_sides
from enc2dec.corpus.tables.rows import empty
from enc2dec.corpus.tables.table import Table
from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted

MOST_SHARDS_A_GROUP = 20
"""Each decodes its group from the start, so a file with larger groups is copied with smaller."""


@dataclass(frozen=True)
class RowGroups:
    """Rows `start` to `stop` of a file."""

    file: OnDisk
    start: int
    stop: int
    headings: tuple[str, str] = ("", "")

    def read(self) -> Sides:
        table = self.table()
        if missing := set(self.headings) - {column.heading for column in table.columns}:
            cause = f"it lacks the column {quoted(min(missing))}, which the first file has"
            raise Enc2DecError(cause, ALIKE, table.name)
        return by_heading(table, self.headings)

    def table(self) -> Table:
        return parquet.as_table(self._batches(), self.file.size, self.file.name, self.start + 1)

    def _batches(self) -> Iterator[Any]:
        about, row = _metadata(self.file), 0
        with self.file.open() as stream, parquet.explained(self.file.name):
            for group, size in enumerate(_sizes(about)):
                if row + size <= self.start:
                    row += size
                    continue
                for batch in parquet.batches_of(stream, about, [group]):
                    if row + len(batch) > self.start:
                        yield batch[max(0, self.start - row) : self.stop - row]
                    if (row := row + len(batch)) >= self.stop:
                        return


def draft_parquet(
    files: Sequence[OnDisk], options: Options, rows: int, scratch: Path
) -> Iterator[Draft]:
    counts = [_metadata(file).num_rows for file in files]
    first = next((file for file, count in zip(files, counts, strict=True) if count), files[0])
    head = RowGroups(first, 0, HEAD_ROWS).table()
    if not head.lines:
        raise empty(first.name)
    source, target, chosen = choose_sides(head, options)
    for file, count in zip(files, counts, strict=True):
        notes, about = [*head.notes, *chosen] if file is first else [], _metadata(file)
        size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        step = max(1, min(rows, SHARD_BYTES * count // (size or 1)))
        if max(_sizes(about), default=0) > MOST_SHARDS_A_GROUP * step:
            file = _regrouped(file, step, scratch)
        edges = [(start, min(start + step, count)) for start in range(0, count, step)]
        pieces = [RowGroups(file, *each, (source.heading, target.heading)) for each in edges]
        yield Draft([file.name], pieces, count, notes, monolingual=source is target)


def _metadata(file: OnDisk) -> Any:
    import pyarrow.parquet as pq

    with file.open() as stream, parquet.explained(file.name):
        return pq.read_metadata(stream)


def _sizes(about: Any) -> list[int]:
    return [about.row_group(group).num_rows for group in range(about.num_row_groups)]


def _regrouped(file: OnDisk, rows: int, scratch: Path) -> OnDisk:
    import pyarrow.parquet as pq

    def batches() -> Iterator[Any]:
        with file.open() as stream, parquet.explained(file.name):
            yield from pq.ParquetFile(stream, buffer_size=2**20).iter_batches(rows)

    schema = _metadata(file).schema.to_arrow_schema()
    with scratch_file(file.name, scratch) as copy, pq.ParquetWriter(copy, schema) as writer:
        for batch in batches():
            writer.write_batch(batch)
    return OnDisk.of(copy.name, file.name)

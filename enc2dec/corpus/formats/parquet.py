"""Parquet, as Hugging Face and pandas write it. A row's number stands for its line."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from enc2dec.corpus import limits
from enc2dec.corpus.containers.compression import damaged
from enc2dec.corpus.formats.nested import keyed_table
from enc2dec.corpus.options import Options
from enc2dec.corpus.tables.table import Column, Table
from enc2dec.corpus.text.document import Document
from enc2dec.errors import Note
from enc2dec.text import quoted

_BATCH = 4096


def recognise(document: Document) -> bool:
    data = document.file.data
    return data.startswith(b"PAR1") and (data.endswith(b"PAR1") or data[4:5] == b"\x15")


def read(document: Document, options: Options) -> Table:
    name, data = document.name, document.file.data
    return as_table(_whole(io.BytesIO(data), len(data), name), len(data), name)


@contextmanager
def explained(name: str) -> Iterator[None]:
    import pyarrow as pa

    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError, KeyError):  # the last, for a lost column
        raise damaged("Parquet", name) from None


def as_table(batches: Iterable[Any], packed: int, name: str, first: int = 1) -> Table:
    """Rows from `first` on, out of a file of `packed` bytes, unless they outgrow the limits."""
    cells: dict[str, list[str]] = {}
    left_out: dict[str, None] = {}
    size = 0
    with explained(name):
        for batch in batches:
            for heading, array in _leaves(batch.schema.names, batch.columns, name):
                size += _size(array)
                limits.check_unpacked(size, packed, name)
                if (texts := _texts(array)) is None:
                    left_out[heading] = None
                else:
                    cells.setdefault(heading, []).extend(texts)
    kept = [heading for heading in cells if heading not in left_out]
    columns = [Column(number, heading, cells[heading]) for number, heading in enumerate(kept, 1)]
    message = f"Left out what is neither text nor a number: {', '.join(map(quoted, left_out))}."
    notes = [Note(message, "not-text", name)] if left_out else []
    rows = len(columns[0].cells) if columns else 0
    return keyed_table(name, columns, range(first, first + rows), notes)


def batches_of(source: Any, about: Any, groups: Sequence[int], rows: int = _BATCH) -> Iterator[Any]:
    """The rows of these row groups. `about` is the file's metadata."""
    import pyarrow.parquet as pq

    # One long text may stand for every row, so it stays in its dictionary until it is measured.
    chunks = _chunks(source, about, groups)
    coded = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
    file = pq.ParquetFile(source, metadata=about, read_dictionary=sorted(coded), buffer_size=2**20)
    for group in groups:  # a batch cannot span two dictionaries
        yield from file.iter_batches(rows, [group], use_threads=False)


def _whole(source: io.BytesIO, packed: int, name: str) -> Iterator[Any]:
    import pyarrow.parquet as pq

    about = pq.read_metadata(source)
    limits.check_table(about.num_rows, about.num_columns, name)
    groups = range(about.num_row_groups)
    sizes = (max(c.total_uncompressed_size, c.num_values) for c in _chunks(source, about, groups))
    limits.check_unpacked(sum(sizes), packed, name)
    yield from batches_of(source, about, groups)


def _chunks(source: Any, about: Any, groups: Sequence[int]) -> list[Any]:
    """The metadata of each column in each of these row groups."""
    import pyarrow.parquet as pq

    # Where it is damaged, `column` aborts the process. Reading no rows raises an error instead.
    reader = pq.ParquetFile(source, metadata=about, buffer_size=2**10, pre_buffer=False).reader
    for group in groups:
        next(reader.iter_batches(0, [group], use_threads=False), None)
    columns = range(about.num_columns)
    return [group.column(index) for group in map(about.row_group, groups) for index in columns]


def _leaves(names: list[str], arrays: list[Any], name: str, depth: int = 0) -> Iterator[Any]:
    import pyarrow as pa

    if depth > limits.MAX_DEPTH:
        raise limits.too_deep(name, 1)
    for index, (heading, array) in enumerate(zip(names, arrays, strict=True)):
        heading += f" ({index + 1})" * (heading in names[:index])
        if pa.types.is_struct(array.type):
            inner = [f"{heading}.{field.name}" for field in array.type]
            yield from _leaves(inner, array.flatten(), name, depth + 1)
        else:
            yield heading, array


def _size(array: Any) -> int:
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_dictionary(array.type):
        lengths = pc.binary_length(array.dictionary).take(array.indices)
        return int(pc.sum(lengths).as_py() or 0)
    return 0 if pa.types.is_nested(array.type) else int(array.nbytes)


def _texts(array: Any) -> list[str] | None:
    import pyarrow as pa

    try:
        texts: list[str] = array.cast(pa.large_string()).fill_null("").to_pylist()
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):  # lists, pictures, sound
        return None
    return texts

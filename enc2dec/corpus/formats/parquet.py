"""Parquet, as Hugging Face and pandas write it. A row's number stands for its line."""

import io
from collections.abc import Iterator
from typing import Any

from enc2dec.corpus import limits
from enc2dec.corpus.compression import damaged
from enc2dec.corpus.document import Document
from enc2dec.corpus.formats.nested import keyed_table
from enc2dec.corpus.options import Options
from enc2dec.corpus.table import Column, Table
from enc2dec.errors import Note
from enc2dec.text import quoted

_BATCH = 4096


def recognise(document: Document) -> bool:
    data = document.file.data
    return data.startswith(b"PAR1") and (data.endswith(b"PAR1") or data[4:5] == b"\x15")


def read(document: Document, options: Options) -> Table:
    import pyarrow as pa

    cells: dict[str, list[str]] = {}
    left_out: dict[str, None] = {}
    try:
        for heading, array in _arrays(document):
            if (texts := _texts(array)) is None:
                left_out[heading] = None
            else:
                cells.setdefault(heading, []).extend(texts)
    except (pa.ArrowException, OSError, UnicodeError, KeyError):  # the last, for a lost column
        raise damaged("Parquet", document.name) from None
    kept = [heading for heading in cells if heading not in left_out]
    columns = [Column(number, heading, cells[heading]) for number, heading in enumerate(kept, 1)]
    message = f"Left out what is neither text nor a number: {', '.join(map(quoted, left_out))}."
    notes = [Note(message, "not-text", document.name)] if left_out else []
    rows = len(columns[0].cells) if columns else 0
    return keyed_table(document.name, columns, range(1, rows + 1), notes)


def _arrays(document: Document) -> Iterator[tuple[str, Any]]:
    """Each column a batch at a time, stopping as soon as they outgrow the limits."""
    import pyarrow.parquet as pq

    name, data = document.name, document.file.data
    about = pq.read_metadata(io.BytesIO(data))
    limits.check_table(about.num_rows, about.num_columns, name)
    groups = map(about.row_group, range(about.num_row_groups))
    chunks = [group.column(index) for group in groups for index in range(about.num_columns)]
    size = sum(max(chunk.total_uncompressed_size, chunk.num_values) for chunk in chunks)
    limits.check_unpacked(size, len(data), name)
    # One long text may stand for every row, so it stays in its dictionary until it is measured.
    coded = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
    file, size = pq.ParquetFile(io.BytesIO(data), read_dictionary=sorted(coded)), 0
    for group in range(about.num_row_groups):  # a batch cannot span two dictionaries
        for batch in file.iter_batches(_BATCH, [group], use_threads=False):
            for heading, array in _leaves(batch.schema.names, batch.columns, name):
                size += _size(array)
                limits.check_unpacked(size, len(data), name)
                yield heading, array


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

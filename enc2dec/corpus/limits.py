"""How much is read. Each limit is far above real use, and keeps a file from filling memory."""

from enc2dec.errors import Enc2DecError
from enc2dec.text import byte_size

MAX_BYTES = 2**30
MAX_RATIO = 500
"""Text shrinks about 4 times, and very repetitive text about 50."""
ANY_RATIO_BYTES = 2**26
MAX_LAYERS = 3
MAX_MEMBERS = 10_000
MAX_LINES = 50_000_000
MAX_LINE_LENGTH = 1_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 100_000_000
MAX_DEPTH = 100

_REMEDY = "Check that it is the right file, or use a part of it."
STREAMS = (
    "The commands inspect, build-vocab, train-tokenizer, audit, clean, plan and pack stream text, "
    "TSV, CSV, JSON Lines and Parquet of any size, and a pack opens in the loader. "
    "Elsewhere, use a part of it."
)


def too_large(what: str, limit: str, name: str) -> Enc2DecError:
    """For a limit on what is read into memory whole."""
    return Enc2DecError(f"{what} is over the limit of {limit}", STREAMS, name)


def over_limit(what: str, limit: str, name: str, line: int | None = None) -> Enc2DecError:
    return Enc2DecError(f"{what} is over the limit of {limit}", _REMEDY, name, line)


def check_unpacked(size: int, packed: int, name: str) -> None:
    """Refuse `size` bytes that came out of a file of `packed` bytes."""
    if size > MAX_BYTES:
        raise too_large("the decompressed file", byte_size(MAX_BYTES), name)
    check_ratio(size, packed, name)


def check_ratio(size: int, packed: int, name: str) -> None:
    if size > max(ANY_RATIO_BYTES, MAX_RATIO * packed):
        raise over_limit("the decompressed file", f"{MAX_RATIO} times its compressed size", name)


def check_table(rows: int, columns: int, name: str) -> None:
    """Empty cells count, since they take memory too."""
    for count, limit, unit in (
        (rows, MAX_LINES, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise over_limit("the table", f"{limit:,} {unit}", name)


def too_deep(name: str, line: int) -> Enc2DecError:
    return over_limit("the nesting", f"{MAX_DEPTH} levels", name, line)


def too_long(what: str, length: int, name: str, line: int) -> Enc2DecError:
    cause = f"the {what} has {length:,} characters, over the limit of {MAX_LINE_LENGTH:,}"
    return Enc2DecError(cause, f"Give each sentence or document a {what} of its own.", name, line)

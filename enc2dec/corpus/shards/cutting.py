"""Where one shard ends and the next begins: between lines, and never inside a record."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO

from enc2dec.corpus import limits
from enc2dec.corpus.shards.shard import SHARD_BYTES
from enc2dec.corpus.shards.text import Span

Unfinished = Callable[[bytes], bytes]
"""From some lines that begin with a record to the last record, if they do not hold its end."""
_SIP = 16
_LONGEST_RECORD = 4 * limits.MAX_LINE_LENGTH


def cut(
    wholes: Sequence[Span], rows: int, unfinished: Unfinished | None = None, skipped: int = 0
) -> Iterator[tuple[Span, ...]]:
    """About `rows` lines at a time, the same ones of each file. `skipped` lines hold no record."""
    with ExitStack() as stack:
        streams = [stack.enter_context(whole.file.open()) for whole in wholes]
        starts, first = [whole.start for whole in wholes], 1
        for stream, start in zip(streams, starts, strict=True):
            stream.seek(start)
        while any(start < whole.stop for start, whole in zip(starts, wholes, strict=True)):
            lines = _some_lines(streams[0], rows)
            count = len(lines) or rows
            if unfinished:
                records = b"".join(lines[max(0, skipped + 1 - first) :])
                count += _finish(streams[0], records, unfinished)
            for stream in streams[1:]:
                next(islice(stream, count - 1, count), None)
            stops = [min(s.tell(), whole.stop) for s, whole in zip(streams, wholes, strict=True)]
            edges = zip(wholes, starts, stops, strict=True)
            yield tuple(replace(whole, start=a, stop=b, first=first) for whole, a, b in edges)
            starts, first = stops, first + count


def _some_lines(stream: IO[bytes], rows: int) -> list[bytes]:
    lines: list[bytes] = []
    stop = stream.tell() + SHARD_BYTES // 2  # another file may hold as much again
    while len(lines) < rows and stream.tell() < stop:
        # Few at first, in case they are long, and then ever more.
        if not (sip := list(islice(stream, min(rows - len(lines), _SIP + len(lines) // 8)))):
            break
        lines += sip
    return lines


def _finish(stream: IO[bytes], text: bytes, unfinished: Unfinished) -> int:
    """Read on to the end of the record, and say how many lines that took."""
    size, count = len(unfinished(text)), 0
    while 0 < size < _LONGEST_RECORD and (line := stream.readline()):
        size, count = size + len(line), count + 1
        # Only the new line is looked at, or a long record would take quadratic time.
        if isinstance(unfinished, OpenQuote):
            size = size if b'"' not in line or unfinished(b'"' + line) else 0
        elif re.search(rb'["}\]]', line):
            size = len(unfinished(line))
    return count


@dataclass(frozen=True)
class OpenQuote:
    r"""A row whose quoted cell goes on below. A quote in the middle of a cell opens nothing.

    >>> OpenQuote(",")(b'5" disk,x\n"one\n')
    b'"one\n'
    """

    separator: str
    spaced: bool = False

    def __call__(self, lines: bytes) -> bytes:
        if b'"' not in lines:
            return b""
        # A byte is a character here, so this is as true of any encoding that extends ASCII.
        mark = re.escape(self.separator.encode())
        rest = b"[^%s\n]*+" % mark if self.separator.isascii() else b"(?:(?!%s).)*+" % mark
        quote = b' *"' if self.spaced else b'"'
        cell = b'(?:%s(?:[^"]++|"")*+"|(?!%s))%s' % (quote, quote, rest)
        rows = re.match(b"(?:%s(?:%s%s)*+\n)*+" % (cell, mark, cell), lines)
        return lines[rows.end() if rows else 0 :]


def open_json(lines: bytes) -> bytes:
    """The last line, unless it is a record from its first character to its last."""
    last = lines.rstrip().rpartition(b"\n")[2]
    return b"" if re.fullmatch(rb"|[{\[].*[}\]],?", last) else last + b"\n"

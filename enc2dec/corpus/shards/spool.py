"""Files on disk that can be read from any byte. A compressed one is first unpacked to scratch."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from enc2dec.corpus import limits
from enc2dec.corpus.containers.compression import compression_of, unpack
from enc2dec.corpus.source import is_container, size_of
from enc2dec.errors import Enc2DecError

BLOCK = 2**20


class Unstreamable(Enc2DecError):
    """Not a fault in the file: it can still be read whole, if it is small enough."""


def unstreamable(reason: str, name: str) -> Unstreamable:
    remedy = "Unpack it, split it, or export it as text, TSV, CSV, JSON Lines or Parquet."
    return Unstreamable(f"{reason}, so it can only be read whole", remedy, name)


@dataclass(frozen=True)
class OnDisk:
    """`name` is for messages. `path` is absolute, since a worker starts in another folder."""

    name: str
    path: str
    size: int
    changed: int

    @staticmethod
    def of(path: str | Path, name: str) -> "OnDisk":
        file = Path(path).expanduser().absolute()
        status = file.stat()
        return OnDisk(name, str(file), status.st_size, status.st_mtime_ns)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with Path(self.path).open("rb") as stream:
                status = os.fstat(stream.fileno())
                if (status.st_size, status.st_mtime_ns) != (self.size, self.changed):
                    cause = "the file has changed since it was opened"
                    raise Enc2DecError(cause, "Let it be written, then start again.", self.name)
                yield stream
        except OSError as error:
            cause = f"the file cannot be read ({error.strerror})"
            raise Enc2DecError(cause, "Check the path and its permissions.", self.name) from None

    def read(self, start: int, stop: int) -> bytes:
        with self.open() as stream:
            stream.seek(start)
            return stream.read(stop - start)

    def blocks(self) -> Iterator[bytes]:
        """Its content, unpacked if it is compressed."""
        kind, size = compression_of(self.read(0, 16)), 0
        with self.open() as stream:
            plain = iter(partial(stream.read, BLOCK), b"")
            for block in unpack(stream, kind, self.name) if kind else plain:
                size += len(block)
                limits.check_ratio(size, stream.tell(), self.name)
                yield block

    def head(self, size: int) -> bytes:
        """The first bytes of its content."""
        head = bytearray()
        for block in self.blocks():
            head += block
            if len(head) >= size:
                break
        return bytes(head[:size])


def find(name: str) -> OnDisk:
    if size_of(name) is None:
        raise unstreamable("this is not a file on disk", name)
    file = OnDisk.of(name, name)
    if is_container(file.head(512)):
        raise unstreamable("this is an archive or a workbook", name)
    return file


def is_compressed(file: OnDisk) -> bool:
    return compression_of(file.read(0, 16)) is not None


def unpacked(file: OnDisk, scratch: Path) -> OnDisk:
    return spool(file.blocks(), file.name, scratch) if is_compressed(file) else file


def spool(blocks: Iterable[bytes], name: str, scratch: Path) -> OnDisk:
    with scratch_file(name, scratch) as copy:
        copy.writelines(blocks)
    return OnDisk.of(copy.name, name)


@contextmanager
def scratch_file(name: str, scratch: Path) -> Iterator[IO[bytes]]:
    """Under a new name each time, so that a task may run twice. It goes with its folder."""
    try:
        with NamedTemporaryFile(dir=scratch, delete=False) as copy:
            yield copy
    except OSError as error:
        cause = f"a copy that can be read in parts cannot be written in {scratch.parent}"
        remedy = "Name a folder with --scratch that has room for it, and that all workers see."
        raise Enc2DecError(f"{cause} ({error.strerror})", remedy, name) from None

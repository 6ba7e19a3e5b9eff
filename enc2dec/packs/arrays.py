"""One array of a pack: a NumPy .npy file, with the SHA-256 of its numbers after them.

NumPy ignores that seal. We compare it with the manifest's, which finds an array that was cut short
or came from another pack by reading 32 bytes, however large it is.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np

from enc2dec.batching.mapped import map_file
from enc2dec.packs.manifest import Array, damaged, reading

HEADER, SEAL = 128, 32
BLOCK = 2**22


def open_array(path: Path, array: Array) -> np.ndarray:
    """Read-only. The system reads a page of it when that is first touched."""
    with reading(path):
        if (size := path.stat().st_size) != (whole := HEADER + array.nbytes + SEAL):
            fault = "is cut short" if size < whole else "is too long"
            raise damaged(f"this array {fault}: it has {size:,} bytes, not {whole:,}", path)
        memory = map_file(path, partial(open_array, path.absolute(), array))
    if memory[:HEADER] != _header(array) or memory[-SEAL:].hex() != array.sha256:
        raise damaged("this is not the array that was packed", path)
    return np.ndarray(array.count, array.dtype, memory, HEADER)


def hashed(path: Path, array: Array) -> "hashlib._Hash":
    """The hash of the numbers as they are in the file now."""
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        stream.seek(HEADER)
        for done in range(0, array.nbytes, BLOCK):
            digest.update(stream.read(min(BLOCK, array.nbytes - done)))
    return digest


class GrowingArray:
    """An array being written. Whatever its file holds beyond `array` is written over."""

    def __init__(self, path: Path, array: Array) -> None:
        path.touch()
        self.path, self.array, self._digest = path, array, hashed(path, array)

    @property
    def intact(self) -> bool:
        return self._digest.hexdigest() == self.array.sha256

    def append(self, numbers: np.ndarray) -> None:
        if not len(numbers):
            return
        data = np.ascontiguousarray(numbers, self.array.dtype).data
        with self._at_the_end() as stream:
            stream.write(data)
        self._digest.update(data)
        count, sha256 = self.array.count + len(numbers), self._digest.hexdigest()
        self.array = Array(dtype=self.array.dtype, count=count, sha256=sha256)

    def seal(self) -> None:
        with self._at_the_end() as stream:
            stream.write(self._digest.digest())
            stream.truncate()
            stream.seek(0)
            stream.write(_header(self.array))

    @contextmanager
    def _at_the_end(self) -> Iterator[BinaryIO]:
        with self.path.open("r+b") as stream:
            stream.seek(HEADER + self.array.nbytes)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())


def _header(array: Array) -> bytes:
    """Not left to NumPy, whose padding has changed before: a pack's bytes must never change.

    >>> len(_header(Array(dtype="<u2"))), len(_header(Array(dtype="<i8", count=10**15)))
    (128, 128)
    """
    text = f"{{'descr': '{array.dtype}', 'fortran_order': False, 'shape': ({array.count},), }}"
    return b"\x93NUMPY\x01\x00\x76\x00" + text.encode().ljust(HEADER - 11) + b"\n"

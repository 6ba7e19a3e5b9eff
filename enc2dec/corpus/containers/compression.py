"""gzip, bzip2, xz and Zstandard, told by their first bytes."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

from enc2dec.corpus import limits
from enc2dec.corpus.upload import Upload
from enc2dec.errors import Enc2DecError

DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError)
_PIECE = 2**20


def _opened(opener: Callable[[IO[bytes]], Any], stream: IO[bytes]) -> Iterator[bytes]:
    with opener(stream) as file:
        yield from iter(partial(file.read, _PIECE), b"")


def _zstd(stream: IO[bytes]) -> Iterator[bytes]:
    import zstandard

    # Its stream reader takes a file that is cut short for a whole one, so feed it by hand, and
    # in sips: 4 bytes can stand for 128 KiB.
    decompressor = zstandard.ZstdDecompressor(max_window_size=2**31)
    frame = None
    try:
        while sip := stream.read(2**10):
            frame = frame or decompressor.decompressobj()
            yield frame.decompress(sip)
            if frame.eof:
                stream.seek(-len(frame.unused_data), io.SEEK_CUR)
                frame = None
    except zstandard.ZstdError as error:
        raise OSError from error
    if frame:
        raise EOFError


COMPRESSIONS: dict[str, tuple[bytes, Callable[[IO[bytes]], Iterator[bytes]]]] = {
    "gzip": (rb"\x1f\x8b", partial(_opened, gzip.open)),
    "bzip2": (rb"BZh[1-9](1AY&SY|\x17rE8P)", partial(_opened, bz2.open)),
    "xz": (rb"\xfd7zXZ", partial(_opened, lzma.open)),
    "Zstandard": (rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", _zstd),
}


def decompress(file: Upload, packed: int) -> Upload | None:
    """None if it is not compressed. `packed` is the size of the outermost file.

    >>> decompress(Upload("a.gz", gzip.compress(b"sun")), 23).data
    b'sun'
    """
    if not (kind := compression_of(file.data)):
        return None
    stream, content = io.BytesIO(file.data), io.BytesIO()
    for piece in unpack(stream, kind, file.name):
        content.write(piece)
        limits.check_unpacked(content.tell(), min(packed, stream.tell()), file.name)
    return Upload(file.name, content.getvalue())


def compression_of(head: bytes) -> str | None:
    return next((kind for kind, (start, _) in COMPRESSIONS.items() if re.match(start, head)), None)


def unpack(stream: IO[bytes], kind: str, name: str) -> Iterator[bytes]:
    """In pieces, because a tiny file can unpack to more than all of memory."""
    try:
        yield from COMPRESSIONS[kind][1](stream)
    except DAMAGE:
        raise damaged(kind, name) from None


def damaged(kind: str, name: str) -> Enc2DecError:
    cause = f"the {kind} file is cut short or damaged"
    return Enc2DecError(cause, "Download or copy it again.", name)

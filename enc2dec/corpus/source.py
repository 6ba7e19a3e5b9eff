"""From a path or an upload to the bytes of a text file."""

import gzip
import io
import re
import zlib
from dataclasses import dataclass, field

from enc2dec.errors import Enc2DecError
from enc2dec.files import StrPath, read_bytes
from enc2dec.text import byte_size

MAX_BYTES = 2**30

_GZIP = b"\x1f\x8b"
_UNPACK = "Unpack it and give the text file inside."
_EXPORT = "Save it as tab-separated UTF-8 text."

# How each kind of file begins. Names are never consulted: they are too often wrong.
_NOT_TEXT = [
    (rb"PK\x03\x04.*(\[Content_Types\]|xl/|opendocument)", "a workbook or Office file", _EXPORT),
    (rb"\xd0\xcf\x11\xe0", "a workbook or Office file", _EXPORT),
    (rb"PAR1\x15", "a Parquet file", _EXPORT),
    (rb"%PDF-\d", "a PDF document", _EXPORT),
    (rb"\{\\rtf1", "a rich-text document", _EXPORT),
    (rb"PK(\x03\x04|\x05\x06)", "a zip archive", _UNPACK),
    (rb".{257}ustar(\x00|  \x00)", "a tar archive", _UNPACK),
    (rb"7z\xbc\xaf", "a 7z archive", _UNPACK),
    (rb"Rar!\x1a", "a RAR archive", _UNPACK),
    (rb"BZh[1-9]1AY&SY", "a bzip2 file", _UNPACK),
    (rb"\xfd7zXZ", "an xz file", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "a Zstandard file", _UNPACK),
    (_GZIP, "a gzip file inside a gzip file", _UNPACK),
]


@dataclass(frozen=True)
class Upload:
    """A file held in memory. It can stand wherever a path does."""

    name: str
    data: bytes = field(repr=False)


Source = StrPath | Upload


def load(source: Source) -> Upload:
    """The content of a file, gunzipped if need be, under the name that messages give it."""
    if isinstance(source, Upload):
        name, data = source.name, source.data
    else:
        name, data = str(source), read_bytes(source, MAX_BYTES)
    if not isinstance(data, bytes):
        cause = f"an upload holds bytes, not {type(data).__name__}"
        raise Enc2DecError(cause, "Give bytes, or use Corpus.from_text for text.", name)
    if len(data) > MAX_BYTES:
        raise _too_large("the file", name)
    if data.startswith(_GZIP):
        data = _gunzip(data, name)
    for signature, kind, remedy in _NOT_TEXT:
        if re.match(signature, data[:4096], re.DOTALL):
            raise Enc2DecError(f"this is {kind}, not plain text", remedy, name)
    return Upload(name, data)


def _gunzip(data: bytes, name: str) -> bytes:
    content = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            # In pieces, because a tiny file can unpack to more than all of memory.
            while piece := stream.read(2**20):
                content.write(piece)
                if content.tell() > MAX_BYTES:
                    raise _too_large("the decompressed file", name)
    except (EOFError, OSError, zlib.error):
        cause = "the gzip file is cut short or damaged"
        raise Enc2DecError(cause, "Download or copy it again.", name) from None
    return content.getvalue()


def _too_large(what: str, name: str) -> Enc2DecError:
    cause = f"{what} is over the limit of {byte_size(MAX_BYTES)}"
    return Enc2DecError(cause, "Check that it is the right file, or use a part of it.", name)

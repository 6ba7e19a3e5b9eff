"""From a path or an upload, through any compression and archives, to the files inside."""

import re
from dataclasses import replace

from enc2dec.corpus import limits
from enc2dec.corpus.containers.archive import TAR, ZIP, members_of
from enc2dec.corpus.containers.compression import compression_of, decompress
from enc2dec.corpus.containers.members import choose_members
from enc2dec.corpus.options import Options
from enc2dec.corpus.upload import Source, Upload
from enc2dec.errors import Enc2DecError, Note
from enc2dec.files import StrPath, as_path, read_bytes
from enc2dec.text import byte_size

_UNPACK = "Unpack it and give the files inside."
_EXPORT = "Save it as xlsx, CSV or plain text."

# How each kind of file begins. Names are never consulted: they are too often wrong.
_NOT_READ = [
    (rb"\xd0\xcf\x11\xe0", "an old or password-protected workbook or Office file", _EXPORT),
    (rb"%PDF-\d", "a PDF document", _EXPORT),
    (rb"\{\\rtf1", "a rich-text document", _EXPORT),
    (rb"7z\xbc\xaf", "a 7z archive", _UNPACK),
    (rb"Rar!\x1a", "a RAR archive", _UNPACK),
    (rb"version https://git-lfs", "a Git LFS pointer", "Fetch the real file with `git lfs pull`."),
]
_OFFICE_PARTS = {"[Content_Types].xml", "content.xml"}


def load(source: Source, options: Options) -> tuple[list[Upload], list[Note]]:
    """One file, or the two sides in an archive, under the names that messages give them."""
    if isinstance(source, Upload):
        name, data = source.name, source.data
    else:
        name = str(source)
        if (size_of(source) or 0) > limits.MAX_BYTES:
            raise limits.too_large("the file", byte_size(limits.MAX_BYTES), name)
        data = read_bytes(source, limits.MAX_BYTES)
    if not isinstance(data, bytes):
        cause = f"an upload holds bytes, not {type(data).__name__}"
        raise Enc2DecError(cause, "Give bytes, or use Corpus.from_text for text.", name)
    if len(data) > limits.MAX_BYTES:
        raise limits.too_large("the file", byte_size(limits.MAX_BYTES), name)
    return _unwrap(Upload(name, data), options, len(data), 0)


def size_of(path: StrPath) -> int | None:
    """None for anything but a file on disk: a pipe, or a mistake that reading it will explain."""
    try:
        file = as_path(path)
        return file.stat().st_size if file.is_file() else None
    except (OSError, Enc2DecError):
        return None


def is_container(head: bytes) -> bool:
    """Whether a file that begins like this holds other files, or is of a kind that is not read."""
    signatures = (ZIP, TAR, *(signature for signature, _, _ in _NOT_READ))
    return bool(compression_of(head)) or any(re.match(each, head) for each in signatures)


def is_workbook(file: Upload) -> bool:
    return any(member.name == "xl/workbook.xml" for member in members_of(file) or ())


def _unwrap(
    file: Upload, options: Options, packed: int, layers: int
) -> tuple[list[Upload], list[Note]]:
    if layers > limits.MAX_LAYERS:
        limit = f"{limits.MAX_LAYERS} layers"
        raise limits.over_limit("the nesting of compressed files", limit, file.name)
    if inner := decompress(file, packed):
        return _unwrap(inner, options, packed, layers + 1)
    members = members_of(file)
    if members is None or is_workbook(file):
        for signature, kind, remedy in _NOT_READ:
            if re.match(signature, file.data):
                raise Enc2DecError(f"this is {kind}, which is not read", remedy, file.name)
        return [file], []
    if any(member.name in _OFFICE_PARTS for member in members):
        cause = "this is an Office document or a workbook that is not xlsx"
        raise Enc2DecError(cause, _EXPORT, file.name)
    chosen, notes = choose_members(members, file.name, options)
    files = []
    for member in chosen:
        inside = _unwrap(member.read(packed), replace(options, member=None), packed, layers + 1)
        files += inside[0]
        notes += inside[1]
    return files, notes

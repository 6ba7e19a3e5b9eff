"""The files inside a zip or tar archive. They are read into memory, never written to disk."""

import io
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import IO, Any

from enc2dec.corpus import limits
from enc2dec.corpus.containers.compression import DAMAGE, damaged
from enc2dec.corpus.upload import Upload
from enc2dec.errors import Enc2DecError
from enc2dec.text import visible

ZIP, TAR = rb"PK(\x03\x04|\x05\x06)", rb"(?s).{257}ustar(\x00|  \x00)"


@dataclass(frozen=True)
class Member:
    archive: str
    name: str
    size: int
    open: Callable[[], IO[bytes] | Any]

    def read(self, packed: int) -> Upload:
        name = f"{self.archive}/{visible(self.name)}"
        limits.check_unpacked(self.size, packed, name)
        with _explained(name), self.open() as stream:  # never more than it declares
            return Upload(name, stream.read(self.size))

    def peek(self) -> bytes:
        with _explained(self.archive), self.open() as stream:
            return stream.read(2**12)


def members_of(file: Upload) -> list[Member] | None:
    """None if it is not an archive."""
    with _explained(file.name):
        if re.match(ZIP, file.data):
            zipped = zipfile.ZipFile(io.BytesIO(file.data))
            members = [
                Member(file.name, entry.filename, entry.file_size, partial(zipped.open, entry))
                for entry in zipped.infolist()[: limits.MAX_MEMBERS + 1]
                if not entry.filename.endswith("/")
            ]
        elif re.match(TAR, file.data):
            tarred = tarfile.TarFile(fileobj=io.BytesIO(file.data))
            members = [
                Member(file.name, entry.name, entry.size, partial(tarred.extractfile, entry))
                for entry in islice(filter(tarfile.TarInfo.isfile, tarred), limits.MAX_MEMBERS + 1)
            ]
        else:
            return None
    if len(members) > limits.MAX_MEMBERS:
        raise limits.over_limit("the archive", f"{limits.MAX_MEMBERS:,} files", file.name)
    return members


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError:  # zipfile's word for both
        cause = "the archive needs a password, or uses an unusual kind of compression"
        raise Enc2DecError(cause, "Unpack it and give the files inside.", name) from None
    except (*DAMAGE, zipfile.BadZipFile, tarfile.TarError, ValueError):
        raise damaged("archive", name) from None

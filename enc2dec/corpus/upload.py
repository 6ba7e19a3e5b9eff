"""A file's name and bytes."""

from dataclasses import dataclass, field

from enc2dec.files import StrPath


@dataclass(frozen=True)
class Upload:
    """A file held in memory. It can stand wherever a path does."""

    name: str
    data: bytes = field(repr=False)


Source = StrPath | Upload

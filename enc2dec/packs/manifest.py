"""pack.json: what a pack was made from, and what each of its files must be."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError

from enc2dec.config import CorpusSettings, TokenizerSettings
from enc2dec.errors import Enc2DecError
from enc2dec.files import StrPath, read_document
from enc2dec.text import quoted

FORMAT, VERSION = "enc2dec-pack", 1
MANIFEST, NOTES = "pack.json", "notes.json"
MAX_BYTES = 2**17
SIDES = ("src", "trg")
ARRAYS = (
    *(f"{side}.{part}.npy" for side in SIDES for part in ("ids", "offsets", "unknown")),
    *("lines.npy", "empty.npy"),
)
DOCUMENTS = ("src.tokenizer.json", "trg.tokenizer.json", NOTES)
FILES = (MANIFEST, *DOCUMENTS, *ARRAYS)
Dtype = Literal["|b1", "|u1", "<u2", "<i4", "<i8"]
MAKE_ONE = "Name a folder that `enc2dec pack` wrote."


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Array(_Record):
    dtype: Dtype
    count: NonNegativeInt = 0
    sha256: str = hashlib.sha256().hexdigest()

    @property
    def nbytes(self) -> int:
        return self.count * np.dtype(self.dtype).itemsize


class Origin(_Record):
    """The text and the settings. Paths are as they were given, and need not exist any more."""

    key: str
    """A hash of the pairs, their lines, and all that decides their ids."""
    name: str
    paths: tuple[str, str]
    monolingual: bool
    corpus: CorpusSettings
    tokenizer: TokenizerSettings


class Manifest(_Record):
    origin: Origin
    documents: dict[str, str]
    """The SHA-256 of each."""
    arrays: dict[str, Array]
    unknown: tuple[NonNegativeInt, NonNegativeInt] = (0, 0)
    """How many of each side's tokens are <unk>."""

    @property
    def pairs(self) -> int:
        return self.arrays["lines.npy"].count

    def to_json(self) -> str:
        fields = self.model_dump(exclude_none=True)
        return json.dumps({"format": FORMAT, "version": VERSION, **fields}, indent=1) + "\n"

    @classmethod
    def load(cls, path: Path) -> Self:
        with reading(path):
            path.stat()
        try:
            fields = json.loads(read_document(path, MAX_BYTES))
        except (ValueError, RecursionError):
            raise damaged("this is cut short, or is not valid JSON", path) from None
        if not isinstance(fields, dict) or fields.get("format") != FORMAT:
            raise Enc2DecError("this does not describe a pack", MAKE_ONE, path)
        if fields.get("version") != VERSION:
            cause = f"this pack has format version {quoted(fields.get('version'))}"
            remedy = f"This enc2dec reads version {VERSION}: upgrade it, or pack the text again."
            raise Enc2DecError(cause, remedy, path)
        try:
            manifest = cls.model_validate(fields)
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"]))
            raise damaged(f"the field {quoted(field)} is missing or damaged", path) from None
        except Enc2DecError as error:  # from the settings
            raise damaged(error.cause, path) from None
        if (set(manifest.arrays), set(manifest.documents)) != (set(ARRAYS), set(DOCUMENTS)):
            raise damaged("this does not list a pack's files", path)
        return manifest


def is_pack(path: StrPath) -> bool:
    """Whether it is meant as one. A damaged one counts, so that opening it names the damage."""
    try:
        return any((Path(path).expanduser() / name).is_file() for name in (MANIFEST, *ARRAYS))
    except (OSError, ValueError, RuntimeError):
        return False


def read_checked(folder: Path, name: str, manifest: Manifest) -> bytes:
    with reading(folder / name):
        data = (folder / name).read_bytes()
    if hashlib.sha256(data).hexdigest() != manifest.documents[name]:
        raise damaged("this is not the file that was packed with these ids", folder / name)
    return data


def damaged(cause: str, path: Path) -> Enc2DecError:
    return Enc2DecError(cause, "Copy the whole pack again, or pack the text again.", path)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise damaged("the pack lacks this file", path) from None
    except OSError as error:
        cause = f"the file cannot be read ({error.strerror})"
        raise Enc2DecError(cause, "Check the path and its permissions.", path) from None

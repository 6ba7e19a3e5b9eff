"""Reading and writing whole files, with errors that a person can act on."""

import glob
import os
import re
import secrets
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from enc2dec.errors import Enc2DecError
from enc2dec.text import byte_size, quoted

StrPath = str | os.PathLike[str]
WILDCARD = re.compile(r"\*+|\?|\[.+?\]")


def read_bytes(path: StrPath, limit: int) -> bytes:
    """The content of a file or pipe of at most `limit` bytes."""
    _check_path(path)
    try:
        file = Path(path).expanduser()
        if file.is_dir():
            raise Enc2DecError("this is a folder", "Name a file inside it.", path)
        if file.stat().st_size <= limit:
            with file.open("rb") as stream:
                data = stream.read(limit + 1)  # a pipe has no size until it is read
            if len(data) <= limit:
                return data
    except FileNotFoundError:
        raise Enc2DecError("there is no such file", "Check the path.", path) from None
    except (OSError, ValueError, RuntimeError) as error:
        cause = f"the file cannot be read ({_reason(error)})"
        raise Enc2DecError(cause, "Check the path and its permissions.", path) from None
    cause = f"the file is over the limit of {byte_size(limit)}"
    raise Enc2DecError(cause, "Check that it is the right file, or use a part of it.", path)


def read_document(path: StrPath, limit: int) -> str:
    """The text of a tokenizer or settings file."""
    return decode_document(read_bytes(path, limit), path)


def decode_document(data: bytes, path: StrPath) -> str:
    """UTF-8, or the UTF-16 with a byte-order mark that Windows tools write."""
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        remedy = "Check that it is the right file, and save it as UTF-8."
        raise Enc2DecError("this is not UTF-8 text", remedy, path, line) from None


def write_files(texts: Mapping[StrPath, str]) -> None:
    """Write UTF-8 files atomically: none is replaced until all are safely on disk."""
    for path in texts:
        _check_path(path)
    drafts: dict[Path, Path] = {}
    try:
        for path, text in texts.items():
            target = Path(path).expanduser().resolve()
            if target.exists() and not target.is_file():
                raise Enc2DecError("this is a folder or a device", "Name a file to write.", path)
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = target.with_name(f".{secrets.token_hex(8)}.part")
            with drafts[target].open("xb") as stream:
                stream.write(text.encode("utf-8", "backslashreplace"))
                stream.flush()
                os.fsync(stream.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    except (OSError, ValueError, RuntimeError) as error:
        cause = f"the file cannot be written ({_reason(error)})"
        raise Enc2DecError(cause, "Free some space or choose another place.", path) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def protect_inputs(inputs: Iterable[StrPath], outputs: Iterable[StrPath]) -> None:
    """Refuse an output that is also an input or another output, under any name or glob."""
    taken = [Path(file).expanduser() for path in inputs for file in matching(os.fspath(path))]
    for output in outputs:
        path = Path(output).expanduser()
        if any(_same_file(path, other) for other in taken):
            cause = "this output would overwrite a file that the command also uses"
            raise Enc2DecError(cause, "Choose another name for it.", output)
        taken.append(path)


def is_glob(path: str) -> bool:
    """A file that is really called "a[1].txt" is that file."""
    return bool(WILDCARD.search(path)) and not os.path.lexists(os.path.expanduser(path))  # noqa: PTH111


def matching(path: str) -> list[str]:
    """The files of a glob, in no order. Any other path stands for itself."""
    if not is_glob(path):
        return [path]
    folder, pattern = split_glob(path)
    found = glob.glob(glob.escape(folder) + pattern, recursive=True)  # noqa: PTH207
    return [file for file in found if not Path(file).is_dir()]


def split_glob(path: str) -> tuple[str, str]:
    """The folder that exists under just that name, even "data [old]/", and the rest."""
    path = os.path.expanduser(path)  # noqa: PTH111
    ends = [at + 1 for at, letter in enumerate(path) if letter in ("/", os.sep)]
    end = next((end for end in reversed(ends) if os.path.isdir(path[:end])), 0)  # noqa: PTH112
    return path[:end], path[end:]


def as_path(path: StrPath) -> Path:
    _check_path(path)
    try:
        if "\0" not in os.fspath(path):
            return Path(path).expanduser()
    except RuntimeError:  # ~ of a user who does not exist
        pass
    raise Enc2DecError(f"{quoted(os.fspath(path))} cannot be a path", "Check its spelling.")


def _check_path(path: object) -> None:
    if not isinstance(path, str | os.PathLike):
        raise Enc2DecError(f"{quoted(path)} is not a path", "Give the path of a file.")


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)

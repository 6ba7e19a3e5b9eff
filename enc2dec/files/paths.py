"""Which files a path or a glob stands for."""

import glob
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted

StrPath = str | os.PathLike[str]
WILDCARD = re.compile(r"\*+|\?|\[.+?\]")


def protect_inputs(inputs: Iterable[StrPath], outputs: Iterable[StrPath]) -> None:
    """Refuse an output that is also an input or another output, under any name or glob."""
    taken = [as_path(file) for path in inputs for file in matching(os.fspath(path))]
    for output in outputs:
        path = as_path(output)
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
    """With its ~ expanded. One that the system would not even take is refused here."""
    if not isinstance(path, str | os.PathLike):
        raise Enc2DecError(f"{quoted(path)} is not a path", "Give the path of a file.")
    with suppress(RuntimeError, UnicodeError):  # ~ of a user who does not exist; half a character
        if b"\0" not in os.fsencode(path):
            return Path(path).expanduser()
    raise Enc2DecError(f"{quoted(os.fspath(path))} cannot be a path", "Check its spelling.")


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def reason_of(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)

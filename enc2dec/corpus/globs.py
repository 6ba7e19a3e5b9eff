"""A corpus in many files: from one or two globs to its parts, each one file or two aligned ones."""

import glob
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from enc2dec.errors import Enc2DecError
from enc2dec.text import counted

_WILDCARD = re.compile(r"\*+|\?|\[.+?\]")
_NUMBER = re.compile(r"([0-9]+)")
_QUOTE = "Give one file, two aligned ones, or one or two globs in quotes, such as 'train.*.en'."


def is_glob(path: str) -> bool:
    """A file that is really called "a[1].txt" is that file."""
    return bool(_WILDCARD.search(path)) and not os.path.lexists(os.path.expanduser(path))  # noqa: PTH111


def find_parts(paths: Sequence[str]) -> list[tuple[str, ...]]:
    """In natural order, so that part 10 follows part 9. Two globs are matched one to one."""
    sides = [expand(path) for path in paths]
    for path, files in zip(paths, sides, strict=True):
        if not files:
            raise Enc2DecError("no file matches this glob", "Check the path.", path)
    if len(paths) == 2 and max(map(len, sides)) > 1:
        _check_partners(paths, sides)
    return list(zip(*sides, strict=True))


def expand(path: str) -> list[str]:
    if not is_glob(path):
        return [path]
    found = glob.glob(os.path.expanduser(path), recursive=True)  # noqa: PTH111, PTH207
    return sorted((file for file in found if not Path(file).is_dir()), key=_natural)


def expand_all(paths: Iterable[str]) -> list[str]:
    return [file for path in paths for file in expand(path)]


def from_shell(paths: Sequence[str]) -> list[str]:
    """The globs that a shell has expanded into three paths or more, if that is beyond doubt."""
    if len(paths) <= 2:
        return list(paths)
    series: dict[str, list[str]] = {}
    for path in paths:
        series.setdefault(_NUMBER.sub("0", path), []).append(path)
    globs = [pattern for files in series.values() if (pattern := _glob_of(files))]
    if len(series) > 2 or len(globs) < len(series):
        cause = f"a corpus cannot be {len(paths)} files, unless they are one or two numbered series"
        raise Enc2DecError(cause, _QUOTE)
    return globs


def as_parts(paths: Sequence[str]) -> str | None:
    """The glob of two files that may be parts 0 and 1, or 1 and 2, rather than two sides."""
    alike = len({_NUMBER.sub("0", path) for path in paths}) == 1 and len(set(paths)) > 1
    numbered = alike and not any(Path(path).suffix[1:].isdecimal() for path in paths)
    return _glob_of(paths) if numbered else None


def _glob_of(files: Sequence[str]) -> str | None:
    """One that matches these files and no others, in this order or in a shell's."""
    by_number = zip(*map(_NUMBER.split, files), strict=True)
    patterns = ["".join(glob.escape(each[0]) if len({*each}) == 1 else "*" for each in by_number)]
    if len(set(map(len, files))) == 1:
        letters = ["".join(sorted(set(each))) for each in zip(*files, strict=True)]
        patterns.append("".join(f"[{each}]" if each[1:] else glob.escape(each) for each in letters))
    return next((each for each in patterns if sorted(expand(each)) == sorted(files)), None)


def _natural(path: str) -> tuple[list[str | int], str]:
    return [int(part) if at % 2 else part for at, part in enumerate(_NUMBER.split(path))], path


def _check_partners(paths: Sequence[str], sides: list[list[str]]) -> None:
    """Equal counts are not enough: one side may lack part 3, and the other part 7."""
    remedy = "Each source file needs one target file with the same number or name."
    keys = [[_key(path, file) for file in files] for path, files in zip(paths, sides, strict=True)]
    for side in (0, 1) if all(map(is_glob, paths)) else ():
        others = set(keys[1 - side])
        for file, key in zip(sides[side], keys[side], strict=True):
            if key not in others:
                raise Enc2DecError(f"it has no partner among {paths[1 - side]}", remedy, file)
    if keys[0] != keys[1]:
        sizes = [counted(len(files), "file") for files in sides]
        cause = f"{paths[0]} is {sizes[0]} and {paths[1]} is {sizes[1]}, which do not pair up"
        raise Enc2DecError(cause, remedy)
    if paths[0] != paths[1] and (both := set(sides[0]) & set(sides[1])):
        raise Enc2DecError("both globs match this file", remedy, min(both))


def _key(pattern: str, file: str) -> tuple[int | str, ...]:
    """What the wildcards stand for in a file's name: their numbers, if they hold any.

    >>> _key("v2/train.*.en", "v2/train.007.en"), _key("*.en", "news.en")
    ((7,), ('news',))
    """
    fixed = _WILDCARD.split(os.path.expanduser(pattern).replace("**/", "**"))  # noqa: PTH111
    found = re.fullmatch("(.*?)".join(map(re.escape, fixed)), file, re.DOTALL)
    matched = "".join(found.groups()) if found else file
    return tuple(map(int, _NUMBER.findall(matched))) or (matched,)

"""A corpus in many files: from one or two globs to its parts, each one file or two aligned ones."""

import glob
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from enc2dec.errors import Enc2DecError
from enc2dec.files.paths import WILDCARD, is_glob, matching, split_glob
from enc2dec.text import counted

_PACKED = re.compile(r"\.(gz|bz2|xz|zst)$")
_NUMBER = re.compile(r"([0-9]+)")
_QUOTE = "Give one file, two aligned ones, or one or two globs in quotes, such as 'train.*.en'."


def find_parts(paths: Sequence[str]) -> list[tuple[str, ...]]:
    """In natural order, so that part 10 follows part 9. Two globs are matched one to one."""
    sides = [expand(path) for path in paths]
    for path, files in zip(paths, sides, strict=True):
        if not files:
            raise Enc2DecError("no file matches this glob", "Check the path.", path)
        if len(files) > 1:
            _check_files(files)
    if len(paths) == 2 and max(map(len, sides)) > 1:
        return _partners(paths, sides)
    return list(zip(*sides, strict=True))


def expand(path: str) -> list[str]:
    return sorted(matching(path), key=_natural)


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


def _check_files(files: Sequence[str]) -> None:
    found = set(files)
    for file in files:
        if not Path(file).is_file():
            cause = "the glob matches this, which is a broken link or no ordinary file"
            raise Enc2DecError(cause, "Mend it, or give a glob that leaves it out.", file)
        if (plain := _PACKED.sub("", file)) != file and plain in found:
            cause = f"the glob matches both this and {plain}, so its pairs would count twice"
            raise Enc2DecError(cause, "Give a glob that matches only one of them.", file)


def _partners(paths: Sequence[str], sides: list[list[str]]) -> list[tuple[str, ...]]:
    """Equal counts are not enough: one side may lack part 3, and the other part 7."""
    remedy = "Each source file needs one target file with the same number or name."
    if paths[0] != paths[1] and (both := set(sides[0]) & set(sides[1])):
        raise Enc2DecError("both globs match this file", remedy, min(both))
    names = list(map(_wild_parts, paths, sides))
    numbers = [[tuple(map(int, _NUMBER.findall(name))) for name in side] for side in names]
    numbered = all(all(side) and len(set(side)) == len(side) for side in numbers)
    keys: Sequence[Sequence[object]] = numbers if numbered else names
    src, trg = (dict(zip(keys[side], sides[side], strict=True)) for side in (0, 1))
    for own, others, path in (src, trg, paths[1]), (trg, src, paths[0]):
        if all(map(is_glob, paths)) and (alone := [own[key] for key in own if key not in others]):
            raise Enc2DecError(f"it has no partner among {path}", remedy, alone[0])
    if not len(src) == len(sides[0]) == len(sides[1]):
        sizes = [counted(len(files), "file") for files in sides]
        cause = f"{paths[0]} is {sizes[0]} and {paths[1]} is {sizes[1]}, which do not pair up"
        raise Enc2DecError(cause, remedy)
    return [(file, trg[key]) for key, file in src.items()]


def _wild_parts(path: str, files: Sequence[str]) -> list[str]:
    """What the wildcards stand for in each name, without compression or an ending that all share.

    >>> _wild_parts("v2/train.*.en", ["v2/train.007.en"]), _wild_parts("*", ["a.en.bz2", "b.en"])
    (['007'], ['a', 'b'])
    """
    folder, pattern = split_glob(path)
    fixed = map(re.escape, WILDCARD.split(pattern.replace("**/", "**")))
    shape = re.compile(re.escape(folder) + "(.*?)".join(fixed), re.DOTALL)
    names = [
        _PACKED.sub("", "/".join(filter(None, found.groups())) if found else file)
        for file, found in zip(files, map(shape.fullmatch, files), strict=True)
    ]
    endings = {name.rpartition(".")[2] if "." in name else None for name in names}
    shared = len(names) > 1 and len(endings) == 1 and None not in endings
    return [name.rpartition(".")[0] if shared else name for name in names]

"""A parser, and the inputs to try on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from benchmarks.fuzz.mutation import mutate

Files = dict[str, bytes]
"""One input: the name and content of each file in a folder."""


def damage_one(random: Random, files: Files) -> Files:
    name = random.choice(sorted(files))
    return files | {name: mutate(random, files[name])}


@dataclass(frozen=True)
class Target:
    sound: Callable[[], Sequence[Files]]
    """Inputs that `read` accepts."""
    read: Callable[[Path], object]
    """Parses a folder's files, and uses the result as its callers would."""
    vary: Callable[[Random, Files], Files] = damage_one


def write(folder: Path, files: Files) -> Path:
    """Leave these files in the folder, and no others."""
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.iterdir():
        old.unlink()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder


def files_in(folder: Path) -> Files:
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}

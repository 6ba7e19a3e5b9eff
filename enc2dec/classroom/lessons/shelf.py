"""The lessons that everybody is offered: the built-in ones, and the teacher's."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from enc2dec.classroom.lessons.reading import MAX_BYTES, parse_lesson
from enc2dec.classroom.lessons.records import Lesson
from enc2dec.errors import Enc2DecError
from enc2dec.files import StrPath, read_document

BUILT_IN = ("words", "bpe", "shifting", "padding", "memory", "bugs")
VARIABLE = "ENC2DEC_LESSONS"
"""`enc2dec app --lessons` passes its path this way."""
MAX_FILES = 50


@dataclass(frozen=True)
class Shelf:
    lessons: Mapping[str, Lesson]
    error: Enc2DecError | None = None
    """Why the teacher's lessons are missing. Visitors see it, so it names no folder."""


def read_lessons(path: StrPath) -> list[Lesson]:
    """One file, or a folder's .toml files in the order of their names."""
    found: list[StrPath] = [path]
    if os.path.isdir(folder := os.path.expanduser(path)):  # noqa: PTH111, PTH112  (never raise)
        named = sorted(Path(folder).glob("[!.]*.[tT][oO][mM][lL]"))
        found = [file for file in named if file.name != "enc2dec.toml"]  # that one is settings
        if not 1 <= len(found) <= MAX_FILES:
            cause = f"this folder holds {len(found):,} lesson files"
            raise Enc2DecError(cause, f"Give one with 1 to {MAX_FILES} .toml files.", path)
    return [parse_lesson(read_document(file, MAX_BYTES), str(file)) for file in found]


def offered() -> Shelf:
    return _shelf(os.environ.get(VARIABLE))


@cache
def _shelf(path: str | None) -> Shelf:
    """A teacher's lesson takes the place of a built-in one with the same name."""
    texts = {name: files(__package__) / "built_in" / f"{name}.toml" for name in BUILT_IN}
    lessons = {name: parse_lesson(file.read_text("utf-8"), name) for name, file in texts.items()}
    try:
        return Shelf(lessons | {each.name: each for each in (read_lessons(path) if path else ())})
    except Enc2DecError as error:
        name = Path(error.path or "").name
        return Shelf(lessons, Enc2DecError(error.cause, error.remedy, name, error.line))

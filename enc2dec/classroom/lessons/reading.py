"""A lesson's TOML file. An error in it names the file, the line, the step and the field."""

import re
from pathlib import PurePath
from typing import Any

from enc2dec.classroom.lessons.fields import MAX_TITLE, only, refuse, sentence
from enc2dec.classroom.lessons.records import Lesson
from enc2dec.classroom.lessons.steps import read_step
from enc2dec.config.base import SettingError
from enc2dec.config.toml import parse_toml
from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted, visible

VERSION = 1
MAX_BYTES = 2**18
MAX_STEPS = 50
_SYNTAX = 'Write field = "text", in straight quotes, and begin each step with [[step]].'


def parse_lesson(text: str, path: str) -> Lesson:
    """The lesson is named after its file.

    >>> parse_lesson('version = 1\\ntitle = "T"\\n[[step]]\\nquestion = "pad-cell"', "a.toml")
    ... # doctest: +ELLIPSIS
    Traceback (most recent call last):
    enc2dec.errors.Enc2DecError: a.toml, line 4: step 1, field question: there is no question ...
    """
    table, number, steps = parse_toml(text, path, _SYNTAX), 0, []
    try:
        _check_outline(table)
        title, summary = sentence(table, "title", MAX_TITLE, True), sentence(table, "summary")
        for step in table["step"]:
            number += 1
            steps.append(read_step(step))
    except SettingError as error:
        place = f"step {number}, " * bool(number) + f"field {visible(error.key[:80])}"
        line = _line_of(text, number, error.key)
        raise Enc2DecError(f"{place}: {error.cause}", error.remedy, path, line) from None
    return Lesson(PurePath(path).stem[:100], title, summary, tuple(steps))


def _check_outline(table: dict[str, Any]) -> None:
    if "version" not in table:
        raise refuse("version", "it is missing", f"Begin a lesson with version = {VERSION}.")
    if type(table["version"]) is not int or table["version"] != VERSION:
        remedy = f"This enc2dec reads version {VERSION}: upgrade it, or correct the number."
        raise refuse(
            "version", f"this lesson has format version {quoted(table['version'])}", remedy
        )
    only(table, ("version", "title", "summary", "step"), "a lesson")
    steps = table.get("step")
    if not (steps and isinstance(steps, list) and all(isinstance(step, dict) for step in steps)):
        raise refuse("step", "there is no list of steps", "Begin each step with a line [[step]].")
    if len(steps) > MAX_STEPS:
        remedy = f"The most is {MAX_STEPS}: split the lesson."
        raise refuse("step", f"there are {len(steps):,} steps", remedy)


def _line_of(text: str, step: int, way: str) -> int | None:
    """The line that sets most of a dotted field, or else the one where its step begins."""
    wanted, table = way.split("."), list[str]()
    best, depth, current = None, 0, 0
    for number, line in enumerate(text.split("\n"), start=1):
        if not (found := re.match(r"""\s*(\[*)([\w.\s"'-]+)[\]=]""", line[:200])):
            continue
        key = [part.strip(" \t\"'") for part in found[2].split(".")]
        if found[1] == "[[" and key == ["step"]:
            current, table = current + 1, []
            best = number if current == step else best
            continue
        if found[1]:
            table, key = key[1:] if current else key, []
        key = [*table, *key][: len(wanted)]
        if current == step and len(key) > depth and wanted[: len(key)] == key:
            best, depth = number, len(key)
    return best

"""The text that blocks are cut from, and where it parts into train and test."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from enc2dec.corpus import Corpus, limits
from enc2dec.corpus.options import Options
from enc2dec.corpus.source import is_workbook, load
from enc2dec.corpus.text.decoding import decode
from enc2dec.corpus.text.lines import unify_line_ends
from enc2dec.corpus.upload import Source, Upload
from enc2dec.errors import Enc2DecError, Note
from enc2dec.files.modules import import_object
from enc2dec.text import quoted

TextSource = Source | Iterable[str] | Callable[[], str | Iterable[str]]
"""A file, or lines, or a function that gives the text or its lines. A bare string is a path."""

_GIVE_TEXT = "Give a path, strings such as corpus.trg, or a function that returns text or strings."


@dataclass(frozen=True)
class Text:
    """Its lines end in LF, however they were saved."""

    name: str
    content: str = field(repr=False)
    notes: tuple[Note, ...] = ()

    def test_start(self, share: float) -> int:
        r"""The character at which the test part starts: a line's first, if one is near.

        >>> Text("a.txt", "one two\nthree\nfour\n").test_start(0.3)
        14
        """
        ideal = len(self.content) - round(len(self.content) * share)
        reach = min(ideal, len(self.content) - ideal) // 2
        low, high = ideal - reach, ideal + reach
        # A space belongs to the word after it, and a newline to the line before it.
        for gap, past in (("\n", 1), (" ", 0)):
            near = self.content.rfind(gap, low, ideal), self.content.find(gap, ideal, high)
            if found := [at + past for at in near if at >= 0]:
                return min(found, key=lambda at: abs(at - ideal))
        return ideal


def read_text(source: TextSource, encoding: str | None = None, name: str = "the text") -> Text:
    r"""
    >>> read_text(["a", "b"]).content, read_text(Upload("a.txt", b"a\r\nb")).content
    ('a\nb\n', 'a\nb')
    """
    if isinstance(source, str) and "\n" in source:
        raise Enc2DecError("this is text, where a path was expected", "Pass it as [text].")
    if isinstance(source, str | os.PathLike | Upload):
        name, content, notes = _from_file(source, encoding)
    else:
        content, notes = _from_python(source, name), []
    if not content.strip():
        raise Enc2DecError("there is no text in it", "Give one that has some.", name)
    content, line_ends = unify_line_ends(content, name)
    return Text(name, content, (*notes, *line_ends))


def import_text(name: str) -> Text:
    """The text behind module:attribute. This runs the module, so the name must be trusted."""

    def run() -> Any:
        found = import_object(name)
        return found() if callable(found) else found

    return read_text(run, name=name)


def _from_file(source: Source, encoding: str | None) -> tuple[str, str, list[Note]]:
    (file, *others), chosen = load(source, Options())
    if others or is_workbook(file):
        cause = "this holds two files" if others else "this is a workbook"
        raise Enc2DecError(cause, "Give one file of plain text.", file.name)
    content, guessed = decode(file, encoding)
    return file.name, content, [*chosen, *guessed]


def _from_python(source: Any, name: str) -> str:
    try:
        given = source() if callable(source) else source
        return given if isinstance(given, str) else _join(given, name)
    except Enc2DecError:
        raise
    except Exception as error:
        cause = f"the text's source raised {quoted(error, 200)}"
        remedy = "Correct its code. If it is named as module:attribute, run from its folder."
        raise Enc2DecError(cause, remedy, name) from error


def _join(lines: object, name: str) -> str:
    if isinstance(lines, bytes | Mapping | Corpus) or not isinstance(lines, Iterable):
        raise Enc2DecError(f"{quoted(lines)} is not text", _GIVE_TEXT, name)
    ended, size = [], 0
    for number, line in enumerate(lines, 1):
        if not isinstance(line, str):
            raise Enc2DecError(f"{quoted(line)} is not text", _GIVE_TEXT, name, number)
        ended.append(line if line.endswith("\n") else line + "\n")
        size += len(line)
        if size > limits.MAX_BYTES or number > limits.MAX_LINES:  # a generator may never end
            limit = f"{limits.MAX_BYTES:,} characters or {limits.MAX_LINES:,} lines"
            raise limits.over_limit("the text", limit, name)
    return "".join(ended)

"""The ways to write pairs in each format."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from enc2dec.errors import Note

Format = Literal["aligned", "tsv", "jsonl", "text"]
Columns = list[Sequence[str]]
_as_json = json.JSONEncoder(ensure_ascii=False).encode
"""`json.dumps` would make an encoder for each pair, which takes longer than the pair does."""


@dataclass(frozen=True)
class Layout:
    """What is written: a header, and a function from a pair to its line in each file."""

    line: Callable[[str, str], str] | None = None
    """None if each side has its own file."""
    header: str = ""

    def spell(self, columns: Columns) -> list[str]:
        files = [list(map(self.line, *columns))] if self.line else columns
        return ["\n".join([*lines, ""]) for lines in files]


@dataclass(frozen=True)
class Spelling:
    """A layout, the options to read it with, and what the user must then be told."""

    layout: Layout
    remark: str = ""
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def notes(self) -> list[Note]:
        return [Note(self.remark, "spelling")] if self.remark else []


def encoded(text: str) -> bytes:
    """As `write_files` writes it."""
    return text.encode("utf-8", "backslashreplace")


def json_pair(src: str, trg: str) -> str:
    r"""
    >>> print(json_pair("a\tb", "é"))
    {"src": "a\tb", "trg": "é"}
    """
    return f'{{"src": {_as_json(src)}, "trg": {_as_json(trg)}}}'


def _plain(src: str, trg: str) -> str:
    return f"{src}\t{trg}"


def _quoted(*cells: str) -> str:
    return "\t".join('"' + cell.replace('"', '""') + '"' for cell in cells)


_HEADER = "source\ttarget\n"
_LINES = (
    Spelling(Layout()),
    Spelling(Layout(), "Line 1 looks like a header: read it with --no-header.", {"header": False}),
    Spelling(
        Layout(),
        "It looks like another format: read it with --file-format text.",
        {"header": False, "file_format": "text"},
    ),
)
SPELLINGS: dict[Format, tuple[Spelling, ...]] = {
    "aligned": _LINES,
    "text": _LINES,
    "jsonl": (Spelling(Layout(json_pair)),),
    "tsv": (
        Spelling(Layout(_plain)),
        Spelling(
            Layout(_plain, _HEADER), "A header was added, or the first pair would be misread."
        ),
        Spelling(
            Layout(_quoted, _HEADER), "Cells are quoted under a header, or some would be misread."
        ),
    ),
}
"""The ways to write each format, plainest first."""

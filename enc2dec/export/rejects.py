"""The pairs that cleaning rejects, with their reasons: exactly as JSONL, or for a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from enc2dec.audit import Rejected
from enc2dec.errors import Enc2DecError

_KEYS = ("line", "trg_line", "reasons", "src", "trg")
# What a spreadsheet would take for a formula, number or date. The apostrophe is marked too, so
# that taking one off the start of a cell always gives the text back.
_NOT_PLAIN = re.compile(r"[\t\r']|\s*[-=+@＝＋－＠]|(?![eE]+\Z)[\d\s.,:/%eE-]+\Z")


def rejects_text(rejected: Sequence[Rejected], path: str) -> str:
    """The text of the file with this name."""
    return rejects_head(path, any(pair.path for pair in rejected)) + rejects_lines(rejected, path)


def rejects_head(path: str, several: bool) -> str:
    """`several` is whether the corpus has several files, which are then named."""
    if is_jsonl(path):
        return ""
    titles = ["line", "target line", "reasons", "source", "target"]
    titles += ["file", "target file"] * several
    return "\ufeff" + _csv([titles])  # without the mark, Excel reads a legacy encoding


def rejects_lines(rejected: Iterable[Rejected], path: str) -> str:
    if is_jsonl(path):
        records = (
            {key: getattr(pair, key) for key in _KEYS + ("path", "trg_path") * bool(pair.path)}
            for pair in rejected
        )
        return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return _csv(
        [pair.line, pair.trg_line, " ".join(pair.reasons), as_text(pair.src), as_text(pair.trg)]
        + [as_text(pair.path), as_text(pair.trg_path)] * bool(pair.path)
        for pair in rejected
    )


def is_jsonl(path: str) -> bool:
    suffix = PurePath(path).suffix.lower()
    if suffix not in (".jsonl", ".csv"):
        remedy = "Name a .jsonl, or a .csv for a spreadsheet."
        raise Enc2DecError("rejected pairs cannot be written so", remedy, path)
    return suffix == ".jsonl"


def _csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()


def as_text(cell: str) -> str:
    """
    >>> as_text("=1+1"), as_text("007"), as_text("sun")
    ("'=1+1", "'007", 'sun')
    """
    return "'" + cell if _NOT_PLAIN.match(cell) else cell

"""The pairs that cleaning rejects, with their reasons: exactly as JSONL, or for a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Iterable
from pathlib import PurePath

from enc2dec.audit import Rejected
from enc2dec.errors import Enc2DecError

# What a spreadsheet would take for a formula, number or date. The apostrophe is marked too, so
# that taking one off the start of a cell always gives the text back.
_NOT_PLAIN = re.compile(r"[\t\r']|\s*[-=+@＝＋－＠]|[\d\s.,:/%eE-]+\Z")


def rejects_text(rejected: Iterable[Rejected], path: str) -> str:
    """The text of the file with this name."""
    suffix = PurePath(path).suffix.lower()
    if suffix == ".jsonl":
        records = (
            {key: getattr(pair, key) for key in ("line", "trg_line", "reasons", "src", "trg")}
            for pair in rejected
        )
        return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    if suffix != ".csv":
        remedy = "Name a .jsonl, or a .csv for a spreadsheet."
        raise Enc2DecError("rejected pairs cannot be written so", remedy, path)
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["line", "target line", "reasons", "source", "target"])
    for pair in rejected:
        texts = as_text(pair.src), as_text(pair.trg)
        writer.writerow([pair.line, pair.trg_line, " ".join(pair.reasons), *texts])
    return "\ufeff" + text.getvalue()  # without the mark, Excel reads a legacy encoding


def as_text(cell: str) -> str:
    """
    >>> as_text("=1+1"), as_text("007"), as_text("sun")
    ("'=1+1", "'007", 'sun')
    """
    return "'" + cell if _NOT_PLAIN.match(cell) else cell

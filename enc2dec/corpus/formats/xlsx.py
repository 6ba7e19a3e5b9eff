"""An Excel workbook. A row's number in its sheet stands for its line."""

import io
import re
from typing import Any

from enc2dec.corpus import limits
from enc2dec.corpus.archive import members_of
from enc2dec.corpus.compression import damaged
from enc2dec.corpus.document import Document
from enc2dec.corpus.options import Options
from enc2dec.corpus.question import PREVIEWED, name_option
from enc2dec.corpus.rows import empty, tabulate
from enc2dec.corpus.sheets import choose_sheet
from enc2dec.corpus.source import is_workbook
from enc2dec.corpus.table import Table
from enc2dec.corpus.upload import Upload
from enc2dec.errors import Note, name_lines
from enc2dec.text import quoted

_FILLED = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
_PLACED = re.compile(rb"""\sr=["']([A-Za-z]*)(\d+)["']""")
_UNPLACED = re.compile(rb"<(?:\w+:)?c(?![^<>]*\sr=)[\s/>]")
_SHARED = re.compile(rb"""\bt=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,12})""")


def recognise(document: Document) -> bool:
    return is_workbook(document.file)


def read(document: Document, options: Options) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    name, notes = document.name, []
    _check_size(document.file)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(document.file.data))
        sheets = {title: book.get_sheet_by_name(title) for title in book.sheet_names}
    except CalamineError:
        raise damaged("xlsx", name) from None
    offered = [title for title, sheet in sheets.items() if sheet.height]
    if not offered:
        raise empty(name)
    if options.sheet is None:  # a sheet of one column, beside a table, is its notes
        offered = [title for title in offered if sheets[title].width > 1] or offered
    previews = {
        title: tuple("\t".join(map(_text, row)) for row in sheets[title].to_python(nrows=PREVIEWED))
        for title in offered
    }
    title = choose_sheet(previews, name, options.sheet, "sheet")
    if options.sheet is None and len(sheets) > 1:
        message = f"Read the sheet {quoted(title)}. To choose, set {name_option('sheet')}."
        notes.append(Note(message, "sheet", name))
    values = sheets[title].to_python(skip_empty_area=False)
    rows = [(line, tuple(map(_text, row))) for line, row in enumerate(values, 1)]
    if typed := [line for line, row in enumerate(values, 1) if set(map(type, row)) != {str}]:
        message = (
            f"Numbers and dates were read without their cell's format ({name_lines(typed)}): "
            "1.50 becomes 1.5, unless the cell holds text."
        )
        notes.append(Note(message, "typed-cells", name, typed))
    return tabulate(rows, name, options, notes)


def _text(value: Any) -> str:
    """
    >>> _text(7.0), _text(1.5), _text(True)
    ('7', '1.5', 'TRUE')
    """
    if isinstance(value, float):
        return f"{value:.15g}"  # as many digits as Excel shows
    return str(value).upper() if isinstance(value, bool) else str(value)


def _check_size(file: Upload) -> None:
    """calamine fills the rectangle around the cells, and copies a shared text to each cell."""
    members, packed = members_of(file) or [], len(file.data)
    limits.check_unpacked(sum(member.size for member in members), packed, file.name)
    lengths, used, area = list[int](), list[bytes](), 0
    for member in members:
        part = member.read(packed).data
        if member.name.casefold().endswith("sharedstrings.xml"):
            lengths = [len(item) for item in re.split(rb"<(?:\w+:)?si\b", part)[1:]]
        else:
            height, width = _extent(part)
            limits.check_table(height, width, file.name)
            area += height * width
            used += _SHARED.findall(part)
    copies = sum(lengths[index] for index in map(int, used) if index < len(lengths))
    limits.check_unpacked(max(copies, 8 * area), packed, file.name)


def _extent(sheet: bytes) -> tuple[int, int]:
    """At most how many rows and columns a sheet has. A cell with no place follows the last.

    >>> _extent(b'<row r="7"><c r="AB7"><v>1</v></c><c r="ZZ7" s="1"/></row>')
    (7, 28)
    """
    loose = re.split(rb"<(?:\w+:)?row\b", sheet) if _UNPLACED.search(sheet) else []
    places = (_PLACED if loose else _FILLED).findall(sheet)
    last = max({letters.upper() for letters, _ in places}, key=lambda c: (len(c), c), default=b"")
    width = sum(26**place * (letter - 64) for place, letter in enumerate(reversed(last[:4])))
    height = max((int(row[:12]) for _, row in places), default=0)
    return height + len(loose), width + max((len(_UNPLACED.findall(r)) for r in loose), default=0)

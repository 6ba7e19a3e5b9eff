"""An Excel workbook. A row's number in its sheet stands for its line."""

import io
from typing import Any

from enc2dec.corpus.containers.compression import damaged
from enc2dec.corpus.formats.xlsx_formulas import lost_to_formulas
from enc2dec.corpus.formats.xlsx_size import check_size
from enc2dec.corpus.options import Options
from enc2dec.corpus.question import PREVIEWED, name_option
from enc2dec.corpus.source import is_workbook
from enc2dec.corpus.tables.rows import empty, tabulate
from enc2dec.corpus.tables.sheets import choose_sheet
from enc2dec.corpus.tables.table import Table
from enc2dec.corpus.text.document import Document
from enc2dec.corpus.upload import Upload
from enc2dec.errors import Note, name_lines
from enc2dec.text import quoted


def recognise(document: Document) -> bool:
    return is_workbook(document.file)


def read(document: Document, options: Options) -> Table:
    name, notes = document.name, []
    sheets, hidden = _open(document.file)
    offered = list(sheets)
    if options.sheet is None:  # a sheet of one column, beside a table, is its notes
        offered = [title for title in offered if sheets[title].height]
        offered = [t for t in offered if sheets[t].width > 1 and t not in hidden] or offered
    if not offered:
        raise empty(name)
    previews = {
        title: tuple("\t".join(map(_text, row)) for row in sheets[title].to_python(nrows=PREVIEWED))
        for title in offered
    }
    title = choose_sheet(previews, name, options.sheet, "sheet")
    if options.sheet is None and len(sheets) > 1:
        message = f"Read the sheet {quoted(title)}. To choose, set {name_option('sheet')}."
        notes.append(Note(message, "sheet", name))
    values = sheets[title].to_python(skip_empty_area=False)
    # One stray cell can put a million empty rows above it.
    filled = {line: row for line, row in enumerate(values, 1) if row.count("") < len(row)}
    texts = {line: tuple(map(_text, row)) for line, row in filled.items()}
    rows = [(line, texts.get(line, ())) for line in range(1, len(values) + 1)]
    if typed := _typed_among_text(filled):
        message = (
            f"Numbers and dates were read without their cell's format ({name_lines(typed)}): "
            "1.50 becomes 1.5, unless the cell holds text."
        )
        notes.append(Note(message, "typed-cells", name, typed))
    if any("" in row for row in values) and (lost := lost_to_formulas(document.file, values)):
        message = (
            f"A formula with no value was read as empty ({name_lines(lost)}). "
            "If it is text that begins with =, + or -, give its cell the format Text."
        )
        notes.append(Note(message, "formulas", name, lost))
    return tabulate(rows, name, options, notes)


def _open(file: Upload) -> tuple[dict[str, Any], set[str]]:
    """The sheets that are not charts, and the titles of those that are hidden."""
    import python_calamine as calamine

    check_size(file)
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        listed = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        sheets = {sheet.name: book.get_sheet_by_name(sheet.name) for sheet in listed}
    except calamine.CalamineError:
        raise damaged("xlsx", file.name) from None
    return sheets, {s.name for s in listed if s.visible != calamine.SheetVisibleEnum.Visible}


def _typed_among_text(rows: dict[int, list[Any]]) -> list[int]:
    """The rows where Excel took a text for a number or a date. Ids and scores are meant so."""
    lines: set[int] = set()
    for column in zip(*rows.values(), strict=True):
        typed = [line for line, cell in zip(rows, column, strict=True) if not isinstance(cell, str)]
        if len(column) - column.count("") - len(typed) > 1:  # more text than a heading
            lines.update(typed)
    return sorted(lines)


def _text(value: Any) -> str:
    """
    >>> _text(7.0), _text(1.5), _text(True)
    ('7', '1.5', 'TRUE')
    """
    if isinstance(value, float):
        return f"{value:.15g}"  # as many digits as Excel shows
    return str(value).upper() if isinstance(value, bool) else str(value)

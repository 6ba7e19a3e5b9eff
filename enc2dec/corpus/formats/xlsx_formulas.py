"""The cells of a workbook whose text was taken for a formula, and so reads as nothing."""

import re
from typing import Any

from enc2dec.corpus.containers.archive import members_of
from enc2dec.corpus.formats.xlsx_size import column_number
from enc2dec.corpus.upload import Upload

# An error such as #NAME?, or a formula that no spreadsheet has worked out yet.
_FAILED = re.compile(
    rb"""<c r="([A-Z]{1,3})(\d{1,7})"(?:[^<>]*\bt="e"|[^<>]*><f>[^<]*</f>(?!<v>[^<]))"""
)


def lost_to_formulas(file: Upload, values: list[list[Any]]) -> list[int]:
    """The rows of a sheet that are empty where the workbook has such a cell."""
    lines = set()
    for member in members_of(file) or ():
        if member.name.startswith("xl/worksheets/"):
            for letters, digits in _FAILED.findall(member.read(len(file.data)).data):
                line, column = int(digits), column_number(letters)
                row = values[line - 1] if 0 < line <= len(values) else []
                if row[column - 1 : column] == [""]:
                    lines.add(line)
    return sorted(lines)

"""How much memory a workbook would take, found before it is opened."""

import re

from enc2dec.corpus import limits
from enc2dec.corpus.containers.archive import members_of
from enc2dec.corpus.upload import Upload

# Each part of a tag is matched once and for all, or a long one would take quadratic time.
_CELL_WITH = rb"<(?:\w+:)?c\s(?>[^<>]*?\b%s)[^<>]*+(?<!/)>"
_FILLED = re.compile(_CELL_WITH % rb"""r=["']([A-Za-z]+)(\d+)["']""")
_PLACED = re.compile(rb"""\sr=["']([A-Za-z]*)(\d+)["']""")
_UNPLACED = re.compile(rb"<(?:\w+:)?c(?![^<>]*\sr=)[\s/>]")
_SHARED = re.compile(_CELL_WITH % rb"""t=["']s["']""" + rb"\s*<(?:\w+:)?v>(\d{1,12})")


def check_size(file: Upload) -> None:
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


def column_number(letters: bytes) -> int:
    return sum(26**place * (letter - 64) for place, letter in enumerate(reversed(letters)))


def _extent(sheet: bytes) -> tuple[int, int]:
    """At most how many rows and columns a sheet has. A cell with no place follows the last.

    >>> _extent(b'<row r="7"><c r="AB7"><v>1</v></c><c r="ZZ7" s="1"/></row>')
    (7, 28)
    """
    loose = re.split(rb"<(?:\w+:)?row\b", sheet) if _UNPLACED.search(sheet) else []
    places = (_PLACED if loose else _FILLED).findall(sheet)
    last = max({letters.upper() for letters, _ in places}, key=lambda c: (len(c), c), default=b"")
    width = column_number(last[:4])
    height = max((int(row[:12]) for _, row in places), default=0)
    return height + len(loose), width + max((len(_UNPLACED.findall(r)) for r in loose), default=0)

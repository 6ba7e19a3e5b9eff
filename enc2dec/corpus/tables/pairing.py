"""From a table to pairs: two of its columns, each row with a line of its own."""

from collections.abc import Sequence
from dataclasses import replace
from operator import ge

from enc2dec.corpus import limits
from enc2dec.corpus.options import Options
from enc2dec.corpus.question import name_option
from enc2dec.corpus.sides import Sides
from enc2dec.corpus.tables.columns import choose_columns, find_column
from enc2dec.corpus.tables.rows import empty
from enc2dec.corpus.tables.table import ABSENT, Column, Table
from enc2dec.errors import Enc2DecError, Note, name_lines
from enc2dec.text import counted


def pair_up(table: Table, options: Options) -> Sides:
    """
    >>> table = Table("a.json", [Column(1, "en", "ab"), Column(2, "es", "xy")], lines=[1, 1])
    >>> list(pair_up(table, Options()).lines)
    [1, 2]
    """
    name = table.name
    if not (table.lines and table.columns):
        raise empty(name)
    lines, renumbered = numbered(table.lines, name)
    source, target, guesses = choose_sides(table, options)
    notes = [*table.notes, *renumbered, *guesses]
    sides = Sides(source.cells, target.cells, lines, notes, monolingual=source is target)
    check_cells(sides, name)
    return _without_absent(sides, name) if table.skips_absent else absent_as_empty(sides)


def choose_sides(table: Table, options: Options) -> tuple[Column, Column, list[Note]]:
    if len(table.columns) == 1:
        return table.columns[0], table.columns[0], [_monolingual(table, options)]
    return choose_columns(table.columns, table.name, options.src, options.trg)


def check_cells(sides: Sides, name: str) -> None:
    for cells in (sides.src, sides.trg):
        if len(longest := max(cells, key=len, default="")) > limits.MAX_LINE_LENGTH:
            raise limits.too_long("cell", len(longest), name, sides.lines[cells.index(longest)])


def absent_as_empty(sides: Sides) -> Sides:
    src, trg = ([cell or "" for cell in side] for side in (sides.src, sides.trg))
    return replace(sides, src=src, trg=trg)


def numbered(lines: Sequence[int], name: str) -> tuple[Sequence[int], list[Note]]:
    """A line number must name one pair, even if the whole file is one line."""
    if not any(map(ge, lines, lines[1:])):
        return lines, []
    message = f"Pairs share a line in {name}, so line numbers count its records instead."
    return range(1, len(lines) + 1), [Note(message, "numbered", name)]


def _monolingual(table: Table, options: Options) -> Note:
    if options.trg is not None:
        cause = "a target is asked for, but there is only one column of text"
        remedy = f"Give the other side as a second file, or set {name_option('separator')}."
        raise Enc2DecError(cause, remedy, table.name)
    if options.src is not None and table.columns[0].heading:
        find_column(table.columns, table.name, options.src)
    message = (
        f"{table.name} holds one text and no translation, so each line stands as both source and "
        "target. That serves for vocabularies, tokenizers and an audit, not for training a "
        "translator. If it has a partner, give that as a second file; if it has columns, set "
        f"{name_option('separator')}."
    )
    return Note(message, "monolingual", table.name)


def _without_absent(sides: Sides, name: str) -> Sides:
    pairs = zip(sides.src, sides.trg, strict=True)
    whole = [src is not ABSENT and trg is not ABSENT for src, trg in pairs]
    if all(whole):
        return sides
    if not any(whole):
        raise Enc2DecError("no unit has both sides", "Give a file that is translated.", name)
    skipped = [line for line, kept in zip(sides.lines, whole, strict=True) if not kept]
    message = (
        f"Skipped {counted(len(skipped), 'unit')} with a side missing ({name_lines(skipped)})."
    )
    return sides.only(whole, Note(message, "missing-side", name, skipped))

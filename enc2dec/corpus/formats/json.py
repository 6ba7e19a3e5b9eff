"""JSON and JSON Lines: records, flat or nested, or whole columns."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from enc2dec.corpus.formats.json_values import Item, values_in
from enc2dec.corpus.formats.nested import flatten, keyed_table
from enc2dec.corpus.options import Options
from enc2dec.corpus.question import PREVIEWED
from enc2dec.corpus.tables.labels import matches, may_be_label, meaning
from enc2dec.corpus.tables.pairing import numbered
from enc2dec.corpus.tables.rows import tabulate
from enc2dec.corpus.tables.sheets import choose_sheet
from enc2dec.corpus.tables.table import Row, Table, columns_of
from enc2dec.corpus.text.document import Document
from enc2dec.errors import Enc2DecError, Note
from enc2dec.text import quoted

_START = re.compile(
    r"""\s*+(?:(?:\[\s*+)*+\{\s*+(?:"[^"\n]*"|'[^'\n]*')\s*:|(?:\[\s*+){2,}+(?:"|-?\d+\s*,\s*"|\[|$)"""
    r"""|\[\s*+(?:-?\d+\s*,\s*)?"(?:[^"\\\n]|\\.)*+"\s*,\s*"|\[\s*\]\s*$)"""
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def recognise(document: Document) -> bool:
    head = [line for line in document.head if not line.lstrip().startswith("//")]
    if not head or re.search(r"[}\]]\t+[^\s\]},]", head[0]):  # a table whose first cell is JSON
        return False
    records = sum(line.startswith('{"') and line.endswith("}") for line in head)
    return bool(_START.match("\n".join(head))) or 2 * records > len(head)


def read(document: Document, options: Options) -> Table:
    text, name, notes = document.text, document.name, list[Note]()
    items = list(values_in(text, name))
    if len(items) == 1 and isinstance(items[0][1], dict):
        items, notes = _unwrap(items[0], text, name, options)
    refuse_half_characters(items, text, name)
    if items and all(isinstance(value, list) for _, value in items):
        lines, renumbered = numbered([line for line, _ in items], name)
        rows = as_rows(zip(lines, (value for _, value in items), strict=True))
        return tabulate(rows, name, options, notes + renumbered, ",")
    return as_table(items, name, notes)


def as_rows(lists: Iterable[Item]) -> list[Row]:
    return [(line, tuple(map(_cell, value))) for line, value in lists]


def as_table(items: Iterable[Item], name: str, notes: Sequence[Note] = ()) -> Table:
    records = ((line, flatten(value, name, line)) for line, value in items)
    return keyed_table(name, *columns_of(records, name), notes)


def _cell(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def _unwrap(item: Item, text: str, name: str, options: Options) -> tuple[list[Item], list[Note]]:
    """A file that is one object may be a record, but more often holds them."""
    line, whole = item
    lists = {key: value for key, value in whole.items() if value and isinstance(value, list)}
    tables = [key for key, value in lists.items() if isinstance(value[0], dict | list)]
    if tables:
        key = _choose_list(tables, whole, name, options)
        found = re.search(rf"{re.escape(json.dumps(key))}\s*:\s*(?=\[)", text)
        items = list(values_in(text, name, found.end())) if found else []
        if [value for _, value in items] != whole[key]:  # that was a namesake further in
            items = [(line, value) for value in whole[key]]
        if "columns" in lists and all(
            isinstance(row, list) for row in whole[key]
        ):  # pandas' "split"
            items = [
                (n, dict(zip(map(_cell, lists["columns"]), v, strict=False))) for n, v in items
            ]
        return items, [Note(f"Read the records under {quoted(key)}.", "records", name)]
    values = list(whole.values())
    if lists and (len(lists) > 1 or len(whole) == 1):  # {"en": [...], "de": [...]}
        if len(sizes := {len(value) for value in lists.values()}) > 1:
            cause = f"its lists differ in length, from {min(sizes):,} to {max(sizes):,} items"
            raise Enc2DecError(cause, "Give every column one item for each pair.", name)
        rows = zip(*lists.values(), strict=True)
        return [(line, dict(zip(lists, row, strict=True))) for row in rows], []
    if len(values) > 1 and all(isinstance(value, dict) for value in values):
        if all(key.isdecimal() for value in values for key in value):  # pandas' "columns"
            keys = dict.fromkeys(key for value in values for key in value)
            return [(line, {h: cells.get(k) for h, cells in whole.items()}) for k in keys], []
        return [(line, value) for value in values], []  # records by id
    asked = [str(choice) for choice in (options.src, options.trg) if choice is not None]
    headings = sum(
        bool(meaning(key) or may_be_label(key)) or any(matches(key, name) for name in asked)
        for key in whole
    )
    if 3 * headings < len(whole) and all(isinstance(value, str) for value in values):
        message = "Each key was read as a source, and its value as the target."
        pairs = [(line, {"source": key, "target": value}) for key, value in whole.items()]
        return pairs, [Note(message, "records", name)]
    return [item], []


def _choose_list(keys: list[str], whole: dict[str, Any], name: str, options: Options) -> str:
    """The lists of one file, such as "train" and "test", are chosen as sheets are."""
    previews = {
        key: tuple(json.dumps(value, ensure_ascii=False) for value in whole[key][:PREVIEWED])
        for key in keys
    }
    return choose_sheet(previews, name, options.sheet, "list")


def refuse_half_characters(items: list[Item], text: str, name: str) -> None:
    for line, value in items if re.search(r"\\u[dD][89a-fA-F]", text) else ():
        if any(_SURROGATE.search(key + cell) for key, cell in flatten(value, name, line).items()):
            cause = "the record holds half a character, such as \\ud83d without its partner"
            raise Enc2DecError(cause, "Repair the record, or delete it.", name, line)

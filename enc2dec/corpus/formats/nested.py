"""Nested records as columns: {"translation": {"en": ...}} has the column "translation.en"."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from enc2dec.corpus import limits
from enc2dec.corpus.tables.table import Column, Table
from enc2dec.errors import Note

MAX_ITEMS = 20
"""A longer list holds tokens or numbers, not a pair, and gives no columns."""


def flatten(record: Any, name: str, line: int, path: str = "", depth: int = 0) -> dict[str, str]:
    """
    >>> flatten({"id": None, "translation": {"en": "sun"}, "refs": ["sol"]}, "a.json", 1)
    {'id': '', 'translation.en': 'sun', 'refs.0': 'sol'}
    """
    if depth > limits.MAX_DEPTH:
        raise limits.too_deep(name, line)
    if isinstance(record, list):
        record = dict(enumerate(record)) if len(record) <= MAX_ITEMS else {}
    elif not isinstance(record, dict):
        text = record if isinstance(record, str) else "" if record is None else json.dumps(record)
        return {path[:-1] or "text": text}
    cells = {}
    for key, value in record.items():
        if isinstance(value, str):
            cells[f"{path}{key}"] = value
        else:
            cells |= flatten(value, name, line, f"{path}{key}.", depth + 1)
    return cells


def keyed_table(
    name: str, columns: Sequence[Column], lines: Sequence[int], notes: Sequence[Note]
) -> Table:
    """Each column also answers to its last key."""
    named = [replace(column, aliases=(column.heading.rpartition(".")[2],)) for column in columns]
    return Table(name, named, lines, notes)

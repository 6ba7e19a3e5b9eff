"""A tokenizer file held in memory, seen as bytes, lines or JSON."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from enc2dec.errors import Enc2DecError
from enc2dec.files import decode_document, parse_json
from enc2dec.text import quoted

MAX_BYTES = 2**28
RESTORE = "Restore the file, or make the tokenizer again."
Fields = dict[str, Any]
T = TypeVar("T")
# A comment or a Markdown fence above it is matched too, so that the error can point at that line.
_JSON = re.compile(r"""\s*((//|```).*+\s+)?(\{\s*(["'}]|$)|\[\s*[\["{])""")


@dataclass(frozen=True)
class Document:
    name: str
    data: bytes = field(repr=False)

    @cached_property
    def text(self) -> str:
        return decode_document(self.data, self.name)

    @cached_property
    def lines(self) -> list[tuple[int, str]]:
        """Those that are not blank, by number. A no-break space, say, may be a token."""
        lines = self.text.split("\n" if "\n" in self.text else "\r")
        stripped = (line.strip(" \r") for line in lines)
        return [(number, line) for number, line in enumerate(stripped, 1) if line.strip(" \t")]

    @cached_property
    def fields(self) -> Fields:
        """Its JSON object. A file that does not start like one has no fields."""
        if not _JSON.match(self.text):
            return {}
        fields = parse_json(self.text, self.name, "Correct it, or copy the file again.")
        return fields if isinstance(fields, dict) else {}

    def mostly(self, pattern: str) -> bool:
        """Whether most of its first lines match, so that a broken one can still be named."""
        first = [line for _, line in self.lines[:200]]
        return 2 * sum(bool(re.fullmatch(pattern, line)) for line in first) > len(first)

    def bad_line(self, number: int, line: str, expected: str) -> Enc2DecError:
        cause = f"{quoted(line)} is not {expected}"
        return Enc2DecError(cause, "Correct the line, or copy the file again.", self.name, number)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Errors that name no file get this one's name."""
        try:
            yield
        except Enc2DecError as error:
            path = error.path or self.name
            raise Enc2DecError(error.cause, error.remedy, path, error.line) from None


def required(fields: Fields, name: str, expected: type[T]) -> T:
    value = fields.get(name)
    if not isinstance(value, expected):
        raise damaged(name)
    return value


def damaged(name: str) -> Enc2DecError:
    return Enc2DecError(f'the field "{name}" is missing or damaged', RESTORE)


def merge_pairs(merges: list[Any], name: str) -> list[tuple[str, str]]:
    """A JSON list of merges, each written as ["a", "b"] or as "a b"."""
    pairs = []
    for number, merge in enumerate(merges, start=1):
        match merge.split(" ") if isinstance(merge, str) else merge:
            case [str(left), str(right)]:
                pairs.append((left, right))
            case _:
                cause = f'merge {number:,} of "{name}", {quoted(merge)}, is not two tokens'
                raise Enc2DecError(cause, RESTORE)
    return pairs

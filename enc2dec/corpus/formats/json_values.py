"""The values of a JSON file, each with its line, which the json module alone does not give."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from enc2dec.corpus import limits
from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted

Item = tuple[int, Any]
"""The line on which a value starts, and the value."""

_GAP = re.compile(r"[\s,\ufeff]*")


def values_in(text: str, name: str, start: int = 0, first: int | None = None) -> Iterator[Item]:
    r"""The values one after another, or the items of the one array. Numbers stay as written.

    With `first`, the text is some of the lines of a JSON Lines file, from that one on.

    >>> list(values_in('[{"a": 1.50},\n{"a": 2}]', "a.json"))
    [(1, {'a': '1.50'}), (2, {'a': '2'})]
    """
    decoder = json.JSONDecoder(
        parse_int=str, parse_float=str, parse_constant=str, strict=False, object_pairs_hook=_object
    )
    position = _skip(text, start)
    inside = first is None and opens_array(text, position)
    position, line, counted = position + inside, first or 1, 0
    while (position := _skip(text, position)) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        if inside and text[position] == "]":
            if start:
                return
            position = _skip(text, position + 1)
            inside = text.startswith("[", position)
            position += inside
            continue
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            cause = f"this is not valid JSON: {error.msg.removesuffix(' at').lower()} at "
            cause += quoted(text[error.pos : error.pos + 30])
            if (at := error.lineno + (first or 1) - 1) > line:
                cause += f" on line {at}"
            raise Enc2DecError(cause, "Repair the record, or delete it.", name, line) from None
        except KeyError as twice:
            cause = f"the key {quoted(twice.args[0])} appears twice in one object"
            raise Enc2DecError(cause, "Rename or delete one of them.", name, line) from None
        except RecursionError:
            raise limits.too_deep(name, line) from None
        yield line, value
    if inside:
        cause = "the JSON array is never closed, so the file may be cut short"
        raise Enc2DecError(cause, "Download or export it again.", name, line)


def opens_array(text: str, position: int) -> bool:
    """An array of texts that closes on its line, with more lines below, is a line of JSON Lines."""
    return text.startswith("[", position) and not re.match(
        r'\[ *["\d][^\n]*\][ ,]*\n\s*\[', text[position : position + limits.MAX_LINE_LENGTH]
    )


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The json module would keep the last of two equal keys, and say nothing."""
    found = dict(pairs)
    if len(found) < len(pairs):
        raise KeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return found

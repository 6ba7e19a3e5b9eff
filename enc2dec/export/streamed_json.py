"""JSON in pieces, for a record whose lists are too long to hold."""

import json
from collections.abc import Iterator


def json_pieces(value: object) -> Iterator[str]:
    """As `json.dumps` writes it. An iterator stands for one list, and yields parts of that list.

    >>> "".join(json_pieces({"a": [{"lines": iter([[1, 2], [], [3]])}]}))
    '{"a": [{"lines": [1, 2, 3]}]}'
    """
    if isinstance(value, Iterator):
        yield "["
        for number, part in enumerate(filter(None, value)):
            yield ", " * (number > 0) + json.dumps(part, ensure_ascii=False)[1:-1]
        yield "]"
    elif isinstance(value, dict):
        yield "{"
        for number, (key, item) in enumerate(value.items()):
            yield f"{', ' * (number > 0)}{json.dumps(key)}: "
            yield from json_pieces(item)
        yield "}"
    elif isinstance(value, list):
        yield "["
        for number, item in enumerate(value):
            yield ", " * (number > 0)
            yield from json_pieces(item)
        yield "]"
    else:
        yield json.dumps(value, ensure_ascii=False)

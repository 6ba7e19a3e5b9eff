"""Naming the text formats that are not read, so that none is mistaken for sentences."""

import re
from collections.abc import Sequence
from itertools import islice

EXPORT = "Convert it to one tab-separated file, or to two files with one sentence a line."

_XML = re.compile(
    r"\s*<(\?xml|!doctype|(tmx|xliff|html|srcset|refset|tstset|mteval|dataset)[\s>])", re.IGNORECASE
)
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[\s*"')
_SEPARATORS = {" ||| ": '" ||| "', ";": "semicolons", ",": "commas (CSV)", "|": '"|"'}


def markup_of(lines: Sequence[str]) -> str | None:
    """The structured format in which a file is written, if any.

    >>> markup_of(['{"en": "sun", "es": "sol"}']), markup_of(["<b>sun</b>"])
    ('JSON', None)
    """
    head = _head(lines)
    if not head or "\t" in head[0].strip():  # a table whose first cell happens to be code
        return None
    text = "\n".join(head)
    return "XML" if _XML.match(text) else "JSON" if _JSON.match(text) else None


def separator_of(lines: Sequence[str]) -> str | None:
    """The name of what seems to part the columns of a file without TABs.

    >>> separator_of(["sun;sol", "yes, sir;sí, señor"])
    'semicolons'
    """
    head = _head(lines)
    for separator, name in _SEPARATORS.items():
        if sum(separator in line for line in head) >= 0.9 * len(head):
            return name
    return None


def _head(lines: Sequence[str]) -> list[str]:
    return list(islice(filter(str.strip, lines), 50))

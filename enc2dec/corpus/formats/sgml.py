"""The <seg>s of a .sgm file, which looks like XML but has a bare & or < wherever its text does."""

import html
import re
from collections.abc import Iterator

from enc2dec.corpus.formats.xml import Node, refuse_entities
from enc2dec.corpus.text.document import Document
from enc2dec.errors import Enc2DecError

SETS = ("srcset", "refset", "tstset")
_TAG = re.compile(rf"<(/?)(seg|doc|{'|'.join(SETS)})(\s[^<>]*+)?>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\b(\w++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s/]+))""")
_ESCAPE = re.compile(r"&(amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")


def segments(document: Document) -> Iterator[Node]:
    """Each lies inside its <doc>, and that inside its set."""
    refuse_entities(document)
    text, line, counted = document.text, 1, 0
    current = doc = opened = None
    for tag in _TAG.finditer(text):
        line += text.count("\n", counted, tag.start())
        closes, name, written = tag[1], tag[2].lower(), tag[3] or ""
        if opened:
            if not (closes and name == "seg"):
                break
            inner = text[text.index(">", counted) + 1 : tag.start()]
            opened.content.append(_ESCAPE.sub(lambda escape: html.unescape(escape[0]), inner))
            yield opened
            opened = None
        elif not closes:
            attributes = {key.lower(): "".join(v) for key, *v in _ATTRIBUTE.findall(written)}
            if name in SETS:
                current = doc = Node(name, attributes, line)
            elif name == "doc":
                doc = Node(name, attributes, line, current)
            elif written.endswith("/"):
                yield Node(name, attributes, line, doc)
            else:
                opened = Node(name, attributes, line, doc)
        elif name in SETS:
            current = None
        counted = tag.start()
    if opened or current:
        node = opened or current
        assert node is not None
        cause = f"this <{node.tag}> is never closed"
        remedy = f"Add </{node.tag}> or, if the file is cut short, download it again."
        raise Enc2DecError(cause, remedy, document.name, node.line)

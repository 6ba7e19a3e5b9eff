"""XML, a unit at a time and with true line numbers. Nothing is expanded and nothing is fetched."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from enc2dec.corpus import limits
from enc2dec.corpus.options import Options
from enc2dec.corpus.text.document import Document
from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted

_PROLOGUE = r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+"
_ROOT = re.compile(_PROLOGUE + r"<(?:[\w.-]+:)?([\w.-]+)[\s/>]", re.DOTALL | re.IGNORECASE)
_LAID_OUT = re.compile(r"[ \t]*\n.*\n[ \t]*", re.DOTALL)
_PIECE = 2**16
_HEAD = 2**16


class Malformed(Enc2DecError):
    """The file is not well-formed XML."""


@dataclass(slots=True)
class Node:
    """An element. Tags are in lower case, without their namespace."""

    tag: str
    attributes: dict[str, str]
    line: int
    parent: "Node | None" = None
    content: list["str | Node"] = field(default_factory=list)

    def children(self, tag: str) -> list["Node"]:
        return [item for item in self.content if isinstance(item, Node) and item.tag == tag]

    def inside(self, *tags: str) -> "Node | None":
        """The nearest element around this one that has one of these tags."""
        node = self.parent
        while node and node.tag not in tags:
            node = node.parent
        return node

    def inherited(self, attribute: str) -> str:
        if attribute in self.attributes or not self.parent:
            return self.attributes.get(attribute, "")
        return self.parent.inherited(attribute)

    def text(self, without: Collection[str] = ()) -> str:
        """All the text inside, but for the indentation of one that stands on lines of its own."""
        plain = len(self.content) == 1 and self.content[0]
        text = plain if isinstance(plain, str) else "".join(self._pieces(without))
        return text.strip(" \t\n") if "\n" in text and _LAID_OUT.fullmatch(text) else text

    def _pieces(self, without: Collection[str]) -> Iterator[str]:
        for item in self.content:
            if isinstance(item, Node):
                if item.tag == "cp":  # XLIFF's way to write a character that XML forbids
                    yield _character(item.attributes.get("hex", ""))
                yield from item._pieces(without)
            elif self.tag not in without:
                yield item


def root_of(document: Document) -> str:
    """The tag of the outermost element, or "" if the file does not begin like XML."""
    found = _ROOT.match(document.decoded.lstrip()[:_HEAD])
    return found[1].lower() if found else ""


def recognise(document: Document) -> bool:
    """XML of a kind that no format took. A sentence that opens with a tag is not."""
    first = document.head[0].strip() if document.head else ""
    return "\t" not in first and bool(re.match(r"<(\?xml|!doctype|html[\s>])", first, re.I))


def refuse(document: Document, options: Options) -> NoReturn:
    refuse_entities(document)
    root = root_of(document)
    if root == "html":
        remedy = "If it was downloaded, the link may have led to a page about the file."
        raise Enc2DecError("this is a web page, not a corpus", remedy, document.name)
    cause = f"this is XML of an unknown kind, beginning with {quoted(root)}"
    remedy = "Give TMX, XLIFF, or WMT or IWSLT XML, or convert it to a table."
    raise Enc2DecError(cause, remedy, document.name)


def refuse_entities(document: Document) -> None:
    if (position := document.text.find("<!ENTITY")) >= 0:
        raise _entity("declares an entity", document, document.text.count("\n", 0, position) + 1)


def units(document: Document, tags: Collection[str]) -> Iterator[Node]:
    """The elements with these tags. Each knows those around it, but they do not keep it."""
    parser, finished = expat.ParserCreate(), list[Node]()
    parser.buffer_text = True
    # Space before the declaration is an error to XML, and an accident to everyone else.
    text = document.text.lstrip()
    above = document.text.count("\n", 0, len(document.text) - len(text))
    path, unit = [Node("", {}, 0)], list[Node]()

    def start(name: str, attributes: dict[str, str]) -> None:
        line = parser.CurrentLineNumber + above
        if len(path) > limits.MAX_DEPTH:
            raise limits.too_deep(document.name, line)
        node = Node(name.rpartition(":")[2].lower(), attributes, line, None, [])
        if unit:  # with no link back, a unit is freed as soon as it has been read
            path[-1].content.append(node)
        else:
            node.parent = path[-1]
            if node.tag in tags:
                unit.append(node)
        path.append(node)

    def end(name: str) -> None:
        node = path.pop()
        if unit and node is unit[0]:
            finished.append(unit.pop())

    def characters(data: str) -> None:
        if unit:
            path[-1].content.append(data)

    def entity(name: str, *details: object) -> None:
        what = f"{'declares' if len(details) > 1 else 'uses'} the entity {quoted(name)}"
        raise _entity(what, document, parser.CurrentLineNumber + above)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = characters
    parser.EntityDeclHandler = parser.SkippedEntityHandler = entity
    try:
        for position in range(0, len(text) + 1, _PIECE):
            parser.Parse(text[position : position + _PIECE], position + _PIECE > len(text))
            yield from finished
            finished.clear()
    except expat.ExpatError as error:
        cause = f"the XML is broken at column {error.offset + 1}: {expat.ErrorString(error.code)}"
        remedy = "Look there for a bare & or <, a control character, or a file that is cut short."
        raise Malformed(cause, remedy, document.name, error.lineno + above) from None


def _entity(what: str, document: Document, line: int) -> Enc2DecError:
    cause = f"the file {what}, and entities that expand or point outside are refused"
    return Enc2DecError(cause, "Write the text in its place.", document.name, line)


def _character(code: str) -> str:
    try:
        return chr(int(code, 16)).encode().decode()
    except (ValueError, OverflowError):
        return "\ufffd"

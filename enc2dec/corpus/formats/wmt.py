"""The test sets of WMT and IWSLT, as .sgm or XML. Segments belong together by their ids."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from enc2dec.corpus.formats import sgml, xml
from enc2dec.corpus.options import Options
from enc2dec.corpus.tables.table import Table, columns_of
from enc2dec.corpus.text.document import Document
from enc2dec.errors import Enc2DecError, Note, name_lines
from enc2dec.text import counted, quoted

_ROLES = {
    "src": "src",
    "ref": "ref",
    "hyp": "hyp",
    "srcset": "src",
    "refset": "ref",
    "tstset": "hyp",
}
Key = tuple[str, str, int]
"""A document's id, a segment's id, and how often that pair of ids came before."""


@dataclass
class Sets:
    """Each segment's texts by heading, and the line of the first."""

    texts: dict[Key, dict[str, str]] = field(default_factory=dict)
    lines: dict[Key, int] = field(default_factory=dict)
    aliases: dict[str, tuple[str, ...]] = field(default_factory=dict)


def recognise(document: Document) -> bool:
    return xml.root_of(document) in ("dataset", "mteval", *sgml.SETS)


def read(document: Document, options: Options) -> Table:
    return _table(_sets(document), document.name, [])


def read_two(source: Document, target: Document, options: Options) -> Table:
    """The first file is the source, whatever the two call themselves."""
    sets, others = _sets(source), _sets(target)
    notes = []
    for document, own, other in ((source, sets, others), (target, others, sets)):
        if lone := [key for key in own.texts if key not in other.texts]:
            lines = [own.lines[key] for key in lone]
            cause = (
                f"the other file has no partner for {counted(len(lone), 'segment')}, the first "
                f"being segment {quoted(lone[0][1])} of document {quoted(lone[0][0])}"
            )
            if not options.uneven or len(lone) == len(own.texts):
                remedy = "Check that both files are of the same test set, and whole."
                raise Enc2DecError(cause, remedy, document.name, lines[0])
            message = f"In {document.name}, {cause} ({name_lines(lines)})."
            notes.append(Note(message, "unmatched", document.name, lines))
    if any(others.lines.get(key, line) != line for key, line in sets.lines.items()):
        message = f"Segments were matched by their ids. Line numbers are those of {source.name}."
        notes.append(Note(message, "matched-by-id", source.name))

    both = Sets(lines=sets.lines)
    for role, own in (("source", sets), ("target", others)):
        names = {
            h: h if role == "source" or h not in sets.aliases else f"{h} 2" for h in own.aliases
        }
        both.aliases |= {names[h]: (role, *aliases[1:]) for h, aliases in own.aliases.items()}
        for key in sets.texts:
            cells = own.texts.get(key) or dict.fromkeys(names, "")
            both.texts.setdefault(key, {}).update({names[h]: text for h, text in cells.items()})
    return _table(both, source.name, notes)


def _table(sets: Sets, name: str, notes: list[Note]) -> Table:
    records = ((sets.lines[key], texts) for key, texts in sets.texts.items())
    return Table(name, *columns_of(records, name, sets.aliases), notes, skips_absent=True)


def _sets(document: Document) -> Sets:
    if xml.root_of(document) in sgml.SETS:
        return _gather(sgml.segments(document))
    try:
        return _gather(xml.units(document, {"seg"}))
    except xml.Malformed:
        if xml.root_of(document) != "mteval":
            raise
    return _gather(sgml.segments(document))  # IWSLT's files, too, have the odd bare &


def _gather(segments: Iterable[xml.Node]) -> Sets:
    sets, seen = Sets(), Counter[tuple[str, str, str]]()
    for segment in segments:
        if not (side := segment.inside(*_ROLES)):
            continue
        role, doc = _ROLES[side.tag], segment.inside("doc") or side
        authors = map(segment.inherited, ("translator", "system", "refid", "sysid"))
        author = "" if role == "src" else next(filter(None, authors), "")
        language = segment.inherited("lang") or segment.inherited(
            "srclang" if role == "src" else "trglang"
        )
        heading = " ".join(filter(None, dict.fromkeys([role, language, author])))
        # A language names its reference, not the systems' attempts at it.
        known = {"src": ("source", language), "ref": ("target", language, author)}
        sets.aliases.setdefault(heading, known.get(role, (role, author)))
        ids = (
            doc.attributes.get("docid") or doc.attributes.get("id", ""),
            segment.attributes.get("id", ""),
        )
        key = (*ids, seen[heading, *ids])
        seen[heading, *ids] += 1
        sets.texts.setdefault(key, {})[heading] = segment.text()
        sets.lines.setdefault(key, segment.line)
    return sets

"""XLIFF 1.2, whose rows are its <trans-unit>s, and 2.0, whose rows are its <segment>s."""

from collections.abc import Iterator

from enc2dec.corpus.formats import xml
from enc2dec.corpus.formats.inline import Segments
from enc2dec.corpus.options import Options
from enc2dec.corpus.tables.table import Record, Table, columns_of
from enc2dec.corpus.text.document import Document
from enc2dec.errors import Note, name_lines
from enc2dec.text import counted

_LANGUAGE = {"source": ("source-language", "srcLang"), "target": ("target-language", "trgLang")}


def recognise(document: Document) -> bool:
    return xml.root_of(document) == "xliff"


def read(document: Document, options: Options) -> Table:
    segments = Segments(document.name, options)
    aliases: dict[str, tuple[str, ...]] = {}
    locked: list[int] = []

    def records() -> Iterator[Record]:
        for unit in xml.units(document, {"trans-unit", "segment"}):
            if unit.inherited("translate") == "no":
                locked.append(unit.line)
                continue
            texts = {}
            for role, (old, new) in _LANGUAGE.items():
                for side in unit.children(role)[:1]:
                    # One file may hold several languages, so the role alone is no heading.
                    language = unit.inherited(old) or unit.inherited(new)
                    heading = f"{role} {language}".strip()
                    aliases[heading] = (role, language)
                    texts[heading] = segments.text(side)
            yield unit.line, texts

    columns, lines = columns_of(records(), document.name, aliases)
    notes = segments.notes
    if locked:
        message = f"Skipped {counted(len(locked), 'unit')} marked as not to be translated"
        notes.append(Note(f"{message} ({name_lines(locked)}).", "locked", document.name, locked))
    return Table(document.name, columns, lines, notes, skips_absent=True)

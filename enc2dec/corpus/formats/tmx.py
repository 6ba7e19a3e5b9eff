"""A translation memory: each <tu> is a row, and each language a column."""

from collections.abc import Iterator
from dataclasses import replace

from enc2dec.corpus.formats import xml
from enc2dec.corpus.formats.inline import Segments
from enc2dec.corpus.options import Options
from enc2dec.corpus.tables.labels import matches
from enc2dec.corpus.tables.table import Record, Table, columns_of
from enc2dec.corpus.text.document import Document
from enc2dec.errors import Note, name_lines


def recognise(document: Document) -> bool:
    return xml.root_of(document) == "tmx"


def read(document: Document, options: Options) -> Table:
    segments = Segments(document.name, options)
    header: dict[str, str] = {}
    repeated: list[int] = []

    def records() -> Iterator[Record]:
        for unit in xml.units(document, {"header", "tu"}):
            if unit.tag == "header":
                header.update(unit.attributes)
                continue
            texts: dict[str, str] = {}
            for variant in unit.children("tuv"):
                language = variant.attributes.get("xml:lang") or variant.attributes.get("lang", "?")
                if language in texts:
                    repeated.append(variant.line)
                else:
                    texts[language] = "".join(map(segments.text, variant.children("seg")))
            yield unit.line, texts

    columns, lines = columns_of(records(), document.name)
    source = header.get("srclang", "")
    columns = [
        replace(column, aliases=("source" if matches(column.heading, source) else column.heading,))
        for column in columns
    ]
    notes = segments.notes
    if repeated:
        message = f"Left out a unit's second text in the same language ({name_lines(repeated)})."
        notes.append(Note(message, "second-variant", document.name, repeated))
    return Table(document.name, columns, lines, notes, skips_absent=True)

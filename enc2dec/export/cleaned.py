"""A corpus as aligned files, TSV or JSONL. Each is read back before it is handed over.

A reader has to guess about headers and quotes, so the only sure test of a file is to read it.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np

from enc2dec.audit.access import AnyCorpus
from enc2dec.audit.numbering import Numbering
from enc2dec.corpus import Corpus, Upload, read_corpus
from enc2dec.errors import Enc2DecError, Note
from enc2dec.export.spellings import SPELLINGS, Columns, Format, Spelling, encoded
from enc2dec.ragged import Ints
from enc2dec.text import counted

_TABLES: dict[str, Format] = {".tsv": "tsv", ".jsonl": "jsonl"}
_NOT_WRITTEN = r"\.(gz|bz2|xz|zst|zip|csv|json|parquet|xlsx?|tmx|xlf|xliff|xml|sgm)"
_BREAKS = {"tsv": "\r\n\t", "aligned": "\r\n", "text": "\r\n", "jsonl": ""}


@dataclass(frozen=True)
class CorpusFiles:
    texts: dict[str, str]
    notes: tuple[Note, ...]
    options: dict[str, Any]
    """What `read_corpus` needs to read them back."""


def format_of(paths: Sequence[str], monolingual: bool) -> Format:
    """
    >>> format_of(["a.en", "a.de"], False), format_of(["a.TSV"], False), format_of(["a.en"], True)
    ('aligned', 'tsv', 'text')
    """
    suffixes = [PurePath(path).suffix.lower() for path in paths]
    plain = not any(suffix in _TABLES or re.fullmatch(_NOT_WRITTEN, suffix) for suffix in suffixes)
    if plain and len(paths) == (1 if monolingual else 2):
        return "text" if monolingual else "aligned"
    if not monolingual and len(paths) == 1 and suffixes[0] in _TABLES:
        return _TABLES[suffixes[0]]
    choices = "one plain text file" if monolingual else "two plain text files, a .tsv or a .jsonl"
    raise Enc2DecError("this corpus cannot be written so", f"Name {choices}.", " and ".join(paths))


def formats_for(corpus: AnyCorpus) -> list[Format]:
    """The formats that can hold a corpus, starting with the nearest to its own."""
    if corpus.monolingual:
        return ["text"]
    if corpus.paths[0] != corpus.paths[1]:
        return ["aligned", "tsv", "jsonl"]
    is_json = ".json" in corpus.paths[0].lower()
    return ["jsonl", "tsv", "aligned"] if is_json else ["tsv", "jsonl", "aligned"]


def default_names(corpus: AnyCorpus, format: Format) -> list[str]:
    """train.en.gz and train.de.gz become clean.en and clean.de."""
    if format != "aligned":
        return [f"clean.{'txt' if format == 'text' else format}"]
    ends = [PurePath(re.sub(f"{_NOT_WRITTEN}$", "", path)).suffix for path in corpus.paths]
    usable = ends[0] != ends[1] and all(re.fullmatch(r"\.[A-Za-z]{2,3}", end) for end in ends)
    return [f"clean{end}" for end in (ends if usable else (".src", ".trg"))]


def corpus_files(corpus: Corpus, paths: Sequence[str]) -> CorpusFiles:
    r"""The text of each file. Their number and names decide the format.

    >>> corpus_files(Corpus.from_pairs([("red\nfox", "zorro")]), ["a.en", "a.es"]).texts
    {'a.en': 'red fox\n', 'a.es': 'zorro\n'}
    """
    format = format_of(paths, corpus.monolingual)
    require_pairs(len(corpus), corpus.name)
    columns, flattened = on_one_line(corpus, format)
    files: dict[str, str] = {}

    def reads_back(spelling: Spelling) -> bool:
        layout = spelling.layout
        texts = (guarded(encoded(layout.header + text)) for text in layout.spell(columns))
        uploads = list(map(Upload, paths, texts))
        files.update({upload.name: upload.data.decode() for upload in uploads})
        try:
            found = read_corpus(*uploads, **spelling.options)
        except Enc2DecError:
            return False
        return (found.src, found.trg) == (tuple(columns[0]), tuple(columns[-1]))

    spelling = first_that_reads_back(format, paths, reads_back)
    notes = (*flattening_notes(corpus, flattened, format), *spelling.notes)
    return CorpusFiles(files, notes, spelling.options)


def require_pairs(count: int, name: str) -> None:
    if not count:
        raise Enc2DecError("these rules reject every pair", "Choose fewer filters.", name)


def first_that_reads_back(
    format: Format, paths: Sequence[str], reads_back: Callable[[Spelling], bool]
) -> Spelling:
    for spelling in SPELLINGS[format]:
        if reads_back(spelling):
            return spelling
    remedy = "Reject the empty pairs and repair the control characters, or write a .jsonl."
    raise Enc2DecError("these pairs would not read back as they are", remedy, " and ".join(paths))


def on_one_line(corpus: Corpus, format: Format) -> tuple[Columns, Ints]:
    """The sides, with a space for whatever would break a pair in two, and the rows that had any."""
    columns: Columns = [corpus.src] if corpus.monolingual else [corpus.src, corpus.trg]
    marks = _BREAKS[format]
    if not any(mark in whole for whole in map("".join, columns) for mark in marks):
        return columns, np.empty(0, np.int64)
    breaks = re.compile(rf"\r\n|[{marks}]")
    rows = sorted({row for side in columns for row, text in enumerate(side) if breaks.search(text)})
    return [[breaks.sub(" ", text) for text in side] for side in columns], np.array(rows)


def flattening_notes(corpus: AnyCorpus, rows: Ints, format: Format) -> list[Note]:
    if not len(rows):
        return []
    numbering = Numbering.of(corpus)
    message = (
        f"In {counted(len(rows), 'pair')}, a line break{' or TAB' * (format == 'tsv')} was written "
        f"as a space, to keep the pair whole ({numbering.name(rows)}). JSONL would keep it."
    )
    return [Note(message, "line-breaks", corpus.name, numbering.index.lines_of(rows).tolist())]


def guarded(start: bytes) -> bytes:
    """A reader takes one byte-order mark off the start of a file, so give it one to take."""
    return BOM_UTF8 * start.startswith(BOM_UTF8) + start

"""A corpus as aligned files, TSV or JSONL. Each is read back before it is handed over.

A reader has to guess about headers and quotes, so the only sure test of a file is to read it.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Literal

from enc2dec.corpus import Corpus, Upload, read_corpus
from enc2dec.errors import Enc2DecError, Note, name_lines
from enc2dec.text import counted

Format = Literal["aligned", "tsv", "jsonl", "text"]
Columns = list[Sequence[str]]

_TABLES: dict[str, Format] = {".tsv": "tsv", ".jsonl": "jsonl"}
_NOT_WRITTEN = r"\.(gz|bz2|xz|zst|zip|csv|json|parquet|xlsx?|tmx|xlf|xliff|xml|sgm)"
_BREAKS = {"tsv": r"\r\n|[\r\n\t]", "aligned": r"\r\n|[\r\n]", "text": r"\r\n|[\r\n]"}


@dataclass(frozen=True)
class CorpusFiles:
    texts: dict[str, str]
    notes: tuple[Note, ...]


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


def formats_for(corpus: Corpus) -> list[Format]:
    """The formats that can hold a corpus, starting with the nearest to its own."""
    if corpus.monolingual:
        return ["text"]
    if corpus.paths[0] != corpus.paths[1]:
        return ["aligned", "tsv", "jsonl"]
    is_json = ".json" in corpus.paths[0].lower()
    return ["jsonl", "tsv", "aligned"] if is_json else ["tsv", "jsonl", "aligned"]


def default_names(corpus: Corpus, format: Format) -> list[str]:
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
    if not len(corpus):
        raise Enc2DecError("these rules reject every pair", "Choose fewer filters.", corpus.name)
    columns, notes = _on_one_line(corpus, format)
    for texts, options, remark in _spellings(columns, format):
        # A reader takes one byte-order mark off the start of a file, so give it one to take.
        files = {
            p: "\ufeff" * t.startswith("\ufeff") + t for p, t in zip(paths, texts, strict=True)
        }
        if _reads_back(files, columns, options):
            return CorpusFiles(files, (*notes, *([Note(remark, "spelling")] if remark else [])))
    remedy = "Reject the empty pairs and repair the control characters, or write a .jsonl."
    raise Enc2DecError("these pairs would not read back as they are", remedy, " and ".join(paths))


def _on_one_line(corpus: Corpus, format: Format) -> tuple[Columns, list[Note]]:
    columns: Columns = [corpus.src] if corpus.monolingual else [corpus.src, corpus.trg]
    if format == "jsonl":
        return columns, []
    breaks = re.compile(_BREAKS[format])
    rows = sorted({row for side in columns for row, text in enumerate(side) if breaks.search(text)})
    if not rows:
        return columns, []
    lines = corpus.lines[rows].tolist()
    message = (
        f"In {counted(len(rows), 'pair')}, a line break{' or TAB' * (format == 'tsv')} was written "
        f"as a space, to keep the pair whole ({name_lines(lines)}). JSONL would keep it."
    )
    flat: Columns = [[breaks.sub(" ", text) for text in side] for side in columns]
    return flat, [Note(message, "line-breaks", corpus.name, lines)]


def _spellings(columns: Columns, format: Format) -> Iterator[tuple[list[str], dict[str, Any], str]]:
    """Ways to write the pairs, plainest first: the texts, how to read them, and what to say."""

    def rows(spell: Callable[..., str]) -> str:
        return "\n".join(map(spell, *columns)) + "\n"

    if format == "jsonl":
        yield [rows(lambda s, t: json.dumps({"src": s, "trg": t}, ensure_ascii=False))], {}, ""
    elif format == "tsv":
        header, plain = "source\ttarget\n", rows("{}\t{}".format)
        yield [plain], {}, ""
        yield [header + plain], {}, "A header was added, or the first pair would be misread."
        quoted = rows(lambda *cells: "\t".join('"' + c.replace('"', '""') + '"' for c in cells))
        yield [header + quoted], {}, "Cells are quoted under a header, or some would be misread."
    else:
        texts = ["\n".join(side) + "\n" for side in columns]
        yield texts, {}, ""
        yield texts, {"header": False}, "Line 1 looks like a header: read it with --no-header."
        as_text = {"header": False, "file_format": "text"}
        yield texts, as_text, "It looks like another format: read it with --file-format text."


def _reads_back(files: dict[str, str], columns: Columns, options: dict[str, Any]) -> bool:
    uploads = [Upload(p, text.encode("utf-8", "backslashreplace")) for p, text in files.items()]
    try:
        found = read_corpus(*uploads, **options)
    except Enc2DecError:
        return False
    return (found.src, found.trg) == (tuple(columns[0]), tuple(columns[-1]))

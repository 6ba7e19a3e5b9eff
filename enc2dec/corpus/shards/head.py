"""The first pairs of a corpus of any size, at once: nothing beyond them is read."""

import codecs
from dataclasses import asdict, replace

from enc2dec.config import CorpusSettings
from enc2dec.corpus.corpus import Corpus, assemble
from enc2dec.corpus.formats import parquet
from enc2dec.corpus.globs import find_parts
from enc2dec.corpus.named import read_named
from enc2dec.corpus.options import Options
from enc2dec.corpus.read import documents_of, encodings_of, name_of, read_corpus
from enc2dec.corpus.shards.dialect import Dialect
from enc2dec.corpus.shards.row_groups import RowGroups
from enc2dec.corpus.shards.shard import SHARD_BYTES
from enc2dec.corpus.shards.spool import OnDisk, Unstreamable, find, is_compressed, unstreamable
from enc2dec.corpus.shards.two_files import check_formats
from enc2dec.corpus.source import size_of
from enc2dec.corpus.tables.pairing import pair_up
from enc2dec.corpus.text.decoding import wide_encoding
from enc2dec.corpus.text.document import Document
from enc2dec.corpus.upload import Upload

HEAD_LINES = 20_000
_LONGEST_CELL = 200
"""In lines. A quote that has been open for longer is taken to be text."""


def head_of(settings: CorpusSettings, lines: int = HEAD_LINES, *, uneven: bool = False) -> Corpus:
    """The pairs on about the first `lines` lines of the first file, with their true line numbers.

    Its notes are about those lines only. A format that cannot be streamed is read whole.
    """
    if not settings.paths:
        return read_named(settings)
    options, parts = Options(**settings.reading, uneven=uneven), find_parts(settings.paths)
    names = next((part for part in parts if all(map(size_of, part))), parts[0])
    try:
        corpus = read_head(list(map(find, names)), options, lines)
    except Unstreamable:
        corpus = read_corpus(*names, **asdict(options))
    paths = settings.paths if len(parts) > 1 else names
    return replace(corpus, name=name_of(paths), paths=(paths[0], paths[-1]))


def read_head(files: list[OnDisk], options: Options, lines: int = HEAD_LINES) -> Corpus:
    first = files[0]
    if any(is_parquet(file, options) for file in files):
        if len(files) > 1 or is_compressed(first):
            raise unstreamable("this is Parquet, compressed or beside another file", first.name)
        return assemble(pair_up(RowGroups(first, 0, lines).table(), options), first.name)
    hints = encodings_of(options.encoding, len(files))
    heads = [_Head(file, hint) for file, hint in zip(files, hints, strict=True)]
    cut_short = [len(head.lines) for head in heads if not head.is_whole]
    count = min([lines + (options.skip_rows or 0), *cut_short])
    if not count:
        raise unstreamable("its first line has no end", first.name)
    documents = documents_of([head.upload(None) for head in heads], options.encoding)
    if len(heads) == 2:
        check_formats(documents, options)
    elif (open_lines := _open_lines(documents[0], count, options)) < min(count, _LONGEST_CELL):
        count -= open_lines * (count < len(heads[0].lines) or bool(cut_short))
    return read_corpus(*(head.upload(count) for head in heads), **asdict(options))


def is_parquet(file: OnDisk, options: Options) -> bool:
    if options.file_format or options.separator:
        return options.file_format == "parquet"
    last = b"" if is_compressed(file) else file.read(max(0, file.size - 4), file.size)
    return parquet.recognise(Document(Upload(file.name, file.head(5) + last)))


def _open_lines(document: Document, count: int, options: Options) -> int:
    """How many of the first `count` lines belong to a record that goes on below them."""
    unfinished = Dialect.of(document, options)[0].unfinished
    lines = "\n".join([*document.text.split("\n")[:count], ""])
    return unfinished(lines.encode()).count(b"\n") if unfinished else 0


class _Head:
    """A file's first lines, found without knowing its encoding."""

    def __init__(self, file: OnDisk, encoding: str | None) -> None:
        data = file.head(SHARD_BYTES // 2)
        self.name, self.is_whole = file.name, len(data) < SHARD_BYTES // 2
        self._codec = wide_encoding(data, encoding) or "latin-1"  # which keeps every byte
        text = codecs.getincrementaldecoder(self._codec)("replace").decode(data)
        end = "\n" if "\n" in text else "\r"
        *whole, rest = text.split(end)
        self.lines = [line + end for line in whole] + [rest] * (self.is_whole and rest != "")

    def upload(self, count: int | None) -> Upload:
        return Upload(self.name, "".join(self.lines[:count]).encode(self._codec))

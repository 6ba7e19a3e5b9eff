"""A large text file as UTF-8 lines on disk, of which any run can be read by itself."""

import codecs
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from enc2dec.corpus.read import documents_of, encodings_of
from enc2dec.corpus.shards.excerpt import Excerpt, whole_lines
from enc2dec.corpus.shards.spool import BLOCK, OnDisk, spool, unstreamable
from enc2dec.corpus.text.decoding import marked_as, undecodable, wide_encoding
from enc2dec.corpus.text.document import Document
from enc2dec.corpus.text.lines import CTRL_Z, TextFile, cut_at_lf, find_line_end
from enc2dec.corpus.upload import Upload
from enc2dec.errors import Note
from enc2dec.progress import Progress, silent

_CTRL_Z = CTRL_Z.encode()


@dataclass(frozen=True)
class Span:
    """Bytes `start` to `stop` of a file: whole lines, from line `first` on."""

    file: OnDisk
    start: int
    stop: int
    first: int
    ending: str

    def text(self) -> str:
        return self.file.read(self.start, self.stop).decode().replace(self.ending, "\n")

    def lines(self) -> TextFile:
        return cut_at_lf(self.text(), self.file.name, self.first)


@dataclass(frozen=True)
class Text:
    whole: Span
    """Without a byte-order mark at its start, or Ctrl-Z at its end."""
    lines: int
    filled: int
    """The last line that is not blank, or 0."""
    encoding: str
    """That of the original. Unless it is UTF-8, `whole` lies in a copy."""
    notes: tuple[Note, ...]

    @property
    def name(self) -> str:
        return self.whole.file.name

    def head(self) -> Document:
        """Its first lines, for the readers to tell its format."""
        span = self.whole
        data = span.file.read(span.start, min(span.stop, span.start + 5 * BLOCK))
        if span.start + len(data) < span.stop:
            data = data[: data.find(b"\n", BLOCK) + 1 or data.rfind(b"\n") + 1]
        head = Document(Upload(self.name, data))
        head.decoded = data.decode()  # its encoding is settled
        return head


def prepare(
    files: Sequence[OnDisk],
    encoding: str | None,
    scratch: Path,
    guessed: Sequence[str] = (),
    progress: Progress = silent,
) -> list[Text]:
    """One file or two aligned ones. `guessed` is what earlier files of the same globs were in."""
    excerpts = list(map(Excerpt.of, files, encodings_of(encoding, len(files))))
    documents, texts = documents_of([excerpt.file for excerpt in excerpts], encoding), []
    for side, (file, excerpt, document) in enumerate(zip(files, excerpts, documents, strict=True)):
        if guessed and not (document.encoding or guessed[side].startswith("utf")):
            document.encoding = guessed[side] if excerpt.is_legacy else None
        used, notes = excerpt.encoding(document)
        copy = file
        if used != "utf-8":
            copy = spool(_as_utf8(file, used), file.name, scratch)
        texts.append(_measure(copy, used, notes, scratch, progress))
    return texts


def _as_utf8(file: OnDisk, encoding: str) -> Iterator[bytes]:
    head = file.read(0, BLOCK)
    decoder = codecs.getincrementaldecoder(wide_encoding(head, encoding) or encoding)
    decode, ends = decoder().decode, Counter[str]()
    try:
        for block in file.blocks():
            text = decode(block)
            ends.update({end: text.count(end) for end in "\n\r"})
            yield text.encode()
        yield decode(b"", True).encode()
    except UnicodeDecodeError as error:
        before = decoder("replace").decode(error.object[: error.start])
        end = "\n" if ends["\n"] or b"\n" in head else "\r"
        line = ends[end] + before.count(end) + 1
        raise undecodable(file.name, encoding, line, bool(marked_as(head))) from None


def _measure(
    file: OnDisk, encoding: str, notes: list[Note], scratch: Path, progress: Progress
) -> Text:
    head, tail = file.read(0, BLOCK), file.read(max(0, file.size - BLOCK), file.size)
    start = len(codecs.BOM_UTF8) * head.startswith(codecs.BOM_UTF8)
    stop = file.size - len(tail) + len(tail.rstrip(_CTRL_Z))
    counts, filled, end = Counter[str](), 0, "\n" if b"\n" in head or b"\r" not in head else "\r"
    read = 0
    for block in whole_lines(file.blocks(), end.encode(), file.name):
        kept, read = block[max(0, start - read) : max(0, stop - read)], read + len(block)
        progress("Finding lines", read / file.size)
        if text := kept.decode().rstrip():
            filled = counts[end] + text.count(end) + 1
        marks = ("\n", "\r", "\r\n", "\r\r\n") if b"\r" in kept else ("\n",)
        counts.update({mark: kept.count(mark.encode()) for mark in marks})
    ending, told = find_line_end(counts.__getitem__, stop < file.size, file.name)
    if (ending == "\r") != (end == "\r"):
        raise unstreamable("some of its lines end at CR and others at LF", file.name)
    lines = counts[end] + (stop > start and file.read(stop - 1, stop) != end.encode())
    if ending == "\r":
        file = spool((block.replace(b"\r", b"\n") for block in file.blocks()), file.name, scratch)
    return Text(Span(file, start, stop, 1, ending), lines, filled, encoding, (*notes, *told))

"""As much of a large file as decides its encoding and its format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from enc2dec.corpus import limits
from enc2dec.corpus.shards.spool import BLOCK, OnDisk, unstreamable
from enc2dec.corpus.text.decoding import decode_and_tell, is_utf8, wide_encoding
from enc2dec.corpus.text.document import Document
from enc2dec.corpus.text.guessing import telling_words
from enc2dec.corpus.upload import Upload
from enc2dec.errors import Enc2DecError, Note

_TELLING, _MOST = 2**15, 2**23


@dataclass(frozen=True)
class Excerpt:
    """The first lines, enough later ones that are not ASCII, and the first that is not UTF-8."""

    file: Upload
    head_lines: int = 0
    later_lines: tuple[int, ...] = ()

    @staticmethod
    def of(file: OnDisk, encoding: str | None) -> "Excerpt":
        head = file.read(0, BLOCK)
        if file.size <= BLOCK:
            return Excerpt(Upload(file.name, head))
        if wide := wide_encoding(head, encoding):
            return Excerpt(Upload(file.name, _whole_characters(head, wide)))
        end = b"\n" if b"\n" in head or b"\r" not in head else b"\r"
        blocks = whole_lines(file.blocks(), end, file.name)
        head = next(blocks, b"")
        later = dict(_telling_lines(blocks, head, end))
        data = head + b"".join(line + end for line in later.values())
        return Excerpt(Upload(file.name, data), head.count(end), tuple(later))

    @property
    def is_legacy(self) -> bool:
        return not (is_utf8(self.file.data) or wide_encoding(self.file.data, None))

    def encoding(self, document: Document) -> tuple[str, list[Note]]:
        try:
            _, used, notes = decode_and_tell(self.file, document.encoding)
        except Enc2DecError as error:
            if self.later_lines and (later := (error.line or 0) - self.head_lines) > 0:
                error.line = self.later_lines[later - 1]
                error.args = (*error.args[:3], error.line)
            raise
        return used, [*document.notes, *notes]


def whole_lines(blocks: Iterable[bytes], end: bytes, name: str) -> Iterator[bytes]:
    r"""The same bytes, cut only after an `end`.

    >>> list(whole_lines([b"a\nb", b"c", b"\nd"], b"\n", "a.txt"))
    [b'a\n', b'bc\n', b'd']
    """
    rest = b""
    for block in blocks:
        if cut := block.rfind(end) + 1:
            yield rest + block[:cut]
        rest = block[cut:] if cut else rest + block
        if len(rest) > 4 * limits.MAX_LINE_LENGTH:
            raise unstreamable(f"it has a line of over {limits.MAX_LINE_LENGTH:,} characters", name)
    if rest:
        yield rest


def _telling_lines(blocks: Iterable[bytes], head: bytes, end: bytes) -> Iterator[tuple[int, bytes]]:
    before, size, valid = head.count(end), 0, is_utf8(head)
    told = sum(map(len, telling_words(head)))
    for block in blocks:
        wanted = told < _TELLING and size < _MOST
        if not (wanted or valid):
            return
        if not block.isascii() and (wanted or not is_utf8(block)):
            for number, line in enumerate(block.split(end), before + 1):
                first_fault = valid and not is_utf8(line)
                if first_fault or (wanted and not line.isascii()):
                    size, valid = size + len(line), valid and not first_fault
                    yield number, line
            told += sum(map(len, telling_words(block)))
        before += block.count(end)


def _whole_characters(head: bytes, encoding: str) -> bytes:
    """A block may end between the two halves of a UTF-16 character."""
    last = head[-1:] if encoding.endswith("le") else head[-2:-1]
    return head[:-2] if b"\xd8" <= last <= b"\xdb" else head

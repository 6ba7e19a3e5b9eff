"""Sentence pairs that remember where they came from."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from enc2dec.corpus.digest import digest_parts, packed_lengths, packed_text
from enc2dec.corpus.options import Options
from enc2dec.corpus.parse import parse
from enc2dec.corpus.sides import Sides
from enc2dec.corpus.text.document import Document
from enc2dec.corpus.text.line_notes import note_lines
from enc2dec.corpus.upload import Upload
from enc2dec.display import Pictured
from enc2dec.errors import Enc2DecError, Note
from enc2dec.text import counted, quoted


@dataclass(frozen=True)
class Pair:
    """A source, its target, and the line of the file on which they start."""

    src: str
    trg: str
    line: int


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(Pictured):
    """Pairs, exactly as in their file. Rows count from 0; `lines` holds each row's line, from 1.

    >>> corpus = Corpus.from_pairs([("sun", "sol"), ("sea", "mar")])
    >>> corpus[1], corpus.search("SOL").tolist()
    (Pair(src='sea', trg='mar', line=2), [0])
    """

    src: tuple[str, ...]
    trg: tuple[str, ...]
    lines: NDArray[np.int64]
    notes: tuple[Note, ...] = ()
    name: str = "corpus"
    credit: str = ""
    paths: tuple[str, str] = ("corpus", "corpus")
    """The files of source and target, as they were given: the same twice for one file."""
    line_counts: tuple[int, int] | None = None
    """How many lines each of two aligned files has. They differ only if read with `uneven`."""
    monolingual: bool = False
    """Whether there is one text and no translation. `trg` then repeats `src`."""

    def __post_init__(self) -> None:
        self.lines.flags.writeable = False

    @staticmethod
    def from_pairs(pairs: Iterable[Sequence[str] | Pair]) -> "Corpus":
        """A corpus of (source, target) strings, numbered from line 1."""
        if isinstance(pairs, str | bytes) or not isinstance(pairs, Iterable):
            raise Enc2DecError(f"{quoted(pairs)} is not a list of pairs", _GIVE_PAIRS)
        texts = [_two_texts(pair, line) for line, pair in enumerate(pairs, 1)]
        src, trg = [pair[0] for pair in texts], [pair[1] for pair in texts]
        return assemble(Sides(src, trg, range(1, len(texts) + 1)), "given pairs")

    @staticmethod
    def from_text(
        text: str,
        trg_text: str | None = None,
        *,
        src: str | int | None = None,
        trg: str | int | None = None,
        header: bool | None = None,
        **options: Any,
    ) -> "Corpus":
        """A corpus from one pasted text or two aligned ones. Options are as in `read_corpus`."""
        if trg_text is None:
            documents = [_pasted(text, "pasted text")]
        else:
            documents = [_pasted(text, "pasted source"), _pasted(trg_text, "pasted target")]
        sides = parse(documents, Options(src, trg, header=header, **options))
        return assemble(sides, "pasted text")

    def __len__(self) -> int:
        return len(self.src)

    def __getitem__(self, row: SupportsIndex) -> Pair:
        index = operator.index(row)
        return Pair(self.src[index], self.trg[index], int(self.lines[index]))

    def __iter__(self) -> Iterator[Pair]:
        return map(Pair, self.src, self.trg, self.lines.tolist())

    def __repr__(self) -> str:
        return f"<Corpus {quoted(self.name)}: {counted(len(self), 'pair')}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Through the constructor, so that the copy's arrays are read-only too.
        return Corpus, tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def digest(self) -> str:
        """A hash of the text and line numbers: equal digests mean equal pairs."""
        lengths, texts = packed_lengths(self.src, self.trg), map(packed_text, (self.src, self.trg))
        return digest_parts(len(self), [self.lines], [lengths], texts)

    @cached_property
    def characters(self) -> int:
        """On both sides together."""
        return sum(map(len, self.src)) + sum(map(len, self.trg))

    @cached_property
    def blank(self) -> NDArray[np.bool_]:
        """For each row, whether either side is empty or only whitespace."""
        blank = blank_rows(self.src, self.trg)
        blank.flags.writeable = False
        return blank

    def row_of(self, line: int) -> int:
        """The row of the pair that starts on a line of the file."""
        return find_row(line, len(self), self.lines.searchsorted, self.lines.take, self.name)

    def search(self, text: str) -> NDArray[np.int64]:
        """The rows with this very text on either side, in any letter case."""
        wanted = text.casefold()
        pairs = zip(self.src, self.trg, strict=True)
        found = [wanted in src.casefold() or wanted in trg.casefold() for src, trg in pairs]
        return np.flatnonzero(found).astype(np.int64)


_GIVE_PAIRS = 'Give pairs of strings, such as [("sun", "sol")].'


def assemble(sides: Sides, name: str, paths: tuple[str, str] | None = None) -> Corpus:
    """The last step of every reader: refuse a corpus with nothing in it, and note empty sides."""
    lines = np.array(sides.lines, dtype=np.int64)
    corpus = Corpus(tuple(sides.src), tuple(sides.trg), lines, tuple(sides.notes), name)
    corpus = replace(
        corpus,
        paths=paths or (name, name),
        line_counts=sides.line_counts,
        monolingual=sides.monolingual,
    )
    blank = lines[corpus.blank].tolist()
    refuse_empty(len(corpus), len(blank), name)
    return replace(corpus, notes=(*corpus.notes, *note_lines("empty-side", name, blank)))


def blank_rows(src: Sequence[str], trg: Sequence[str]) -> NDArray[np.bool_]:
    pairs = zip(src, trg, strict=True)
    return np.array([not (left.strip() and right.strip()) for left, right in pairs], dtype=bool)


def refuse_empty(pairs: int, blank: int, name: str) -> None:
    if blank == pairs:
        cause = "the corpus is empty" + (": every pair has a blank side" if blank else "")
        raise Enc2DecError(cause, "Give at least one pair with text on both sides.", name)


def find_row(
    line: int, rows: int, row_from: Callable[[int], Any], line_of: Callable[[Any], Any], name: str
) -> int:
    """The row that starts on a line. `row_from` gives the first that starts there or later."""
    first, last = int(line_of(0)), int(line_of(rows - 1))
    if isinstance(line, int | np.integer) and first <= line <= last:
        row = int(row_from(line))
        if line_of(row) == line:
            return row
        remedy = f"Pairs run from line {first} to {last}; the next is on {line_of(row)}."
    else:
        remedy = f"Choose a line from {first} to {last}."
    shown = line if isinstance(line, np.integer) else quoted(line)
    raise Enc2DecError(f"no pair starts on line {shown}", remedy, name)


def _two_texts(pair: object, number: int) -> tuple[str, str]:
    if isinstance(pair, Pair):
        pair = (pair.src, pair.trg)
    elif isinstance(pair, np.ndarray):
        pair = pair.tolist()
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise Enc2DecError(f"item {number} is not a pair: {quoted(pair)}", _GIVE_PAIRS)
    for side, text in zip(("source", "target"), pair, strict=True):
        if not isinstance(text, str):
            cause = f"the {side} of pair {number} is not a string: {quoted(text)}"
            raise Enc2DecError(cause, _GIVE_PAIRS)
    return pair[0], pair[1]


def _pasted(text: str, name: str) -> Document:
    if not isinstance(text, str):
        raise Enc2DecError(f"{quoted(text)} is not text", "Give a string.", name)
    return Document(Upload(name, text.encode("utf-8", "surrogatepass")), "utf-8")

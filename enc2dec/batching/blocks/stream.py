"""From a text to one unbroken run of ids."""

import re
from dataclasses import dataclass

import numpy as np

from enc2dec.config import TokenizerSettings
from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints, Ragged
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.training import Run, learn

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_SHORT_PIECE = re.compile(r".{1,1000}(?!\S)|.{1,1000}")


@dataclass(frozen=True, eq=False)
class Stream:
    """A part of the text as ids. `lines` shares their memory, and remembers where lines part."""

    lines: Ragged
    first_line: int = 1

    @property
    def ids(self) -> Ints:
        return self.lines.ids

    def __len__(self) -> int:
        return len(self.ids)

    def line_at(self, positions: Ints) -> Ints:
        """The line of the text that the token at each position came from."""
        return self.lines.rows_at(positions) + self.first_line

    def windows(self, starts: Ints, block_size: int) -> tuple[Ints, Ints]:
        """x and y, each [rows, block_size]. This is the whole shift: y starts one token later.

        >>> x, y = Stream(Ragged.from_lists([[4, 5], [6, 7, 8]])).windows(np.array([1]), 3)
        >>> x.tolist(), y.tolist()
        ([[5, 6, 7]], [[6, 7, 8]])
        """
        cells = self.ids.take(starts[:, None] + np.arange(block_size + 1))
        return cells[:, :-1].astype(np.int64), cells[:, 1:].astype(np.int64)


def lines_of(text: str) -> list[str]:
    r"""
    >>> lines_of("a\n\nb")
    ['a\n', '\n', 'b']
    """
    return _LINE.findall(text)


def learn_text(text: str, settings: TokenizerSettings, progress: Progress) -> Run:
    # SentencePiece skips a long line, and a book may be saved as one.
    lines = _SHORT_PIECE.findall(text) if settings.kind == "sentencepiece" else lines_of(text)
    return learn(lines, settings, progress)


def keeps_newlines(tok: Tokenizer) -> bool:
    try:
        ids = tok.encode("\n")
        return tok.unk_index not in ids and "\n" in tok.decode(ids)
    except Enc2DecError:  # a vocabulary with no <unk>, or a custom one that has never met it
        return False


def encode_stream(
    text: str, tok: Tokenizer, first_line: int = 1, progress: Progress = silent
) -> Stream:
    """A tokenizer that would lose a newline gets <end> in its place, if it has one."""
    lines, kept = lines_of(text), keeps_newlines(tok)
    if not lines:
        return Stream(Ragged.from_lists([]), first_line)
    bare = lines if kept else [line.removesuffix("\n") for line in lines]
    rows = tok.encode_all(bare, progress=progress)
    if kept or tok.eos_index is None:
        return Stream(rows, first_line)
    ended = np.ones(len(rows), np.bool_)
    ended[-1] = text.endswith("\n")
    ids = np.insert(rows.ids, rows.offsets[1:][ended], tok.eos_index)
    return Stream(Ragged.from_lengths(ids, rows.lengths + ended), first_line)


def decode_stream(ids: list[int], tok: Tokenizer) -> str:
    """Text again, with a newline for each <end>."""
    lines: list[list[int]] = [[]]
    for index in ids:
        if index == tok.eos_index:
            lines.append([])
        else:
            lines[-1].append(index)
    return "\n".join(map(tok.decode, lines))

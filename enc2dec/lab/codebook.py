"""The lab's own numbering of a tokenizer's tokens.

A tiny model cannot afford an output for each of 50,000 tokens, so only those in its training text
get an id. The commonest come first, which makes any smaller vocabulary a prefix of this one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

import numpy as np

from enc2dec.ragged import Ints
from enc2dec.tokenization import Tokenizer
from enc2dec.vocab import choose, special_tokens

SPECIALS = special_tokens(mask=False)
PAD, START, END, UNK = range(len(SPECIALS))
MAX_VOCABULARY = 2000


@dataclass(frozen=True, eq=False)
class Codebook:
    """
    >>> from enc2dec.tokenization import train_tokenizer
    >>> tok = train_tokenizer(["abc"], kind="char")
    >>> book = Codebook.of(tok, tok.encode_all(["bcc"]).ids)
    >>> book.encode("abc"), book.decode([3, 5, 4])
    ([3, 5, 4], '<unk>bc')
    """

    tok: Tokenizer
    kept: tuple[int, ...]
    """The tokenizer's id for each of ours, after the specials."""

    @classmethod
    def of(cls, tok: Tokenizer, ids: Ints) -> Self:
        counts = np.bincount(ids, minlength=len(tok))
        if tok.unk_index is not None:
            counts[tok.unk_index] = 0
        room = MAX_VOCABULARY - len(SPECIALS)
        return cls(tok, tuple(choose(counts, room=room, min_count=1).tolist()))

    def __len__(self) -> int:
        return len(SPECIALS) + len(self.kept)

    def renumber(self, ids: Ints) -> Ints:
        table = np.full(len(self.tok), UNK, dtype=np.int32)
        table[list(self.kept)] = np.arange(len(SPECIALS), len(self))
        return table[ids]

    def encode(self, text: str) -> list[int]:
        ids: list[int] = self.renumber(np.array(self.tok.encode(text), dtype=np.int64)).tolist()
        return ids

    def token(self, index: int) -> str:
        return SPECIALS[index] if index <= UNK else self.tok.id_to_token(self._original(index))

    def decode(self, ids: Sequence[int]) -> str:
        """Special tokens are spelled out: a broken model's <pad> is worth seeing."""
        return "".join(
            "".join(map(self.token, run)) if special else self.tok.decode(map(self._original, run))
            for special, run in groupby(ids, key=lambda index: index <= UNK)
        )

    def _original(self, index: int) -> int:
        return self.kept[index - len(SPECIALS)]

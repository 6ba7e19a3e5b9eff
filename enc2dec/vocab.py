"""A vocabulary: which tokens get an id, and which id."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from numbers import Integral
from typing import Self

import numpy as np

from enc2dec.errors import Enc2DecError
from enc2dec.ragged import Ints
from enc2dec.text import quoted

PAD, START, END, UNK, MASK = "<pad>", "<start>", "<end>", "<unk>", "<mask>"
IGNORE_INDEX = -100
"""The label that PyTorch's losses skip. It is no token's id."""
IGNORED = "<ignored>"
MAX_ID = 2**24


def special_tokens(mask: bool) -> tuple[str, ...]:
    return (PAD, START, END, UNK, MASK) if mask else (PAD, START, END, UNK)


def choose(counts: Ints, *, room: int | None, min_count: int, first_seen: bool = False) -> Ints:
    """Which candidates get an id, in id order. `counts` lists them in the order first seen.

    The most frequent win the places whichever way they are then numbered.

    >>> counts = np.array([2, 1, 5, 2])
    >>> choose(counts, room=2, min_count=2).tolist()
    [2, 0]
    >>> choose(counts, room=2, min_count=2, first_seen=True).tolist()
    [0, 2]
    """
    ranked = np.argsort(-counts, kind="stable")
    chosen = ranked[counts[ranked] >= min_count][:room]
    return np.sort(chosen) if first_seen else chosen


def room_left(vocab_size: int, reserved: int, what: str) -> int:
    """How many ids remain after the `reserved` ones, which `what` names for the error."""
    if vocab_size < reserved:
        raise Enc2DecError(
            f"a vocabulary of {vocab_size:,} has no room for {what}",
            f"The smallest vocab_size that works is {reserved:,}.",
        )
    return vocab_size - reserved


class Vocabulary:
    """Tokens to ids and back.

    >>> vocabulary = Vocabulary.from_tokens([*special_tokens(mask=False), "sun"])
    >>> vocabulary.ids["sun"], vocabulary.token(2), len(vocabulary)
    (4, '<end>', 5)
    """

    def __init__(self, ids: dict[str, int]) -> None:
        self.ids = ids
        self._size = max(ids.values(), default=-1) + 1

    @cached_property
    def _tokens(self) -> dict[int, str]:
        return {index: token for token, index in self.ids.items()}

    @classmethod
    def from_tokens(cls, tokens: Iterable[str]) -> Self:
        return cls({token: index for index, token in enumerate(tokens)})

    @classmethod
    def from_word2id(cls, word2id: object) -> Self:
        """Check a mapping made elsewhere. Its ids are kept as they are, gaps included."""
        if not isinstance(word2id, Mapping) or not word2id:
            remedy = 'It should map words to ids, like {"<pad>": 0, "the": 4}.'
            raise Enc2DecError(f"{quoted(word2id)} is not a vocabulary", remedy)
        owners: dict[int, str] = {}
        for word, index in word2id.items():
            whole = isinstance(index, Integral) and not isinstance(index, bool)
            if not (isinstance(word, str) and whole and 0 <= index < MAX_ID):
                remedy = f"Words should be text, and ids whole numbers from 0 to {MAX_ID - 1:,}."
                raise Enc2DecError(f"the entry {quoted(word)} has the id {quoted(index)}", remedy)
            if owners.setdefault(int(index), word) != word:
                cause = f"{quoted(owners[index])} and {quoted(word)} both have the id {index}"
                raise Enc2DecError(cause, "Give each word an id of its own.")
        return cls({word: index for index, word in owners.items()})

    def __len__(self) -> int:
        """The rows that an embedding needs."""
        return self._size

    def token(self, index: int) -> str:
        if index == IGNORE_INDEX:
            return IGNORED
        if index not in self._tokens:
            raise Enc2DecError(
                f"no token has the id {index}",
                f"Ids run from 0 to {len(self) - 1:,}: use the tokenizer that encoded the text.",
            )
        return self._tokens[index]

"""The half of a tokenizer that never sees text: tokens, their ids, and which are special."""

import operator
from collections.abc import Iterable
from functools import cached_property
from typing import SupportsIndex

from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted
from enc2dec.tokenization.records import Template
from enc2dec.vocab import END, MASK, PAD, START, UNK, Vocabulary


class TokenIds:
    """Special ids are found by our own spellings. An imported tokenizer then sets its own."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.padding_index = vocabulary.ids.get(PAD)
        self.bos_index = vocabulary.ids.get(START)
        self.eos_index = vocabulary.ids.get(END)
        self.unk_index = vocabulary.ids.get(UNK)
        self.mask_index = vocabulary.ids.get(MASK)
        self.decoder_start_index = self.bos_index
        self.src_template = Template()

    @property
    def trg_template(self) -> Template:
        """The source's template, but a target always needs something that says "stop"."""
        before, after = self.src_template.before, self.src_template.after
        if after or self.eos_index is None:
            return self.src_template
        return Template(
            tuple(i for i in before if i != self.decoder_start_index), (self.eos_index,)
        )

    @property
    def fill_index(self) -> int:
        """What a short row is padded with: <pad>, or <end> if there is none."""
        fill = self.eos_index if self.padding_index is None else self.padding_index
        return needed(fill, PAD, "padding")

    @cached_property
    def vocab(self) -> dict[str, int]:
        """Token to id. It is a copy: changing it does not change the tokenizer."""
        return dict(self._vocabulary.ids)

    @property
    def vocab_size(self) -> int:
        return len(self._vocabulary)

    def __len__(self) -> int:
        return self.vocab_size

    def token_to_id(self, token: str) -> int:
        """A token's id, or the id of <unk>."""
        index = self._vocabulary.ids.get(token)
        return needed(self.unk_index, UNK, quoted(token)) if index is None else index

    def id_to_token(self, index: SupportsIndex) -> str:
        return self._vocabulary.token(_whole_number(index))

    def tokens_to_ids(self, tokens: Iterable[str]) -> list[int]:
        return [self.token_to_id(token) for token in tokens]

    def ids_to_tokens(self, ids: Iterable[SupportsIndex]) -> list[str]:
        return [self._vocabulary.token(index) for index in as_ids(ids)]

    @property
    def _markers(self) -> set[int | None]:
        """The ids that stand for no text."""
        own = {self.padding_index, self.bos_index, self.eos_index, self.mask_index}
        return own | {*self.src_template.before, *self.src_template.after}


def needed(index: int | None, token: str, purpose: str) -> int:
    """A special id, which an imported vocabulary may lack."""
    if index is None:
        cause = f"this vocabulary has no {token}, which is needed for {purpose}"
        raise Enc2DecError(cause, f"Do without that, or use a tokenizer that has {token}.")
    return index


def as_ids(ids: Iterable[SupportsIndex]) -> list[int]:
    """Check a caller's ids, which may be a list, an array or a tensor."""
    try:
        cells = iter(ids)
    except TypeError:  # one number, or one cell of a tensor
        remedy = "Pass one row, such as [5]."
        raise Enc2DecError(f"{quoted(ids)} is not a list of ids", remedy) from None
    return list(map(_whole_number, cells))


def _whole_number(index: SupportsIndex) -> int:
    try:
        return operator.index(index)
    except TypeError:
        remedy = "Pass whole numbers, one row of a batch at a time."
        raise Enc2DecError(f"{quoted(index)} is not an id", remedy) from None

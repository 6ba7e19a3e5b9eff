"""The interface that every tokenizer shares.

A kind says how text splits into words, how one word becomes ids and how tokens join again.
Everything else follows from those three.
"""

import hashlib
import json
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal, SupportsIndex, overload

import numpy as np

from enc2dec.devices import Device
from enc2dec.errors import Enc2DecError, Note
from enc2dec.files import StrPath, write_files
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ragged
from enc2dec.text import quoted
from enc2dec.tokenization.backends import CPU, Backend, backend_for
from enc2dec.tokenization.records import Piece as Piece
from enc2dec.tokenization.records import Template as Template
from enc2dec.tokenization.shown import Tokenization
from enc2dec.tokenization.table import WordTable, as_texts
from enc2dec.vocab import END, IGNORE_INDEX, MASK, PAD, START, UNK, Vocabulary

if TYPE_CHECKING:
    from torch import Tensor

FORMAT, VERSION = "enc2dec-tokenizer", 1


class Tokenizer(ABC):
    """Made by `train_tokenizer` or `load_tokenizer`, and never changed afterwards."""

    kind: ClassVar[str]
    word_by_word: ClassVar[bool] = True
    """Whether a line's ids are those of its words. If not, it must be given whole lines."""

    def __init__(self, vocabulary: Vocabulary, notes: Iterable[Note] = ()) -> None:
        self._vocabulary = vocabulary
        self.notes = tuple(notes)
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

    @abstractmethod
    def pieces(self, text: str) -> list[Piece]:
        """The tokens of a text, each with its id and its span."""

    @abstractmethod
    def _split(self, text: str) -> Iterable[str]: ...

    @abstractmethod
    def _encode_word(self, word: str) -> list[int]: ...

    @abstractmethod
    def _join(self, tokens: list[str]) -> str: ...

    @abstractmethod
    def _fields(self) -> dict[str, Any]:
        """What a saved file must hold to make this tokenizer again."""

    @cached_property
    def vocab(self) -> dict[str, int]:
        """Token to id. It is a copy: changing it does not change the tokenizer."""
        return dict(self._vocabulary.ids)

    @property
    def vocab_size(self) -> int:
        return len(self._vocabulary)

    def __len__(self) -> int:
        return self.vocab_size

    def __repr__(self) -> str:
        return f"<{self.kind} tokenizer of {len(self):,} tokens>"

    def token_to_id(self, token: str) -> int:
        """A token's id, or the id of <unk>."""
        index = self._vocabulary.ids.get(token)
        return self._needed(self.unk_index, UNK, quoted(token)) if index is None else index

    def id_to_token(self, index: SupportsIndex) -> str:
        return self._vocabulary.token(_whole_number(index))

    def tokens_to_ids(self, tokens: Iterable[str]) -> list[int]:
        return [self.token_to_id(token) for token in tokens]

    def ids_to_tokens(self, ids: Iterable[SupportsIndex]) -> list[str]:
        return [self.id_to_token(index) for index in ids]

    def tokenize(self, text: str) -> list[str]:
        return self.ids_to_tokens(self.encode(text))

    def show(self, text: str) -> Tokenization:
        """The text's tokens, which a notebook draws."""
        return Tokenization(one_text(text), self)

    @overload
    def encode(
        self, text: str, with_bos: bool = ..., with_eos: bool = ..., as_tensor: Literal[False] = ...
    ) -> list[int]: ...

    @overload
    def encode(
        self, text: str, with_bos: bool = ..., with_eos: bool = ..., *, as_tensor: Literal[True]
    ) -> "Tensor": ...

    def encode(
        self, text: str, with_bos: bool = False, with_eos: bool = False, as_tensor: bool = False
    ) -> "list[int] | Tensor":
        """A text's ids. No marker is added unless asked, and "<end>" in the text is just text."""
        ids = [index for word in self._split(one_text(text)) for index in self._encode_word(word)]
        if with_bos:
            ids.insert(0, self._needed(self.bos_index, START, "with_bos"))
        if with_eos:
            ids.append(self._needed(self.eos_index, END, "with_eos"))
        if as_tensor:
            import torch

            return torch.tensor(ids, dtype=torch.int64)
        return ids

    def encode_all(
        self, texts: Iterable[str], *, device: Device = "cpu", progress: Progress = silent
    ) -> Ragged:
        """Many texts' ids, in NumPy whichever `device` does the work.

        Each distinct word is encoded once, and the rest is a gather.
        """
        backend = backend_for(device)
        table = self._scan(as_texts(texts), progress, backend)
        return backend.expand(table, self._encode_words(table, progress, backend))

    def _scan(self, texts: Sequence[str], progress: Progress, backend: Backend) -> WordTable:
        return backend.scan(texts, self._split, progress)

    def _encode_words(
        self, table: WordTable, progress: Progress = silent, backend: Backend = CPU
    ) -> Ragged:
        encoded = []
        for number, word in enumerate(table.words):
            if number % 5000 == 0:
                progress("Encoding", number / len(table.words))
            encoded.append(self._encode_word(word))
        return Ragged.from_lists(encoded)

    def batch_encode(
        self, texts: Iterable[str], dim: int = 0, *, device: Device = "cpu"
    ) -> "tuple[Tensor, Tensor]":
        """Ids padded on the right, and their lengths, on `device`. `dim` is the batch axis."""
        import torch

        if dim not in (0, 1):
            raise Enc2DecError(f"dim cannot be {quoted(dim)}", "It should be 0 or 1.")
        ids, place = self.encode_all(texts, device=device), backend_for(device).device
        width = int(ids.lengths.max(initial=0))
        cells = torch.from_numpy(ids.padded(np.arange(len(ids)), ids.lengths, self._fill, width))
        cells, lengths = cells.to(place), torch.from_numpy(ids.lengths).to(place)
        return cells.T.contiguous() if dim else cells, lengths

    def decode(self, ids: Iterable[SupportsIndex], skip_special: bool = True) -> str:
        """Ids as text. <unk> is never skipped: it stands for text that was lost."""
        if not isinstance(ids, Iterable):
            raise Enc2DecError(f"{quoted(ids)} is not a list of ids", "Pass one row, such as [5].")
        skipped = self._markers | {IGNORE_INDEX} if skip_special else set()
        return self._join(
            [self.id_to_token(i) for i in map(_whole_number, ids) if i not in skipped]
        )

    def at_size(self, vocab_size: int) -> "Tokenizer":
        cause = (
            f"only a BPE trained here can be cut to another size, not this {self.kind} tokenizer"
        )
        raise Enc2DecError(cause, "Train one with the vocab_size that you want.")

    def to_json(self) -> str:
        """The text that `save` writes."""
        fields = {"format": FORMAT, "version": VERSION, "kind": self.kind, **self._fields()}
        return json.dumps(fields, ensure_ascii=False, indent=1) + "\n"

    def save(self, path: StrPath) -> None:
        write_files({path: self.to_json()})

    def save_word2id(self, path: StrPath) -> None:
        """Write the vocabulary alone, as one JSON object of tokens and their ids."""
        write_files({path: json.dumps(self._vocabulary.ids)})

    @cached_property
    def _fingerprint(self) -> str:
        """Equal for two tokenizers only if either can stand in for the other in a cache."""
        content = "".join([self.to_json(), *self.notes])
        return hashlib.sha256(content.encode("utf-8", "surrogatepass")).hexdigest()

    @property
    def _markers(self) -> set[int | None]:
        own = {self.padding_index, self.bos_index, self.eos_index, self.mask_index}
        return own | {*self.src_template.before, *self.src_template.after}

    @property
    def _fill(self) -> int:
        fill = self.eos_index if self.padding_index is None else self.padding_index
        return self._needed(fill, PAD, "padding")

    @staticmethod
    def _needed(index: int | None, token: str, purpose: str) -> int:
        if index is None:
            cause = f"this vocabulary has no {token}, which is needed for {purpose}"
            raise Enc2DecError(cause, f"Do without that, or use a tokenizer that has {token}.")
        return index


def one_text(text: object) -> str:
    if not isinstance(text, str):
        remedy = "Pass one string, or use encode_all for many."
        raise Enc2DecError(f"{quoted(text)} is not text", remedy)
    return text


def _whole_number(index: SupportsIndex) -> int:
    try:
        return operator.index(index)
    except TypeError:
        remedy = "Pass whole numbers, one row of a batch at a time."
        raise Enc2DecError(f"{quoted(index)} is not an id", remedy) from None

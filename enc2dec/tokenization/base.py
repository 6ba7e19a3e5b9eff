"""The interface that every tokenizer shares.

A kind says how text splits into words, how one word becomes ids and how tokens join again.
Everything else follows from those three, and from the vocabulary's side of it in `ids.py`.
"""

import hashlib
import json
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
from enc2dec.tokenization.ids import TokenIds, as_ids, needed
from enc2dec.tokenization.records import Piece
from enc2dec.tokenization.shown import Tokenization
from enc2dec.tokenization.table import WordTable, as_texts
from enc2dec.vocab import END, IGNORE_INDEX, START, Vocabulary

if TYPE_CHECKING:
    from torch import Tensor

FORMAT, VERSION = "enc2dec-tokenizer", 1


class Tokenizer(TokenIds, ABC):
    """Made by `train_tokenizer` or `load_tokenizer`, and never changed afterwards."""

    kind: ClassVar[str]
    word_by_word: ClassVar[bool] = True
    """Whether a line's ids are those of its words. If not, it must be given whole lines."""

    def __init__(self, vocabulary: Vocabulary, notes: Iterable[Note] = ()) -> None:
        super().__init__(vocabulary)
        self.notes = tuple(notes)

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

    def __repr__(self) -> str:
        return f"<{self.kind} tokenizer of {len(self):,} tokens>"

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
            ids.insert(0, needed(self.bos_index, START, "with_bos"))
        if with_eos:
            ids.append(needed(self.eos_index, END, "with_eos"))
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
        rows, width = np.arange(len(ids)), int(ids.lengths.max(initial=0))
        cells = torch.from_numpy(ids.padded(rows, ids.lengths, self.fill_index, width))
        cells, lengths = cells.to(place), torch.from_numpy(ids.lengths).to(place)
        return cells.T.contiguous() if dim else cells, lengths

    def decode(self, ids: Iterable[SupportsIndex], skip_special: bool = True) -> str:
        """Ids as text. <unk> is never skipped: it stands for text that was lost."""
        skipped = self._markers | {IGNORE_INDEX} if skip_special else set()
        return self._join([self._vocabulary.token(i) for i in as_ids(ids) if i not in skipped])

    def at_size(self, vocab_size: int) -> "Tokenizer":
        cause = "only a BPE trained here can be cut to another size, "
        cause += f"not this {self.kind} tokenizer"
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
    def fingerprint(self) -> str:
        """Equal for two tokenizers only if either can stand in for the other in a cache."""
        content = json.dumps([self.kind, self._fields(), self.notes])
        return hashlib.sha256(content.encode()).hexdigest()


def one_text(text: object) -> str:
    if not isinstance(text, str):
        remedy = "Pass one string, or use encode_all for many."
        raise Enc2DecError(f"{quoted(text)} is not text", remedy)
    return text

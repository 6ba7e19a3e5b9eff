"""A BPE trained here, in any style."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, Self

import numpy as np

from enc2dec.config import TokenizerSettings
from enc2dec.config.styles import BpeRules
from enc2dec.errors import Enc2DecError, Note
from enc2dec.jit import worth_compiling
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints, Ragged
from enc2dec.tokenization.backends import CPU, Backend, CpuBackend
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.bpe import bulk
from enc2dec.tokenization.bpe.encoder import apply_merges
from enc2dec.tokenization.bpe.sizing import BYTES, Merge, fit, reserved_tokens
from enc2dec.tokenization.bpe.spans import words_with_spans
from enc2dec.tokenization.bpe.spelling import from_bytes, in_id_order, spell, spell_word, unspell
from enc2dec.tokenization.bpe.splitting import split_words
from enc2dec.tokenization.records import Piece
from enc2dec.tokenization.table import WordTable
from enc2dec.vocab import UNK, Vocabulary, special_tokens


class BpeTokenizer(Tokenizer):
    """Ids run: special tokens, any fallback bytes, the alphabet, then one for each merge."""

    kind = "bpe"

    def __init__(
        self,
        alphabet: Sequence[str],
        merges: Sequence[Merge],
        notes: Iterable[Note] = (),
        *,
        rules: BpeRules,
        mask: bool = False,
    ) -> None:
        self.rules = rules
        self.alphabet = tuple(alphabet)
        """Its first symbols, the most frequent first."""
        self._merges, self._reserved = tuple(merges), reserved_tokens(rules, mask)
        self._first_byte = len(special_tokens(mask))
        tokens = dict.fromkeys([*self._reserved, *in_id_order(alphabet), *map("".join, merges)])
        super().__init__(Vocabulary.from_tokens(tokens), notes)

    @classmethod
    def of_size(
        cls,
        size: int,
        alphabet: Sequence[str],
        merges: Iterable[Merge],
        rules: BpeRules,
        mask: bool,
    ) -> Self:
        return cls(*fit(size, alphabet, merges, rules, mask), rules=rules, mask=mask)

    @property
    def merges(self) -> list[tuple[str, str]]:
        return list(self._merges)

    def at_size(self, vocab_size: int) -> Self:
        """The tokenizer that the same training would have given, had it stopped at this size."""
        vocab_size = TokenizerSettings(vocab_size=vocab_size).vocab_size or 0
        if vocab_size > len(self) and not any(note.code == "stopped-early" for note in self.notes):
            cause = f"this tokenizer has {len(self):,} tokens, so it cannot grow to {vocab_size:,}"
            raise Enc2DecError(cause, "Ask for a smaller size, or train a larger one.")
        mask = self.mask_index is not None
        return self.of_size(vocab_size, self.alphabet, self._merges, self.rules, mask)

    def first_symbols(self, text: str) -> list[list[str]]:
        """Each word of a text before any merge."""
        return [spell_word(word, self.rules) for word in self._split(text)]

    def pieces(self, text: str) -> list[Piece]:
        pieces, start, end = [], 0, 0
        for symbols, spans in words_with_spans(text, self.rules):
            parts, swallowed = apply_merges(symbols, self.ranks)
            cuts = [at for at in range(len(symbols) + 1) if at not in swallowed]
            for part, first, last in zip(parts, cuts, cuts[1:], strict=False):
                if spans[last - 1][1] > end:  # or else it lies inside the last piece's character
                    start, end = max(end, spans[first][0]), spans[last - 1][1]
                pieces += [Piece(self.id_to_token(i), i, start, end) for i in self._ids_of(part)]
        return pieces

    @cached_property
    def ranks(self) -> dict[tuple[str, str], int]:
        """The merges that encoding makes, each with its step."""
        # "<end>" in a text is only text, so a merge that would spell it is learnt but never made.
        reserved = set(self._reserved)
        ranks = zip(self._merges, range(len(self._merges)), strict=True)
        return {pair: step for pair, step in ranks if pair[0] + pair[1] not in reserved}

    @cached_property
    def _merge_table(self) -> Ints:
        return bulk.merge_table(self.ranks, self._vocabulary.ids)

    def _split(self, text: str) -> list[str]:
        return split_words(text, self.rules)

    def _scan(self, texts: Sequence[str], progress: Progress, backend: Backend) -> WordTable:
        return backend.scan_words(texts, self.rules, progress)

    def _encode_word(self, word: str) -> list[int]:
        parts, _ = apply_merges(spell_word(word, self.rules), self.ranks)
        return [index for part in parts for index in self._ids_of(part)]

    def _encode_words(
        self, table: WordTable, progress: Progress = silent, backend: Backend = CPU
    ) -> Ragged:
        size = len(table.points.ids)
        if not (worth_compiling(size, bulk.COMPILE_ABOVE) if backend is CPU else size):
            return super()._encode_words(table, progress)
        progress("Encoding", 0)
        spelled, ids = spell(table, self.rules), self._vocabulary.ids
        unknown = [symbol for symbol in spelled.alphabet if symbol not in ids]
        numbers = ids | {symbol: len(self) + at for at, symbol in enumerate(unknown)}
        if isinstance(backend, CpuBackend):
            words = bulk.merge_words(spelled, numbers, self.ranks, self._merge_table)
        else:
            words = backend.merge_words(spelled, numbers, self.ranks)
        return self._as_ids(words, list(numbers)) if unknown else words

    def _as_ids(self, words: Ragged, symbols: Sequence[str]) -> Ragged:
        """Words of numbers into `symbols`, as this tokenizer's ids."""
        known = list(map(self._vocabulary.ids.get, symbols))
        if None not in known:
            return Ragged(np.array(known, np.int32)[words.ids], words.offsets)
        ids = Ragged.from_lists([self._ids_of(symbol) for symbol in symbols]).take(words.ids)
        return Ragged(ids.ids, np.asarray(ids.offsets[words.offsets]))

    def _ids_of(self, part: str) -> list[int]:
        if (index := self._vocabulary.ids.get(part)) is not None:
            return [index]
        if self.rules.alphabet != "fallback":
            return [self._vocabulary.ids[UNK]]
        # The bytes of </w> are spelled out too, so that the word still ends.
        return [self._first_byte + byte for byte in part.encode("utf-8", "surrogatepass")]

    def _join(self, tokens: list[str]) -> str:
        spelled_in_bytes = BYTES if self.rules.alphabet == "fallback" else {}
        runs = groupby(tokens, key=spelled_in_bytes.__contains__)
        parts = (from_bytes(bytes(map(BYTES.__getitem__, r))) if b else "".join(r) for b, r in runs)
        return unspell("".join(parts), self.rules)

    def _fields(self) -> dict[str, Any]:
        fields = {"rules": self.rules.model_dump(), "mask": self.mask_index is not None}
        return {**fields, "alphabet": self.alphabet, "merges": self._merges}

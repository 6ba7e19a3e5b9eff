"""The default BPE. It is lossless: a character outside its alphabet is spelled in bytes."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, Self

import numpy as np

from enc2dec.config import TokenizerSettings
from enc2dec.errors import Enc2DecError, Note
from enc2dec.ragged import Ragged
from enc2dec.text import counted
from enc2dec.tokenization.base import Piece, Tokenizer
from enc2dec.tokenization.bpe.encoder import apply_merges
from enc2dec.tokenization.bpe.splitting import split_words
from enc2dec.tokenization.bpe.trace import Trace
from enc2dec.vocab import Vocabulary, room_left, special_tokens

BYTES = {f"<0x{byte:02X}>": byte for byte in range(256)}


class BpeTokenizer(Tokenizer):
    """Ids run: special tokens, 256 bytes, the alphabet by code point, then one for each merge.

    No merge can spell a special token or a byte, since punctuation and letters never share a word.
    """

    kind = "bpe"

    def __init__(
        self,
        alphabet: str,
        merges: Sequence[tuple[str, str]],
        notes: Iterable[Note] = (),
        *,
        mask: bool = False,
    ) -> None:
        self.alphabet = alphabet
        """Its characters, the most frequent first."""
        self._merges = tuple(merges)
        self._first_byte = len(special_tokens(mask))
        tokens = [*special_tokens(mask), *BYTES, *sorted(alphabet), *map("".join, merges)]
        super().__init__(Vocabulary.from_tokens(tokens), notes)

    @classmethod
    def of_size(
        cls, size: int, alphabet: str, merges: Sequence[tuple[str, str]], *, mask: bool
    ) -> Self:
        """As much of a run as fits: characters come first, the rarest giving way, then merges."""
        specials = len(special_tokens(mask))
        room = room_left(size, specials + len(BYTES), f"{specials} special tokens and 256 bytes")
        kept, steps = alphabet[:room], max(0, room - len(alphabet))
        reached = size - room + len(kept) + min(steps, len(merges))
        notes = []
        if len(kept) < len(alphabet):
            message = (
                f"A vocabulary of {size:,} holds only {len(kept):,} of the {len(alphabet):,} "
                "characters seen. The rarest are spelled in bytes, and merges begin only above "
                f"{size - room + len(alphabet):,}."
            )
            notes.append(Note(message, "tight-alphabet"))
        elif reached < size:
            message = (
                f"Asked for {size:,} tokens and reached {reached:,}: after "
                f"{counted(len(merges), 'merge')}, no pair is frequent enough."
            )
            notes.append(Note(message, "stopped-early"))
        return cls(kept, merges[:steps], notes, mask=mask)

    @classmethod
    def from_trace(cls, trace: Trace, settings: TokenizerSettings) -> Self:
        # Half a surrogate pair cannot be saved as text, so it is always left to the bytes.
        alphabet = trace.alphabet.encode("utf-8", "ignore").decode()
        return cls.of_size(settings.size_limit or 0, alphabet, trace.merges, mask=settings.mask)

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
        return self.of_size(vocab_size, self.alphabet, self._merges, mask=mask)

    def pieces(self, text: str) -> list[Piece]:
        pieces, start = [], 0
        for word in split_words(text):
            for part in apply_merges(word, self._ranks)[0]:
                end = start + len(part)
                pieces += [Piece(self.id_to_token(i), i, start, end) for i in self._ids_of(part)]
                start = end
        return pieces

    @cached_property
    def _ranks(self) -> dict[tuple[str, str], int]:
        return {pair: step for step, pair in enumerate(self._merges)}

    def _split(self, text: str) -> list[str]:
        return split_words(text)

    def _encode_word(self, word: str) -> list[int]:
        parts, _ = apply_merges(word, self._ranks)
        return [index for part in parts for index in self._ids_of(part)]

    def _replay(self, trace: Trace) -> Ragged:
        """The ids of every word it was trained on, read off the trace instead of encoded."""
        words = trace.words_after(len(self._merges))
        symbols = trace.symbols[: len(trace.alphabet) + len(self._merges)]
        ids = Ragged.from_lists([self._ids_of(symbol) for symbol in symbols]).take(words.ids)
        return Ragged(ids.ids, np.asarray(ids.offsets[words.offsets]))

    def _ids_of(self, part: str) -> list[int]:
        if (index := self._vocabulary.ids.get(part)) is not None:
            return [index]
        return [self._first_byte + byte for byte in part.encode("utf-8", "surrogatepass")]

    def _join(self, tokens: list[str]) -> str:
        runs = groupby(tokens, key=BYTES.__contains__)
        return "".join(_from_bytes(run) if is_byte else "".join(run) for is_byte, run in runs)

    def _fields(self) -> dict[str, Any]:
        mask = self.mask_index is not None
        return {"mask": mask, "alphabet": self.alphabet, "merges": self._merges}


def _from_bytes(tokens: Iterable[str]) -> str:
    data = bytes(BYTES[token] for token in tokens)
    try:
        return data.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:  # a limit, or a model, can stop in the middle of a character
        return data.decode("utf-8", "replace")

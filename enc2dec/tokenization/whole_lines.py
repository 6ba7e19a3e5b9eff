"""What tokenizers share when other code does the splitting: a line goes in, and ids come out."""

import re
import warnings
from abc import abstractmethod
from collections.abc import Iterable, Sequence

from enc2dec.devices import Device
from enc2dec.errors import Enc2DecWarning
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ragged
from enc2dec.tokenization.backends import CPU, backend_for, stays_on_cpu
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.records import Piece
from enc2dec.tokenization.spans import Spelling, find_spans
from enc2dec.tokenization.table import as_texts

LINES_AT_ONCE = 5000
_BYTE = re.compile("<0x([0-9A-F]{2})>")
_SURROGATE = re.compile("[\ud800-\udfff]")


class LineTokenizer(Tokenizer):
    word_by_word = False

    @abstractmethod
    def _encode_lines(self, lines: Sequence[str]) -> list[list[int]]: ...

    def pieces(self, text: str) -> list[Piece]:
        ids = self.encode(text)
        tokens = self.ids_to_tokens(ids)
        unknown = None if self.unk_index is None else self.id_to_token(self.unk_index)
        spans = find_spans(text, [None if t == unknown else self._spell(t) for t in tokens])
        return [Piece(t, i, *span) for t, i, span in zip(tokens, ids, spans, strict=True)]

    def encode_all(
        self, texts: Iterable[str], *, device: Device = "cpu", progress: Progress = silent
    ) -> Ragged:
        """Many texts' ids, a few thousand lines at a time, so that progress can be told."""
        if (backend := backend_for(device)) is not CPU:
            warnings.warn(stays_on_cpu(self.kind, backend), Enc2DecWarning, stacklevel=2)
        lines, parts = as_texts(texts), []
        for start in range(0, len(lines), LINES_AT_ONCE):
            progress("Encoding", start / len(lines))
            encoded = self._encode_lines(lines[start : start + LINES_AT_ONCE])
            parts.append(Ragged.from_lists(encoded))
        return Ragged.concatenate(parts)

    def _split(self, text: str) -> list[str]:
        return [text]

    def _encode_word(self, word: str) -> list[int]:
        return self._encode_lines([word])[0]

    def _spell(self, token: str) -> Spelling:
        """The text behind a token, by SentencePiece's widely copied conventions."""
        if byte := _BYTE.fullmatch(token):
            return bytes.fromhex(byte[1])
        return token.replace("▁", " ").encode("utf-8", "replace")


def encodable(text: str) -> str:
    """Compiled libraries take UTF-8, in which half a surrogate pair cannot be written."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)

"""A SentencePiece model, run by the real library, whether it was trained here or imported."""

import base64
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from importlib import import_module
from itertools import pairwise
from typing import Any

from enc2dec.errors import Enc2DecError, Note
from enc2dec.tokenization.base import Tokenizer, one_text
from enc2dec.tokenization.whole_lines import LineTokenizer, encodable
from enc2dec.vocab import Vocabulary


class SentencePieceTokenizer(LineTokenizer):
    kind = "sentencepiece"

    def __init__(self, model: bytes, notes: Iterable[Note] = ()) -> None:
        from sentencepiece import SentencePieceProcessor

        self._model = model
        self._library = library = SentencePieceProcessor(model_proto=model)
        tokens = library.id_to_piece(list(range(library.vocab_size())))
        super().__init__(Vocabulary.from_tokens(tokens), notes)
        specials = (library.pad_id(), library.bos_id(), library.eos_id(), library.unk_id())
        pad, bos, eos, unk = (None if index < 0 else index for index in specials)
        self.padding_index, self.bos_index, self.eos_index, self.unk_index = pad, bos, eos, unk
        self.decoder_start_index = next((i for i in (bos, pad, eos) if i is not None), None)

    def tokenize(self, text: str) -> list[str]:
        """As in the library, an unknown piece keeps its text, although its id is <unk>'s."""
        found = self._library.encode_as_pieces(encodable(one_text(text)))
        pairs = zip(found, self.encode(text), strict=True)
        return [t if self.token_to_id(t) == i else self.id_to_token(i) for t, i in pairs]

    def _encode_lines(self, lines: Sequence[str]) -> list[list[int]]:
        if len(lines) == 1:  # a list would start threads
            return [self._library.encode(encodable(lines[0]))]
        return list(self._library.encode([encodable(line) for line in lines]))

    def _join(self, tokens: list[str]) -> str:
        # The library hides markers and draws <unk> as ⁇, but passes on any piece it does not know.
        hidden = {self.id_to_token(i) for i in {*self._markers, self.unk_index} if i is not None}
        disguised = [f"\uffff{token}" if token in hidden else token for token in tokens]
        text: str = self._library.decode_pieces(disguised) if tokens else ""
        return re.sub(f"\uffff(?={'|'.join(map(re.escape, hidden))})", "", text)

    def _fields(self) -> dict[str, Any]:
        return {"model": base64.b64encode(self._model).decode()}


class SentencePieceBpe(SentencePieceTokenizer):
    @cached_property
    def merges(self) -> list[tuple[str, str]]:
        """The file holds only pieces and scores. Encoding a piece shows the two that it joins."""
        library = self._library
        apart = (library.is_control, library.is_unknown, library.is_byte)
        scores = {
            token: library.get_score(index)
            for token, index in self._vocabulary.ids.items()
            if not any(test(index) for test in apart)
        }
        halves = (_halves(token, scores) for token in sorted(scores, key=lambda t: -scores[t]))
        return [pair for pair in halves if pair]

    def first_symbols(self, text: str) -> list[list[str]]:
        """Each word as the symbols that merging starts from."""
        normalised = self._library.normalize(encodable(text))
        return [list(word) for word in re.findall("▁*[^▁]+|▁+", normalised)]


def _halves(token: str, scores: dict[str, float]) -> tuple[str, str] | None:
    parts = list(token)
    while len(parts) > 2:
        known = [
            (-scores[a + b], at) for at, (a, b) in enumerate(pairwise(parts)) if a + b in scores
        ]
        if not known:
            return None
        at = min(known)[1]
        parts[at : at + 2] = [parts[at] + parts[at + 1]]
    return (parts[0], parts[1]) if len(parts) == 2 else None


def from_model(model: bytes, notes: Iterable[Note] = ()) -> Tokenizer:
    schema = import_module("sentencepiece.sentencepiece_model_pb2")  # its names are generated
    unreadable = import_module("google.protobuf.message").DecodeError
    try:
        parsed = schema.ModelProto.FromString(model)
        if not parsed.HasField("normalizer_spec"):  # it comes last, so a cut file lacks it
            raise ValueError('the field "normalizer_spec" is missing')
        is_bpe = parsed.trainer_spec.model_type == schema.TrainerSpec.BPE
        return (SentencePieceBpe if is_bpe else SentencePieceTokenizer)(model, notes)
    except (unreadable, RuntimeError, ValueError, OSError) as error:
        cause = f"this SentencePiece model is damaged or cut short ({str(error).strip()[:200]})"
        raise Enc2DecError(cause, "Copy or download it again, as a binary file.") from None

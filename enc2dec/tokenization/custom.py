"""A tokenizer of your own: any object with `vocab`, `encode` and `decode`."""

import operator
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeVar

from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.whole_lines import LineTokenizer
from enc2dec.vocab import IGNORED, Vocabulary

T = TypeVar("T")
SPECIAL_IDS = ("padding_index", "bos_index", "eos_index", "unk_index", "mask_index")


class CustomTokenizer(Protocol):
    """It may also have any of `SPECIAL_IDS`, and a `decoder_start_index`.

    One that it lacks is looked up in `vocab`, as <pad>, <start>, <end>, <unk> or <mask>.
    """

    @property
    def vocab(self) -> Mapping[str, int]: ...

    def encode(self, text: str, /) -> Iterable[int]:
        """The text's ids, with no marker added."""

    def decode(self, ids: list[int], /) -> str: ...


class _Adapter(LineTokenizer):
    kind = "custom"

    def __init__(self, custom: CustomTokenizer) -> None:
        super().__init__(Vocabulary.from_word2id(custom.vocab))
        self._custom, self._known = custom, set(self._vocabulary.ids.values())
        self.fingerprint = secrets.token_hex()  # code cannot be compared, so it equals no other
        for name in SPECIAL_IDS:
            setattr(self, name, self._special(name, getattr(self, name)))
        self.decoder_start_index = self._special("decoder_start_index", self.bos_index)

    def _special(self, name: str, default: int | None) -> int | None:
        index = getattr(self._custom, name, default)
        return None if index is None else self._checked([index], name)[0]

    def _encode_lines(self, lines: Sequence[str]) -> list[list[int]]:
        encode = self._custom.encode
        return [self._checked(_call(encode, "encode", t), f"encode({quoted(t)})") for t in lines]

    def _checked(self, given: Iterable[int], origin: str) -> list[int]:
        remedy = "It should give only whole numbers that are among the values of its vocab."
        try:
            ids = [operator.index(index) for index in given]
        except TypeError:
            cause = f"the custom tokenizer's {origin} gave {quoted(given)}"
            raise Enc2DecError(cause, remedy) from None
        if strays := set(ids) - self._known:
            raise Enc2DecError(f"the custom tokenizer's {origin} gave the id {min(strays)}", remedy)
        return ids

    def _join(self, tokens: list[str]) -> str:
        ids = [self._vocabulary.ids[token] for token in tokens if token != IGNORED]
        return _call(self._custom.decode, "decode", ids) + IGNORED * (len(tokens) - len(ids))

    def _fields(self) -> dict[str, Any]:
        cause = "a custom tokenizer is code, so it cannot be saved"
        raise Enc2DecError(cause, "Keep its module, and name it as module:attribute.")


def _call(method: Callable[[Any], T], name: str, given: object) -> T:
    try:
        return method(given)
    except Exception as error:
        cause = f"the custom tokenizer's {name}({quoted(given)}) raised {quoted(error, 200)}"
        raise Enc2DecError(cause, "Correct its code, or leave that input out.") from error


def as_tokenizer(given: Tokenizer | CustomTokenizer) -> Tokenizer:
    """Give a custom tokenizer the whole interface. Any other is returned as it is."""
    if isinstance(given, Tokenizer):
        return given
    if missing := [name for name in ("vocab", "encode", "decode") if not hasattr(given, name)]:
        remedy = (
            "Make one with train_tokenizer or load_tokenizer, "
            f"or give an object of your own the {' and '.join(missing)} that it lacks."
        )
        raise Enc2DecError(f"{quoted(given)} is not a tokenizer", remedy)
    if hasattr(given, "pad_token_id"):  # its encode adds markers, which batching would add again
        cause = "this is a tokenizer object of transformers"
        raise Enc2DecError(cause, "Give its model's name or folder to load_tokenizer instead.")
    return _Adapter(given)

"""What a caller may say about a batch. Whatever is left as None is detected."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, Self, get_args

from enc2dec.checks.words import Words, words_of
from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted

ConventionName = Literal["enc2dec", "transformers", "t5", "bart", "marian", "fairseq", "joeynmt"]
TrueMeans = Literal["keep", "ignore"]
_CHOICES: dict[str, tuple[object, ...]] = {
    "convention": get_args(ConventionName),
    "true_means": get_args(TrueMeans),
    "batch_first": (True, False),
}


@dataclass(frozen=True)
class Options:
    padding_index: int | None = None
    bos_index: int | None = None
    eos_index: int | None = None
    unk_index: int | None = None
    ignore_index: int | None = None
    decoder_start_index: int | None = None
    src_padding_index: int | None = None
    vocab_size: int | None = None
    src_vocab_size: int | None = None
    trg_max: int | None = None
    tokenizer: Words | None = None
    src_tokenizer: Words | None = None
    convention: str | None = None
    batch_first: bool | None = None
    true_means: str | None = None

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        if unknown := [name for name in given if name not in OPTIONS]:
            remedy = f"The options are {', '.join(OPTIONS)}."
            raise Enc2DecError(f"there is no option or tensor named {quoted(unknown[0])}", remedy)
        return cls(**{name: _valid(name, v) for name, v in given.items() if v is not None})

    def over(self, other: Self) -> Self:
        """These, and the other's where these say nothing."""
        return replace(other, **{name: v for name, v in vars(self).items() if v is not None})


OPTIONS = tuple(field.name for field in fields(Options))


def _valid(name: str, value: Any) -> Any:
    if name.endswith("tokenizer"):
        return words_of(value)
    if name in _CHOICES:
        value = value.item() if getattr(value, "shape", None) == () else value
        value = value.lower() if isinstance(value, str) else value
        if isinstance(value, str | int) and value in _CHOICES[name]:
            return bool(value) if name == "batch_first" else value
        wanted = f"one of {', '.join(map(str, _CHOICES[name]))}"
    else:
        least = -(2**31) if name.endswith("index") else 1
        try:
            if least <= operator.index(value) < 2**62:
                return operator.index(value)
        except TypeError:
            pass
        wanted = "one whole number" + " above 0" * (least == 1)
    raise Enc2DecError(f"{name} cannot be {quoted(value)}", f"It should be {wanted}.")

"""Tokenizers that were made elsewhere, and so need no training."""

from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.custom import CustomTokenizer, as_tokenizer
from enc2dec.tokenization.loading import load_tokenizer

Brought = tuple[Tokenizer | None, Tokenizer | None]
"""The source's and the target's. A side with None has its tokenizer trained."""


def given_or_named(given: Tokenizer | CustomTokenizer | None, file: str | None) -> Tokenizer | None:
    """The one that a caller passed, or else the one in the file that the settings name."""
    if given is not None:
        return as_tokenizer(given)
    return load_tokenizer(file) if file else None

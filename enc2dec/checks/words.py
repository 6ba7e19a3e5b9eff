"""What a check needs of a tokenizer: its tokens and its special ids."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from enc2dec.errors import Enc2DecError
from enc2dec.vocab import IGNORE_INDEX, IGNORED

# Each role's attribute here and in transformers, and its usual spellings in a bare vocabulary.
_ROLES = {
    "pad": ("padding_index", "pad_token_id", ("<pad>", "[pad]", "<blank>")),
    "bos": ("bos_index", "bos_token_id", ("<start>", "<s>", "<bos>", "<sos>", "[cls]")),
    "eos": ("eos_index", "eos_token_id", ("<end>", "</s>", "<eos>", "[sep]")),
    "unk": ("unk_index", "unk_token_id", ("<unk>", "[unk]")),
}


@dataclass(frozen=True, eq=False)
class Words:
    tokens: Mapping[int, str] = field(repr=False)
    special: Mapping[str, int]
    """The ids that it has of pad, bos, eos and unk."""
    size: int

    def token(self, index: int) -> str:
        return self.tokens.get(index, IGNORED if index == IGNORE_INDEX else f"‹id {index}›")


def words_of(tokenizer: Any) -> Words:
    """From any tokenizer, its path or name, a dict of tokens and ids, or a list of tokens.

    >>> words_of(["<pad>", "</s>", "sun"])
    Words(special={'pad': 0, 'eos': 1}, size=3)
    """
    if isinstance(tokenizer, Words):
        return tokenizer
    if isinstance(tokenizer, str | os.PathLike):
        from enc2dec.tokenization import load_tokenizer

        tokenizer = load_tokenizer(tokenizer)
    tokens = _tokens(tokenizer)
    spelled = {token.lower(): index for index, token in tokens.items() if token[:1] in ("<", "[")}
    special = {}
    for role, (ours, theirs, spellings) in _ROLES.items():
        index = getattr(tokenizer, ours, getattr(tokenizer, theirs, None))
        if index is None and (role in ("bos", "eos") or not hasattr(tokenizer, ours)):
            index = next((spelled[token] for token in spellings if token in spelled), None)
        if index is not None:
            special[role] = int(index)
    if "eos" in special:
        special.setdefault("pad", special["eos"])  # as GPT-2 is padded
    return Words(tokens, special, max(tokens) + 1)


def _tokens(tokenizer: Any) -> dict[int, str]:
    if hasattr(tokenizer, "get_vocab"):
        tokenizer = tokenizer.get_vocab()
    vocab = getattr(tokenizer, "vocab", tokenizer)
    tokens = {}
    if isinstance(vocab, list | tuple):
        tokens = dict(enumerate(vocab))
    elif isinstance(vocab, Mapping) and all(isinstance(index, int) for index in vocab.values()):
        tokens = {index: token for token, index in vocab.items()}
    if not tokens or not all(isinstance(token, str) for token in tokens.values()):
        remedy = "Pass a tokenizer, its path, a dict of tokens and ids, or a list of tokens."
        raise Enc2DecError(f"this {type(tokenizer).__name__} is not a tokenizer", remedy)
    return tokens

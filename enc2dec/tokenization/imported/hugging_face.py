"""A tokenizer that the tokenizers library runs, with its special ids and its template."""

import json
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

from enc2dec.errors import Enc2DecError, Note
from enc2dec.text import quoted
from enc2dec.tokenization.bpe.spelling import BYTE_OF
from enc2dec.tokenization.imported import special_ids
from enc2dec.tokenization.imported.document import RESTORE, Fields, damaged, merge_pairs
from enc2dec.tokenization.imported.engine import Engine, disguised
from enc2dec.tokenization.spans import Spelling
from enc2dec.tokenization.whole_lines import LineTokenizer
from enc2dec.vocab import IGNORED, Vocabulary

MAX_PIECE = 1000
"""The library holds Unigram pieces in a tree, and one that is too deep overflows its stack."""
_EDGE, _EDGE_AS_BYTE = "\x1f", "<0x1F>"
"""Marks a word's end. It is one byte, so that a model that falls back on bytes keeps it whole."""


class HuggingFaceTokenizer(LineTokenizer):
    kind = "huggingface"

    def __init__(self, fields: Fields, hints: Fields) -> None:
        self._json, self._hints, model = fields, hints, fields["model"]
        self._merges = merge_pairs(model.get("merges", []), "model.merges")
        self._prefix = model.get("continuing_subword_prefix") or ""
        self._suffix = model.get("end_of_word_suffix") or ""
        steps = json.dumps([fields.get("pre_tokenizer"), fields.get("decoder")])
        self._byte_level = '"ByteLevel"' in steps or bool(model.get("byte_level"))

        tokens, listed = _declared(fields)
        named = [special_ids.special_token(r, hints, tokens, listed) for r in special_ids.SPELLINGS]
        self._specials = listed | {token for token in named if token is not None}
        # The library numbers added tokens itself, whatever ids the file gives them.
        ids = self._engine.vocab()
        super().__init__(Vocabulary.from_word2id(ids))
        roles = [None if token is None else ids.get(token) for token in named]
        self.padding_index, self.bos_index, self.eos_index, self.unk_index, self.mask_index = roles
        own_unknown = model.get("unk_id", ids.get(model.get("unk_token") or ""))
        if own_unknown is not None:
            self.unk_index = own_unknown
        elif not (self._byte_level or model.get("byte_fallback")):
            message = "It has no unknown token, so it drops any character that it does not know."
            self.notes = (Note(message, "drops-unknown"),)
        self._read_template()

    def _read_template(self) -> None:
        try:
            template = special_ids.template_of(self._json.get("post_processor"))
            self.ids_to_tokens([*template.before, *template.after])
        except (LookupError, TypeError, ValueError, Enc2DecError):
            raise damaged("post_processor") from None
        start = self._hints.get(special_ids.DECODER_START)
        if start is None:
            specials = (self.padding_index, self.bos_index, self.eos_index)
            start = special_ids.decoder_start(template, *specials)
        elif start not in self._vocabulary.ids.values():
            raise damaged(special_ids.DECODER_START)
        self.src_template, self.decoder_start_index = template, start

    @cached_property
    def _engine(self) -> Engine:
        return Engine(disguised(self._json, self._specials, self._merges))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not isinstance(value, Engine)}

    @property
    def _markers(self) -> set[int | None]:
        listed = {self._vocabulary.ids.get(token) for token in self._specials} - {self.unk_index}
        return super()._markers | listed

    def _encode_lines(self, lines: Sequence[str]) -> list[list[int]]:
        return self._engine.encode(lines)

    def _join(self, tokens: list[str]) -> str:
        return "".join(
            "".join(run) if ignored else self._engine.decode(self.tokens_to_ids(run))
            for ignored, run in groupby(tokens, key=IGNORED.__eq__)
        )

    def _spell(self, token: str) -> Spelling:
        token = token.removeprefix(self._prefix).removesuffix(self._suffix)
        if self._byte_level and BYTE_OF.keys() >= set(token):
            return bytes(BYTE_OF[character] for character in token)
        return super()._spell(token)

    def _fields(self) -> Fields:
        return {"hints": self._hints, "tokenizer": self._json}


class HuggingFaceBpe(HuggingFaceTokenizer):
    @property
    def merges(self) -> list[tuple[str, str]]:
        return list(self._merges)

    def first_symbols(self, text: str) -> list[list[str]]:
        """Each word as the symbols that merging starts from."""
        words: list[list[str]] = [[]]
        for symbol in map(self._symbols.token, self._unmerged.encode([text])[0]):
            if symbol != _EDGE_AS_BYTE:
                words[-1].append(symbol.removesuffix(self._edge))
            if symbol.endswith((self._suffix or self._edge, _EDGE_AS_BYTE)):
                words.append([])
        return [word for word in words if word]

    @property
    def _edge(self) -> str:
        return "</w>" if self._byte_level and not self._suffix else _EDGE  # bytes get respelled

    @cached_property
    def _unmerged(self) -> Engine:
        """With no merges, and a mark on each word's end: version 1.0 does not say where it is."""
        model = self._json["model"] | {"ignore_merges": False}
        if not self._suffix:
            marked = [token + self._edge for token in model["vocab"] if len(token) == 1]
            vocab = dict.fromkeys([*model["vocab"], *marked])
            model |= {"end_of_word_suffix": self._edge, "vocab": Vocabulary.from_tokens(vocab).ids}
        return Engine(disguised(self._json | {"model": model}, self._specials, []))

    @cached_property
    def _symbols(self) -> Vocabulary:
        return Vocabulary(self._unmerged.vocab())


def _declared(fields: Fields) -> tuple[set[str], set[str]]:
    """Every token, and those that are listed as special."""
    vocab, added = fields["model"].get("vocab"), fields["added_tokens"]
    try:
        ids = vocab if isinstance(vocab, dict) else {t: i for i, (t, _) in enumerate(vocab)}
    except (TypeError, ValueError):
        raise damaged("model.vocab") from None
    Vocabulary.from_word2id(ids)
    if not isinstance(vocab, dict) and len(longest := max(ids, key=len)) > MAX_PIECE:
        cause = f"the piece {quoted(longest)} is over the limit of {MAX_PIECE:,} characters"
        raise Enc2DecError(cause, RESTORE)
    try:
        special = {each["content"] + "": each["special"] for each in added}
    except (TypeError, KeyError):
        raise damaged("added_tokens") from None
    return {*ids, *special}, set(filter(special.get, special))

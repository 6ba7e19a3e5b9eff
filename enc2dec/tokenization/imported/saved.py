"""The JSON that `Tokenizer.save` writes, for every kind."""

from collections.abc import Callable

from enc2dec.config.kinds import KINDS
from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted
from enc2dec.tokenization.base import FORMAT, VERSION, Tokenizer
from enc2dec.tokenization.imported import tokenizer_json
from enc2dec.tokenization.imported.codes import CodesTokenizer
from enc2dec.tokenization.imported.dictionary import DictionaryTokenizer
from enc2dec.tokenization.imported.document import (
    Document,
    Fields,
    damaged,
    merge_pairs,
    required,
)
from enc2dec.tokenization.lookup import saved_vocabulary
from enc2dec.tokenization.recipes import recipe_for


def recognise(document: Document) -> bool:
    return document.fields.get("format") == FORMAT


def read(document: Document) -> Tokenizer:
    fields = document.fields
    if fields.get("version") != VERSION:
        cause = f"this tokenizer has format version {quoted(fields.get('version'))}"
        raise Enc2DecError(cause, f"This enc2dec reads version {VERSION}: upgrade it.")
    kind = required(fields, "kind", str)
    if kind in KINDS:
        return recipe_for(kind).load(fields)
    if kind not in _IMPORTED:
        remedy = f"The valid ones are {', '.join([*KINDS, *_IMPORTED])}."
        raise Enc2DecError(f"there is no tokenizer kind {quoted(kind)}", remedy)
    return _IMPORTED[kind](fields)


def _huggingface(fields: Fields) -> Tokenizer:
    hints = required(fields, "hints", dict)
    return tokenizer_json.from_fields(required(fields, "tokenizer", dict), hints)


def _dictionary(fields: Fields) -> DictionaryTokenizer:
    vocabulary = saved_vocabulary(fields)
    if not vocabulary.ids.keys() >= {"</s>", "<unk>"}:
        raise damaged("vocab")
    if fields.get("toolkit") not in ("fairseq", "marian"):
        raise damaged("toolkit")
    return DictionaryTokenizer(vocabulary, fields["toolkit"])


def _codes(fields: Fields) -> Tokenizer:
    merges = merge_pairs(required(fields, "merges", list), "merges")
    own_ids = fields.get("dictionary") is None
    dictionary = None if own_ids else _dictionary(required(fields, "dictionary", dict))
    return CodesTokenizer(merges, required(fields, "glued", bool), dictionary)


_IMPORTED: dict[str, Callable[[Fields], Tokenizer]] = {
    "huggingface": _huggingface,
    "dictionary": _dictionary,
    "codes": _codes,
}

"""Opening a tokenizer file, recognised by its content. Only JSON is ever parsed."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from enc2dec.errors import Enc2DecError, Note
from enc2dec.files import StrPath, read_document
from enc2dec.text import quoted
from enc2dec.tokenization.base import FORMAT, VERSION, Tokenizer
from enc2dec.tokenization.bpe.tokenizer import BYTES, BpeTokenizer
from enc2dec.tokenization.char import CharTokenizer
from enc2dec.tokenization.word import WordTokenizer
from enc2dec.vocab import Vocabulary, special_tokens

MAX_BYTES = 2**28
Fields = dict[str, Any]
T = TypeVar("T")

_WHAT_OPENS = "Give a file written by save or train-tokenizer, or a word2id JSON file."
_RESTORE = "Restore the file, or train the tokenizer again."


def load_tokenizer(path: StrPath) -> Tokenizer:
    """Open a saved tokenizer or a word2id JSON file."""
    text = read_document(path, MAX_BYTES)
    try:
        fields = json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON ({error.msg})"
        raise Enc2DecError(cause, _WHAT_OPENS, path, error.lineno) from None
    except (ValueError, RecursionError):
        raise Enc2DecError("this JSON is too large or too deep", _WHAT_OPENS, path) from None
    try:
        if isinstance(fields, dict) and fields.get("format") == FORMAT:
            return _from_saved(fields)
        return _from_word2id(fields, Path(path).name)
    except Enc2DecError as error:
        raise Enc2DecError(error.cause, error.remedy, path) from None


def _from_word2id(word2id: object, name: str) -> Tokenizer:
    if not isinstance(word2id, dict) or any(isinstance(v, dict | list) for v in word2id.values()):
        raise Enc2DecError("this JSON is not a tokenizer that enc2dec reads", _WHAT_OPENS)
    vocabulary = Vocabulary.from_word2id(word2id)
    if BYTES.keys() <= word2id.keys():
        cause = "this is a BPE vocabulary without its merges, so it cannot split text"
        raise Enc2DecError(cause, "Give the file written by save or train-tokenizer.")
    # The format does not say how its text was prepared, but a lack of capitals gives it away.
    lowercase = all(word == word.lower() for word in word2id)
    message = f"{name} has no capital letters, so text is lower-cased before it is looked up."
    notes = [Note(message, "lowercase", name)] if lowercase else []
    return WordTokenizer(vocabulary, notes, lowercase=lowercase)


def _from_saved(fields: Fields) -> Tokenizer:
    if fields.get("version") != VERSION:
        cause = f"this tokenizer has format version {quoted(fields.get('version'))}"
        raise Enc2DecError(cause, f"This enc2dec reads version {VERSION}: upgrade it.")
    kind = _field(fields, "kind", str)
    if kind not in _KINDS:
        remedy = f"The valid ones are {', '.join(_KINDS)}."
        raise Enc2DecError(f"there is no tokenizer kind {quoted(kind)}", remedy)
    return _KINDS[kind](fields)


def _field(fields: Fields, name: str, expected: type[T]) -> T:
    value = fields.get(name)
    if not isinstance(value, expected):
        raise Enc2DecError(f'the field "{name}" is missing or damaged', _RESTORE)
    return value


def _char(fields: Fields) -> Tokenizer:
    return CharTokenizer(Vocabulary.from_word2id(_field(fields, "vocab", dict)))


def _word(fields: Fields) -> Tokenizer:
    vocabulary = Vocabulary.from_word2id(_field(fields, "vocab", dict))
    return WordTokenizer(vocabulary, lowercase=_field(fields, "lowercase", bool))


def _bpe(fields: Fields) -> Tokenizer:
    alphabet, merges = _field(fields, "alphabet", str), _field(fields, "merges", list)
    known, reserved = set(alphabet), {*special_tokens(mask=True), *BYTES}
    if len(known) < len(alphabet):
        raise Enc2DecError('the field "alphabet" repeats a character', _RESTORE)
    for number, merge in enumerate(merges, start=1):
        match merge:
            case [str(left), str(right)] if {left, right} <= known:
                if left + right not in known and left + right not in reserved:
                    known.add(left + right)
                    continue
        cause = (
            f"merge {number:,}, {quoted(merge)}, does not join two earlier tokens into a new one"
        )
        raise Enc2DecError(cause, _RESTORE)
    pairs = [(left, right) for left, right in merges]
    return BpeTokenizer(alphabet, pairs, mask=_field(fields, "mask", bool))


_KINDS: dict[str, Callable[[Fields], Tokenizer]] = {"bpe": _bpe, "word": _word, "char": _char}

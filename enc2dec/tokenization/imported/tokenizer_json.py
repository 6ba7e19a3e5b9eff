"""Hugging Face's tokenizer.json, checked here so that a broken field can be named."""

from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.imported.document import RESTORE, Document, Fields, damaged, merge_pairs
from enc2dec.tokenization.imported.hugging_face import HuggingFaceBpe, HuggingFaceTokenizer

_MODEL_FIELDS = {
    "unk_id": int,
    "unk_token": str,
    "continuing_subword_prefix": str,
    "end_of_word_suffix": str,
}


def from_fields(fields: Fields, hints: Fields) -> Tokenizer:
    model = fields.get("model")
    if not isinstance(model, dict):
        raise damaged("model")
    for name, expected in _MODEL_FIELDS.items():
        if model.get(name) is not None and not isinstance(model[name], expected):
            raise damaged(f"model.{name}")
    fields = {"added_tokens": [], **fields}
    if "merges" not in model:
        return HuggingFaceTokenizer(fields, hints)
    if not isinstance(model["merges"], list) or not isinstance(model.get("vocab"), dict):
        raise damaged("model.vocab" if isinstance(model["merges"], list) else "model.merges")
    # With a prefix, a + ##b makes ab, so such merges cannot be replayed by joining their halves.
    if model.get("continuing_subword_prefix"):
        return HuggingFaceTokenizer(fields, hints)
    for number, pair in enumerate(merge_pairs(model["merges"], "model.merges"), start=1):
        if missing := [token for token in (*pair, "".join(pair)) if token not in model["vocab"]]:
            cause = f'merge {number:,} needs {quoted(missing[0])}, which "model.vocab" lacks'
            raise Enc2DecError(cause, RESTORE)
    return HuggingFaceBpe(fields, hints)


def recognise(document: Document) -> bool:
    return any(
        isinstance(document.fields.get(key), dict | list) for key in ("model", "added_tokens")
    )


def read(document: Document, hints: Fields | None = None) -> Tokenizer:
    return from_fields(document.fields, hints or {})

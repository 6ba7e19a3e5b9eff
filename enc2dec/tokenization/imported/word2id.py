"""A JSON object of words and their ids, as graykode's build_vocab writes."""

from collections.abc import Mapping
from pathlib import PurePath

from enc2dec.errors import Enc2DecError, Note
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.bpe.spelling import BYTE_OF
from enc2dec.tokenization.imported.document import Document
from enc2dec.tokenization.word import WordTokenizer
from enc2dec.vocab import Vocabulary


def recognise(document: Document) -> bool:
    values = document.fields.values()
    return document.text.strip() == "{}" or (
        bool(values) and not any(isinstance(value, dict | list) for value in values)
    )


def read(document: Document) -> Tokenizer:
    word2id, name = document.fields, PurePath(document.name).name
    vocabulary = Vocabulary.from_word2id(word2id)
    if bpe_flavour(word2id) or all(f"<0x{byte:02X}>" in word2id for byte in range(256)):
        cause = "this is a BPE vocabulary without its merges, so it cannot split text"
        raise Enc2DecError(cause, "Give its merges.txt too, or the file of the whole tokenizer.")
    if "</s>" in word2id and any(word.startswith("▁") for word in word2id):
        cause = "this lists SentencePiece pieces, as an opus-mt model's vocab.json does, not words"
        remedy = "Give source.spm or target.spm to see the pieces. Their ids are not this file's."
        raise Enc2DecError(cause, remedy)
    # The format does not say how its text was prepared, but a lack of capitals gives it away.
    lowercase = all(word == word.lower() for word in word2id)
    message = f"{name} has no capital letters, so text is lower-cased before it is looked up."
    notes = [Note(message, "lowercase", name)] if lowercase else []
    return WordTokenizer(vocabulary, notes, lowercase=lowercase)


def bpe_flavour(ids: Mapping[str, int]) -> str | None:
    """The kind of BPE that spells its tokens this way, if any does."""
    if any(len(token) == len("a</w>") and token.endswith("</w>") for token in ids):
        return "CharBPE"
    characters = {token for token in ids if len(token) == 1}
    return "byte-level" if "Ġ" in characters and characters <= BYTE_OF.keys() else None

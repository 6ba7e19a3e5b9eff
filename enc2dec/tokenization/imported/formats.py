"""The table of formats. A file is read by the first row that recognises its content."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from enc2dec.errors import Enc2DecError
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.imported import (
    codes,
    fairseq,
    marian,
    saved,
    sentencepiece_model,
    tokenizer_json,
    vocab_merges,
    word2id,
)
from enc2dec.tokenization.imported.document import Document, Fields
from enc2dec.tokenization.imported.special_ids import SETTINGS_FILES, hints_in


@dataclass(frozen=True)
class Format:
    name: str
    recognise: Callable[[Document], bool]
    read: Callable[[Document], Tokenizer]


FORMATS = (
    Format("a SentencePiece model", sentencepiece_model.recognise, sentencepiece_model.read),
    Format("a file saved by enc2dec", saved.recognise, saved.read),
    Format("tokenizer.json", tokenizer_json.recognise, tokenizer_json.read),
    Format("word2id JSON", word2id.recognise, word2id.read),
    Format("a Marian vocab.yml", marian.recognise, marian.read),
    Format("BPE codes", codes.recognise, codes.read),
    Format("a fairseq dict.txt", fairseq.recognise, fairseq.read),
)
_PICKLE = re.compile(rb"\x80[\x02-\x05]|\(dp0\n|ccopy_?reg\n")
_ARCHIVE = (b"PK\x03\x04", b"\x1f\x8b")


def read_tokenizer(documents: Sequence[Document]) -> Tokenizer:
    """One file or a pair, with any of Hugging Face's settings files that came along."""
    settings = [each for each in documents if PurePath(each.name).name in SETTINGS_FILES]
    files, hints = [each for each in documents if each not in settings], hints_in(settings)
    if len(files) not in (1, 2):
        cause = "these are too many files" if files else "this holds only a model's settings"
        remedy = "Give one tokenizer file, such as tokenizer.json, or a vocabulary and its merges."
        raise Enc2DecError(cause, remedy, documents[0].name if documents else None)
    with files[0].blamed():
        if len(files) == 2:
            return _read_pair(*files, hints=hints)
        found = _format_of(files[0])
        if found.read is tokenizer_json.read:
            return tokenizer_json.read(files[0], hints)
        return found.read(files[0])


def _format_of(document: Document) -> Format:
    if _PICKLE.match(document.data):
        cause = "this is not UTF-8 text but a pickle, which could run code and is never opened"
        raise Enc2DecError(cause, "Save its vocabulary as word2id JSON.", document.name)
    if document.data.startswith(_ARCHIVE):
        remedy = "Unpack it, and give the tokenizer's own file."
        raise Enc2DecError("this is an archive or a checkpoint", remedy, document.name)
    if document.data.startswith(b"version https://git-lfs"):
        cause = "this is a Git LFS pointer, not the file that it stands for"
        raise Enc2DecError(cause, "Run git lfs pull, or download the file.", document.name)
    for row in FORMATS:
        if row.recognise(document):
            return row
    cause = "this is not a tokenizer that enc2dec reads" if document.lines else "the file is empty"
    remedy = f"Give {', '.join(row.name for row in FORMATS)}, or vocab.json with merges.txt."
    raise Enc2DecError(cause, remedy, document.name)


def _read_pair(*files: Document, hints: Fields) -> Tokenizer:
    readers = {_format_of(each).read: each for each in files}
    if merges := readers.get(codes.read):
        if vocab := readers.get(word2id.read):
            return vocab_merges.read(vocab, merges, hints)
        for toolkit in (fairseq, marian):
            if dictionary := readers.get(toolkit.read):
                return codes.read(merges, toolkit.read(dictionary))
    cause = f"this file and {files[1].name} are not two halves of one tokenizer"
    remedy = "Give one at a time. A pair is vocab.json with merges.txt, or codes with a dictionary."
    raise Enc2DecError(cause, remedy)

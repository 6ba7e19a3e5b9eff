"""A SentencePiece .model file."""

import re

from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.imported.document import Document
from enc2dec.tokenization.sentencepiece import from_model

# In protobuf: the first of the pieces, its text, and then the tag of its score.
_FIRST_PIECE = re.compile(rb"\n.\n.{2,100}?\x15", re.DOTALL)


def recognise(document: Document) -> bool:
    return bool(_FIRST_PIECE.match(document.data))


def read(document: Document) -> Tokenizer:
    return from_model(document.data)

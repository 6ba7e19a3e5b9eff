"""Opening a tokenizer, recognised by its content. Only data is read: never a pickle, never code."""

from enc2dec.config.names import is_model_name
from enc2dec.files import StrPath
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.imported import finding, formats, hub


def load_tokenizer(path: StrPath, other: StrPath | None = None) -> Tokenizer:
    """Open a file, a folder or a Hugging Face model name.

    `other` is the second file of a pair: merges for a vocab.json, or a dictionary for BPE codes.
    """
    if other is not None:
        return formats.read_tokenizer([finding.document(path), finding.document(other)])
    if isinstance(path, str) and is_model_name(path):
        return hub.fetch_tokenizer(path)
    return formats.read_tokenizer(finding.documents_at(path))

"""A Hugging Face model's tokenizer, by name. Only its few small files are downloaded."""

from pathlib import Path

from enc2dec.config.names import MODEL_NAME
from enc2dec.errors import Enc2DecError
from enc2dec.files import read_bytes
from enc2dec.progress import Progress, silent
from enc2dec.text import quoted
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.imported.document import MAX_BYTES, Document
from enc2dec.tokenization.imported.formats import read_tokenizer
from enc2dec.tokenization.imported.special_ids import SETTINGS_FILES


def fetch_tokenizer(name: str, progress: Progress = silent) -> Tokenizer:
    if not MODEL_NAME.fullmatch(name):
        remedy = "Write it as on the model's page, such as google-t5/t5-small."
        raise Enc2DecError(f"{quoted(name)} is not a Hugging Face model name", remedy)
    progress(f"Fetching {name}", 0)
    files = _download(name, "tokenizer.json") or _download(name, "vocab.json", "merges.txt")
    if not files:
        cause = "there is no such file, and Hugging Face gave no tokenizer.json under this name"
        remedy = "Check the spelling and the connection. A private model needs hf auth login."
        raise Enc2DecError(cause, remedy, name)
    progress(f"Reading {name}", 0.5)
    return read_tokenizer([*files, *(d for file in SETTINGS_FILES for d in _download(name, file))])


def _download(name: str, *files: str) -> list[Document]:
    """All of these files, or none. Those in the client's cache are found without a connection."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    try:
        paths = {file: Path(hf_hub_download(name, file)) for file in files}
    except (OSError, ValueError, EntryNotFoundError):
        return []
    except Exception as error:  # the client's own HTTP library, which changes between its versions
        cause = f"the download failed ({type(error).__name__})"
        raise Enc2DecError(cause, "Check the connection, and try again.", name) from None
    return [Document(f"{name}/{file}", read_bytes(at, MAX_BYTES)) for file, at in paths.items()]

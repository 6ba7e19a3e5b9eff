"""A batch from someone who may not use this machine's files or network."""

from enc2dec.checks.names import Given, entries, identify
from enc2dec.checks.reading import parse_batch
from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress


def read_uploaded_batch(data: bytes, name: str, progress: Progress) -> Given:
    """From the bytes alone. What it returns is plain NumPy, even for a .pt file."""
    progress("Reading the batch", 0)
    try:
        found = entries(parse_batch(data, name))
        for key in ("vocab", "tokenizer", "src_tokenizer"):
            if isinstance(found.get(key), str):
                cause = f"its {key} names a file or a model, which an upload may not"
                raise Enc2DecError(cause, "Remove it, or give vocab as a list of tokens.")
        return identify(None, found)
    except Enc2DecError as error:
        raise Enc2DecError(error.cause, error.remedy, name, error.line) from None

"""Reading a whole file, up to a limit."""

import json
from typing import Any

from enc2dec.errors import Enc2DecError
from enc2dec.files.paths import StrPath, as_path, reason_of
from enc2dec.text import byte_size


def read_bytes(path: StrPath, limit: int) -> bytes:
    """The content of a file or pipe of at most `limit` bytes."""
    file = as_path(path)
    try:
        if file.is_dir():
            raise Enc2DecError("this is a folder", "Name a file inside it.", path)
        if file.stat().st_size <= limit:
            with file.open("rb") as stream:
                data = stream.read(limit + 1)  # a pipe has no size until it is read
            if len(data) <= limit:
                return data
    except FileNotFoundError:
        raise Enc2DecError("there is no such file", "Check the path.", path) from None
    except OSError as error:
        cause = f"the file cannot be read ({reason_of(error)})"
        raise Enc2DecError(cause, "Check the path and its permissions.", path) from None
    cause = f"the file is over the limit of {byte_size(limit)}"
    raise Enc2DecError(cause, "Check that it is the right file, or use a part of it.", path)


def read_document(path: StrPath, limit: int) -> str:
    """The text of a tokenizer or settings file."""
    return decode_document(read_bytes(path, limit), path)


def decode_document(data: bytes, path: StrPath) -> str:
    """UTF-8, or the UTF-16 with a byte-order mark that Windows tools write."""
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        remedy = "Check that it is the right file, and save it as UTF-8."
        raise Enc2DecError("this is not UTF-8 text", remedy, path, line) from None


def parse_json(text: str, path: StrPath, remedy: str) -> Any:
    """`remedy` says how this kind of file is made."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON ({error.msg})"
        raise Enc2DecError(cause, remedy, path, error.lineno) from None
    except (ValueError, RecursionError):
        raise Enc2DecError("this JSON is too large or too deep", remedy, path) from None

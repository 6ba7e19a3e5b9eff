"""Paths, and reading and writing files, with errors that a person can act on."""

from enc2dec.files.paths import StrPath, as_path, protect_inputs
from enc2dec.files.reading import decode_document, parse_json, read_bytes, read_document
from enc2dec.files.writing import write_files

__all__ = [
    "StrPath",
    "as_path",
    "decode_document",
    "parse_json",
    "protect_inputs",
    "read_bytes",
    "read_document",
    "write_files",
]

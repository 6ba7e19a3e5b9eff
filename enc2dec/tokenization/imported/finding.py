"""Which files a path stands for: a folder's tokenizer, or a file with those that belong to it."""

import os
from pathlib import Path

from enc2dec.errors import Enc2DecError
from enc2dec.files import StrPath, as_path, read_bytes
from enc2dec.tokenization.imported.document import MAX_BYTES, Document
from enc2dec.tokenization.imported.special_ids import SETTINGS_FILES

PAIRED = (("vocab.json", "merges.txt"), ("encoder.json", "vocab.bpe"))
"""The two may share a prefix, as bpe-vocab.json and bpe-merges.txt do."""
DICTIONARIES = ("dict*.txt", "*vocab*.yml", "*vocab*.yaml")
CODES = ("*codes*", "code")
# A folder may hold weights and corpora too, so there, names choose which file is opened.
PREFERRED = (("tokenizer.json",), ("*vocab.json",), ("*.model", "*.spm"), CODES, DICTIONARIES)


def document(path: StrPath) -> Document:
    data = read_bytes(path, MAX_BYTES)
    return Document(os.fspath(path), data)


def documents_at(path: StrPath) -> list[Document]:
    file = as_path(path)
    if os.path.isdir(file):  # noqa: PTH112  (it never raises)
        first, *others = _in_folder(file)
        return [*documents_at(first), *map(document, others)]
    found = document(path)
    siblings = [
        file.with_name(file.name.removesuffix(own) + other)
        for pair in PAIRED
        for own, other in (pair, pair[::-1])
        if file.name.endswith(own)
    ]
    if siblings or file.name == "tokenizer.json":
        siblings += [file.with_name(name) for name in SETTINGS_FILES]
    return [found, *(document(sibling) for sibling in siblings if sibling.is_file())]


def _in_folder(folder: Path) -> list[Path]:
    for patterns in (*PREFERRED, ("*.json",), ("[!.]*",)):
        files = _matching(folder, patterns)
        if len(files) > 1:
            names = ", ".join(file.name for file in files[:5])
            cause = f"more than one file here could be the tokenizer ({names})"
            raise Enc2DecError(cause, "Name the file itself.", folder)
        if files and files[0].suffix == ".spm" and _matching(folder, DICTIONARIES):
            cause = "this SentencePiece model has a vocabulary beside it, which numbers pieces anew"
            raise Enc2DecError(
                cause, "Name the model for its pieces, or that file for ids.", folder
            )
        if files:
            dictionaries = _matching(folder, DICTIONARIES) if patterns is CODES else []
            if len(dictionaries) > 1:
                cause = "these BPE codes have more than one dictionary beside them"
                raise Enc2DecError(cause, "Name the files themselves.", folder)
            return files + dictionaries
    raise Enc2DecError("this folder holds no tokenizer", "Check the path.", folder)


def _matching(folder: Path, patterns: tuple[str, ...]) -> list[Path]:
    files = {file for pattern in patterns for file in folder.glob(pattern) if file.is_file()}
    return sorted(file for file in files if file.name not in SETTINGS_FILES)

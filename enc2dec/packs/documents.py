"""The JSON files beside a pack's arrays: its tokenizers and its notes."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from enc2dec.errors import Note
from enc2dec.packs.manifest import NOTES, SIDES
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.imported.document import Document
from enc2dec.tokenization.imported.formats import read_tokenizer

Notes = Mapping[str, Sequence[Note]]
"""Under "corpus", "src" and "trg"."""


def as_documents(tokenizers: Sequence[Tokenizer], notes: Notes) -> dict[str, bytes]:
    texts = {f"{s}.tokenizer.json": t.to_json() for s, t in zip(SIDES, tokenizers, strict=True)}
    records = {
        about: [{"message": n, "code": n.code, "path": n.path, "lines": n.lines} for n in told]
        for about, told in notes.items()
    }
    texts[NOTES] = json.dumps(records) + "\n"
    return {name: text.encode("utf-8", "backslashreplace") for name, text in texts.items()}


def tokenizer_in(documents: Mapping[str, bytes], side: str, folder: Path) -> Tokenizer:
    name = f"{side}.tokenizer.json"
    return read_tokenizer([Document(str(folder / name), documents[name])])


def notes_in(documents: Mapping[str, bytes]) -> Notes:
    records = json.loads(documents[NOTES])
    return {about: [Note(**fields) for fields in told] for about, told in records.items()}

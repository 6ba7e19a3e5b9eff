"""A tokenizer in another tool's format: the table of formats, and the two plain-text ones."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from enc2dec.config.styles import STYLES, Style
from enc2dec.errors import Enc2DecError
from enc2dec.export.tokenizer_json import tokenizer_json
from enc2dec.files import StrPath, write_files
from enc2dec.text import quoted
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.bpe.tokenizer import BpeTokenizer

Format = Literal["tokenizer.json", "vocab-merges", "subword-nmt"]
Files = dict[str, str]
"""The name and the text of each file."""

# Ties and counts only decide which merges are learnt. These decide how they are applied.
_APPLYING = {"normalise", "splitting", "marker", "alphabet"}


def _merges_text(tok: Tokenizer, styles: tuple[Style, ...], what: str) -> str:
    """The merges, for a format that has no place for rules, and so implies one of `styles`."""
    if not isinstance(tok, BpeTokenizer) and hasattr(tok, "merges"):
        cause = f"{what} is written only for a BPE trained here, and this one was imported"
        raise Enc2DecError(cause, "Use the files that it came from.")
    implied = [STYLES[style].model_dump(include=_APPLYING) for style in styles]
    if not isinstance(tok, BpeTokenizer) or tok.rules.model_dump(include=_APPLYING) not in implied:
        raise Enc2DecError(
            f"{what} cannot express this tokenizer, so nothing was written",
            f"Train a BPE with style {' or '.join(styles)}, or choose another format.",
        )
    for left, right in tok.ranks:
        if {"\r", "\n"} & set(left + right) or left.startswith("#version"):
            cause = f"{what} cannot hold the token {quoted(left + right)}, so nothing was written"
            raise Enc2DecError(cause, "Export to tokenizer.json.")
    return "".join(["#version: 0.2\n", *(f"{left} {right}\n" for left, right in tok.ranks)])


def _vocab_merges(tok: Tokenizer) -> Files:
    merges = _merges_text(tok, ("gpt2", "char-bpe"), "vocab.json with merges.txt")
    return {"vocab.json": json.dumps(tok.vocab, ensure_ascii=False), "merges.txt": merges}


FORMATS: dict[Format, Callable[[Tokenizer], Files]] = {
    "tokenizer.json": lambda tok: {"tokenizer.json": tokenizer_json(tok)},
    "vocab-merges": _vocab_merges,
    "subword-nmt": lambda tok: {"codes": _merges_text(tok, ("subword-nmt",), "a codes file")},
}


def planned_files(tok: Tokenizer, path: StrPath, format: Format) -> dict[StrPath, str]:
    if format not in FORMATS:
        remedy = f"The valid ones are {', '.join(FORMATS)}."
        raise Enc2DecError(f"there is no export format {quoted(format)}", remedy)
    if not isinstance(tok, Tokenizer):
        remedy = "Make one with train_tokenizer or load_tokenizer."
        raise Enc2DecError(f"{quoted(tok)} is not a tokenizer", remedy)
    files = FORMATS[format](tok)
    in_folder = len(files) > 1 or Path(path).expanduser().is_dir()
    return {Path(path, name) if in_folder else Path(path): text for name, text in files.items()}


def export_tokenizer(
    tok: Tokenizer, path: StrPath, format: Format = "tokenizer.json"
) -> list[Path]:
    """Write a file, or for "vocab-merges" a folder, and return the files written."""
    files = planned_files(tok, path, format)
    write_files(files)
    return list(map(Path, files))

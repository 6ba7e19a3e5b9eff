"""The debug index: a record of where each training window started, to yield them again.

It is JSON Lines: a header that says what the starts point into, and then a line for each batch.
A line is written as its batch is handed over, so after a crash the last line is the culprit.
"""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from enc2dec.batching.blocks.windows import Blocks
from enc2dec.errors import Enc2DecError, Note
from enc2dec.files import read_document, write_files
from enc2dec.ragged import Ints, Ragged
from enc2dec.text import quoted

FORMAT, VERSION = "enc2dec-block-index", 1
MAX_BYTES = 2**30
# In this order: the text and the split also decide a tokenizer that is trained on them.
_MUST_MATCH = {
    "text_sha256": "text",
    "block_size": "block_size",
    "test_share": "test_share",
    "tokenizer_sha256": "tokenizer",
}


def header_of(blocks: Blocks) -> dict[str, Any]:
    # A custom tokenizer is code, so any tokenizer is known by its vocabulary and what it did.
    tokenizer = hashlib.sha256(json.dumps(sorted(blocks.tok.vocab.items())).encode())
    tokenizer.update(blocks.train.ids.astype("<i4").tobytes())
    text = hashlib.sha256(blocks.text.content.encode("utf-8", "surrogatepass"))
    return {
        "format": FORMAT,
        "version": VERSION,
        "text_sha256": text.hexdigest(),
        "tokenizer_sha256": tokenizer.hexdigest(),
        **blocks.settings.model_dump(include={"block_size", "test_share", "batch_size", "seed"}),
    }


class Recorder:
    """Replaces an earlier index when the first batch is drawn, and never any other file."""

    def __init__(self, path: str, blocks: Blocks) -> None:
        self._name, self._path = path, Path(path).expanduser().absolute()
        self._header: dict[str, Any] | None = header_of(blocks)
        head = b""
        with suppress(OSError, ValueError):  # writing will say what is wrong
            if self._path.is_file():
                with self._path.open("rb") as file:
                    head = file.readline(2**10)
        if head and _parse(head).get("format") != FORMAT:
            cause = "a file that is not a block index is already there"
            raise Enc2DecError(cause, "Choose another name for index_file.", path)

    def add(self, epoch: int, batch: int, starts: Ints) -> None:
        if self._header:
            write_files({self._path: json.dumps(self._header) + "\n"})
            self._header = None
        line = json.dumps({"epoch": epoch, "batch": batch, "starts": starts.tolist()})
        try:
            with self._path.open("a", encoding="utf-8", newline="\n") as file:
                file.write(line + "\n")
        except OSError as error:
            cause = f"the index cannot be written ({error.strerror})"
            remedy = "Free some space or choose another place."
            raise Enc2DecError(cause, remedy, self._name) from None


def read_index(path: str, blocks: Blocks) -> tuple[dict[int, Ragged], list[Note]]:
    """Each recorded epoch's batches. An index of other windows than these is refused."""
    first, *lines = read_document(path, MAX_BYTES).split("\n")
    _check_header(_parse(first), header_of(blocks), path)
    notes = []
    if lines and lines[-1].strip() and not _parse(lines[-1]):
        lines.pop()
        message = f"The last line of {path} is cut short, so its batch is not replayed."
        notes.append(Note(message, "cut-short", path, [len(lines) + 2]))
    last = len(blocks.stream()) - blocks.settings.block_size - 1
    epochs: dict[int, dict[int, list[int]]] = {}
    for number, line in enumerate(lines, 2):
        if not line.strip():
            continue
        epoch, batch, starts = map(_parse(line).get, ("epoch", "batch", "starts"))
        if not (isinstance(starts, list) and starts and _are_counts([epoch, batch, *starts])):
            cause = "this line is not an epoch, a batch and its starts"
            raise Enc2DecError(cause, "Remove the line, or record the index again.", path, number)
        if max(starts) > last:
            cause = f"a window cannot start at {quoted(max(starts))}: the last start is {last}"
            raise Enc2DecError(cause, "Correct it, or record the index again.", path, number)
        # An epoch that was begun twice had the same batches both times.
        epochs.setdefault(epoch, {})[batch] = starts  # type: ignore[arg-type, index]
    if not epochs:
        raise Enc2DecError("the index holds no batch", "Record it again.", path)
    return {epoch: _as_ragged(list(found.values())) for epoch, found in epochs.items()}, notes


def _check_header(found: dict[str, Any], ours: dict[str, Any], path: str) -> None:
    if found.get("format") != FORMAT:
        remedy = "Name a file that was recorded as index_file."
        raise Enc2DecError("this is not a block index", remedy, path, 1)
    if found.get("version") != VERSION:
        cause = f"this index has format version {quoted(found.get('version'))}"
        raise Enc2DecError(cause, f"This enc2dec reads version {VERSION}: upgrade it.", path, 1)
    for key, name in _MUST_MATCH.items():
        if found.get(key) != ours[key]:
            values = f" ({quoted(found.get(key))}, not {ours[key]})" if key == name else ""
            cause = f"this index was recorded with another {name}{values}"
            raise Enc2DecError(cause, f"Use the same {name}, or record a new index.", path, 1)


def _parse(line: str | bytes) -> dict[str, Any]:
    try:
        found = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def _are_counts(values: list[Any]) -> bool:
    return all(type(value) is int and value >= 0 for value in values)


def _as_ragged(batches: list[list[int]]) -> Ragged:
    return Ragged.from_lengths(np.concatenate(batches), list(map(len, batches)))

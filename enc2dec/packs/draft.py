"""A pack being written. Pairs are appended in order, so the bytes depend on nothing but them."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from enc2dec.errors import Enc2DecError
from enc2dec.files import write_files
from enc2dec.packs.arrays import GrowingArray
from enc2dec.packs.documents import Notes, as_documents, tokenizer_in
from enc2dec.packs.manifest import (
    DOCUMENTS,
    MANIFEST,
    SIDES,
    Array,
    Dtype,
    Manifest,
    Origin,
    read_checked,
)
from enc2dec.packs.place import Place
from enc2dec.ragged import Bools, Ints, Ragged
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.notes import Unknown


class Draft:
    """The journal is written after the arrays, so it never claims more than the disk holds."""

    def __init__(self, place: Place, manifest: Manifest) -> None:
        self._place, self.manifest, folder = place, manifest, place.draft
        documents = {name: read_checked(folder, name, manifest) for name in DOCUMENTS}
        # As a reader will have them, whether or not this is the run that trained them.
        self.tokenizers = tuple(tokenizer_in(documents, side, folder) for side in SIDES)
        self._arrays = {n: GrowingArray(folder / n, a) for n, a in manifest.arrays.items()}

    @classmethod
    def begin(cls, place: Place, origin: Origin, toks: Sequence[Tokenizer], notes: Notes) -> Self:
        documents, arrays = as_documents(toks, notes), {}
        for side, tok in zip(SIDES, toks, strict=True):
            arrays[f"{side}.ids.npy"] = Array(dtype=id_type(tok))
            arrays[f"{side}.offsets.npy"] = arrays[f"{side}.unknown.npy"] = Array(dtype="<i8")
        arrays |= {"lines.npy": Array(dtype="<i8"), "empty.npy": Array(dtype="|b1")}
        place.discard()
        place.draft.mkdir()
        write_files({place.draft / name: data.decode() for name, data in documents.items()})
        hashes = {name: hashlib.sha256(data).hexdigest() for name, data in documents.items()}
        draft = cls(place, Manifest(origin=origin, documents=hashes, arrays=arrays))
        draft._write({f"{side}.offsets.npy": np.zeros(1, np.int64) for side in SIDES}, (0, 0))
        return draft

    @classmethod
    def resume(cls, place: Place, key: str) -> Self | None:
        """What a run on the same pairs and settings left, if every byte of it is still right."""
        try:
            manifest = Manifest.load(place.journal)
            draft = cls(place, manifest) if manifest.origin.key == key else None
        except Enc2DecError:
            return None
        return draft if draft and all(a.intact for a in draft._arrays.values()) else None

    def append(
        self, ids: Sequence[Ragged], unknown: Sequence[Unknown], lines: Ints, empty: Bools
    ) -> None:
        """The next pairs. `ids` and `unknown` hold the source's and the target's."""
        more: dict[str, np.ndarray] = {"lines.npy": lines, "empty.npy": empty}
        for side, rows, lost in zip(SIDES, ids, unknown, strict=True):
            before = self.manifest.arrays[f"{side}.ids.npy"].count
            more[f"{side}.ids.npy"] = rows.ids
            more[f"{side}.offsets.npy"] = before + rows.offsets[1:].astype(np.int64)
            more[f"{side}.unknown.npy"] = lost.lines
        src, trg = self.manifest.unknown
        self._write(more, (src + unknown[0].count, trg + unknown[1].count))

    def publish(self) -> None:
        for array in self._arrays.values():
            array.seal()
        for leftover in self._place.draft.glob(".*.part*"):  # of a run that was killed just here
            leftover.unlink()
        write_files({self._place.draft / MANIFEST: self.manifest.to_json()})
        self._place.publish()

    def _write(self, more: Mapping[str, np.ndarray], unknown: tuple[int, int]) -> None:
        for name, numbers in more.items():
            self._arrays[name].append(numbers)
        arrays = {name: growing.array for name, growing in self._arrays.items()}
        self.manifest = self.manifest.model_copy(update={"arrays": arrays, "unknown": unknown})
        write_files({self._place.journal: self.manifest.to_json()})


def id_type(tok: Tokenizer) -> Dtype:
    """The narrowest that holds every id. An imported vocabulary may skip some."""
    largest = len(tok) - 1
    return "|u1" if largest < 2**8 else "<u2" if largest < 2**16 else "<i4"

"""Opening a pack. It takes no longer for a large one, since no array is read."""

import operator
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np

from enc2dec.batching.sequences import Markers, Sequences
from enc2dec.batching.tokenised import Tokenised
from enc2dec.config import Config, CorpusSettings
from enc2dec.corpus.corpus import Corpus, Pair, find_row
from enc2dec.errors import Enc2DecError, Note
from enc2dec.files import StrPath, as_path
from enc2dec.make import make_loader
from enc2dec.packs.arrays import hashed, open_array
from enc2dec.packs.documents import notes_in, tokenizer_in
from enc2dec.packs.manifest import (
    DOCUMENTS,
    FILES,
    MAKE_ONE,
    MANIFEST,
    SIDES,
    Manifest,
    damaged,
    is_pack,
    read_checked,
    reading,
)
from enc2dec.packs.place import Place
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints, Ragged
from enc2dec.text import counted, quoted
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.notes import Unknown, side_notes

if TYPE_CHECKING:
    from enc2dec.batching.loader import Loader


def open_pack(path: StrPath) -> "Pack":
    """Open a folder that `enc2dec pack` wrote. A damaged one is refused, and the file is named."""
    folder = as_path(path)
    if not is_pack(folder):
        if Place(folder).unfinished:
            remedy = "Run the same `enc2dec pack` again: it goes on from where it stopped."
            raise Enc2DecError("this pack is not finished", remedy, path)
        raise Enc2DecError("there is no pack here", MAKE_ONE, path)
    return Pack(folder, Manifest.load(folder / MANIFEST))


class Pack(Tokenised):
    """Rows and lines are those of the text. `src` and `trg` hold each row's ids, with no marker."""

    def __init__(self, path: Path, manifest: Manifest) -> None:
        super().__init__()
        self.path, self.manifest, origin = path, manifest, manifest.origin
        self.name, self.paths = str(path), tuple(str(path / name) for name in FILES)
        self.monolingual = origin.monolingual
        self._documents = {name: read_checked(path, name, manifest) for name in DOCUMENTS}
        self._arrays = arrays = {n: open_array(path / n, a) for n, a in manifest.arrays.items()}
        self.lines: Ints = arrays["lines.npy"]
        self.src, self.trg = (
            Ragged(arrays[f"{side}.ids.npy"], arrays[f"{side}.offsets.npy"]) for side in SIDES
        )
        sides = zip((self.src, self.trg), manifest.unknown, strict=True)
        same_rows = len(self.src) == len(self.trg) == len(arrays["empty.npy"]) == len(self) > 0
        if not (same_rows and all(s.offsets[-1] == len(s.ids) >= unknown for s, unknown in sides)):
            raise damaged("the arrays listed here do not belong together", path / MANIFEST)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, row: SupportsIndex) -> Pair:
        """Decoded, so it is the text only as far as the tokenizers keep it."""
        at = operator.index(row)
        src, trg = self.src_tok.decode(self.src[at]), self.trg_tok.decode(self.trg[at])
        return Pair(src, trg, int(self.lines[at]))

    def __repr__(self) -> str:
        return f"<Pack {quoted(self.name)}: {counted(len(self), 'pair')}>"

    def __reduce__(self) -> tuple[Callable[..., "Pack"], tuple[Path, Manifest]]:
        return Pack, (self.path.absolute(), self.manifest)

    @cached_property
    def src_tok(self) -> Tokenizer:
        return tokenizer_in(self._documents, "src", self.path)

    @cached_property
    def trg_tok(self) -> Tokenizer:
        return tokenizer_in(self._documents, "trg", self.path)

    @property
    def config(self) -> Config:
        """The settings that made its tokenizers. Every path in them leads to the pack itself."""
        made = self.manifest.origin.tokenizer
        brought = [side for side in SIDES if getattr(made, f"{side}_file")]
        files = {f"{side}_file": self.path / f"{side}.tokenizer.json" for side in brought}
        return Config(corpus=CorpusSettings(paths=(self.name,)), tokenizer=made.replace(**files))

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        told = notes_in(self._documents)
        notes = list(told["corpus"])
        sides = (("Source", self.src), ("Target", self.trg))
        for side, (name, ids), count in zip(SIDES, sides, self.manifest.unknown, strict=True):
            unknown = Unknown(count, len(ids.ids), self._arrays[f"{side}.unknown.npy"])
            notes += side_notes(name, told[side], unknown)
        return tuple(notes)

    def loader(self, *settings: Any, **options: Any) -> "Loader":
        """It takes all that `make_loader` does after the tokenizers, and gives the same batches."""
        return make_loader(self, None, None, *settings, **options)

    def row_of(self, line: int) -> int:
        """The row of the pair that starts on a line of the text."""
        return find_row(line, len(self), self.lines.searchsorted, self.lines.take, self.name)

    def take(self, rows: Ints | Sequence[int]) -> Corpus:
        """These rows, decoded, with their own line numbers."""
        pairs, origin = [self[row] for row in rows], self.manifest.origin
        src, trg = tuple(pair.src for pair in pairs), tuple(pair.trg for pair in pairs)
        lines = np.array([pair.line for pair in pairs], np.int64)
        return Corpus(src, trg, lines, (), self.name, "", origin.paths, None, self.monolingual)

    def verify(self, progress: Progress = silent) -> None:
        """Read every number, and refuse a pack in which one has changed since it was written."""
        for done, (name, array) in enumerate(self.manifest.arrays.items()):
            progress("Checking the pack", done / len(self._arrays))
            with reading(self.path / name):
                if hashed(self.path / name, array).hexdigest() != array.sha256:
                    raise damaged("this array has changed since it was packed", self.path / name)

    def _with_markers(self, markers: Markers) -> Sequences:
        return Sequences(self.src, self.trg, markers, None, self.lines, self._arrays["empty.npy"])

"""Tokenizers for both sides of a corpus: separate, shared, or saved earlier."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from enc2dec.config import TokenizerSettings
from enc2dec.errors import Note, name_lines
from enc2dec.progress import Progress, labelled
from enc2dec.ragged import Ints, Ragged
from enc2dec.text import percent
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.bpe.trace import Trace
from enc2dec.tokenization.table import scan
from enc2dec.tokenization.training import Run, learn

TRAINED_SIZE = 32_000
"""BPE is trained at least this far. Late merges are cheap, and then any size up to it is free."""

Saved = tuple[Tokenizer | None, Tokenizer | None]


@dataclass(frozen=True, eq=False)
class Runs:
    """With a shared vocabulary, both are one run over the source lines and then the target's."""

    src: Run
    trg: Run


@dataclass(frozen=True, eq=False)
class Side:
    tok: Tokenizer
    ids: Ragged
    """Every line's ids."""
    run: Run
    word_ids: Ragged
    """The ids of each distinct word of the run."""

    @property
    def trace(self) -> Trace | None:
        """How its BPE was learnt, if it was learnt here."""
        return self.run.trace

    @cached_property
    def unknown_rows(self) -> Ints:
        """The row of every <unk>, so a row appears once for each that it holds."""
        cells = np.flatnonzero(self.ids.ids == self.tok.unk_index)
        return np.searchsorted(self.ids.offsets, cells, side="right") - 1


@dataclass(frozen=True, eq=False)
class Encoded:
    src: Side
    trg: Side
    runs: Runs

    def notes(self, lines: Ints) -> list[Note]:
        notes = []
        for name, side in {"Source": self.src, "Target": self.trg}.items():
            told = [note for note in side.tok.notes if note.code != "unknown"]
            notes += [Note(f"{name}: {note}", note.code, note.path) for note in told]
            if unknown := len(side.unknown_rows):
                at = lines[np.unique(side.unknown_rows)].tolist()
                share = percent(unknown / len(side.ids.ids))
                message = f"{name}: <unk> stands for {unknown:,} of the tokens, or {share}"
                notes.append(Note(f"{message} ({name_lines(at)}).", "unknown", lines=at))
        return notes


def slow_settings(settings: TokenizerSettings) -> TokenizerSettings:
    """Only the settings that decide a run, so that changing any other reuses it."""
    slow = TokenizerSettings(
        kind=settings.kind, lowercase=settings.lowercase, shared=settings.shared
    )
    if settings.kind != "bpe":
        return slow
    size = max(settings.size_limit or 0, TRAINED_SIZE)
    return slow.replace(style=settings.style, vocab_size=size, min_count=settings.count_floor)


def learn_sides(
    src: Sequence[str],
    trg: Sequence[str],
    settings: TokenizerSettings,
    saved: Saved,
    progress: Progress,
) -> Runs:
    if settings.shared:
        both = learn([*src, *trg], settings, progress)
        return Runs(both, both)

    def run(texts: Sequence[str], tok: Tokenizer | None, name: str) -> Run:
        report = labelled(progress, name)
        return (
            learn(texts, settings, report) if tok is None else Run(scan(texts, tok._split, report))
        )

    return Runs(run(src, saved[0], "Source"), run(trg, saved[1], "Target"))


def encode_sides(runs: Runs, settings: TokenizerSettings, saved: Saved) -> Encoded:
    def encode(run: Run, tok: Tokenizer | None) -> Side:
        tok = run.tokenizer(settings) if tok is None else tok
        word_ids = run.word_ids(tok)
        return Side(tok, run.table.expand(word_ids), run, word_ids)

    if runs.src is not runs.trg:
        return Encoded(encode(runs.src, saved[0]), encode(runs.trg, saved[1]), runs)
    both = encode(runs.src, None)
    half = len(both.ids) // 2
    src, trg = (
        Side(both.tok, both.ids.between(start, start + half), both.run, both.word_ids)
        for start in (0, half)
    )
    return Encoded(src, trg, runs)

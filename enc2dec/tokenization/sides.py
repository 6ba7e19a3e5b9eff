"""Tokenizers for both sides of a corpus: separate, shared, or brought from elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from enc2dec.config import TokenizerSettings
from enc2dec.errors import Note
from enc2dec.progress import Progress, labelled
from enc2dec.ragged import Ints, Ragged
from enc2dec.tokenization.backends import backend_for
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.bpe.trace import Trace
from enc2dec.tokenization.brought import Brought
from enc2dec.tokenization.notes import Unknown, side_notes
from enc2dec.tokenization.table import WordTable
from enc2dec.tokenization.training import Run, learn, run_on_cpu


@dataclass(frozen=True, eq=False)
class Finished:
    """A text under a tokenizer that no setting can change any more."""

    tok: Tokenizer
    ids: Ragged
    word_ids: Ragged


@dataclass(frozen=True, eq=False)
class Runs:
    """With a shared vocabulary, both are one run over the source lines and then the target's."""

    src: Run
    trg: Run
    finished: tuple[Finished | None, Finished | None] = (None, None)


@dataclass(frozen=True, eq=False)
class Side:
    tok: Tokenizer
    ids: Ragged
    """Every line's ids."""
    run: Run
    word_ids: Ragged
    """The ids of each distinct word of the run. Some tokenizers give a word none."""
    brought: bool = False
    """Whether its tokenizer was made elsewhere, so that the settings do not describe it."""

    @property
    def trace(self) -> Trace | None:
        """How its BPE was learnt, if it was learnt here."""
        return self.run.trace

    @cached_property
    def unknown_rows(self) -> Ints:
        """The row of every <unk>, so a row appears once for each that it holds."""
        return self.ids.rows_with(self.tok.unk_index)


@dataclass(frozen=True, eq=False)
class Encoded:
    src: Side
    trg: Side
    runs: Runs

    def notes(self, lines: Ints) -> list[Note]:
        notes = []
        for name, side in {"Source": self.src, "Target": self.trg}.items():
            unknown = Unknown.of(side.ids, side.tok.unk_index, lines)
            notes += side_notes(name, side.tok.notes + side.run.notes, unknown)
        return notes


def learn_sides(
    src: Sequence[str],
    trg: Sequence[str],
    settings: TokenizerSettings,
    brought: Brought,
    progress: Progress,
) -> Runs:
    """The slow stage: all that has to read the whole text."""
    if settings.shared and brought == (None, None):
        run, finished = _learn([*src, *trg], settings, None, progress)
        return Runs(run, run, (finished, finished))
    src_run, src_finished = _learn(src, settings, brought[0], labelled(progress, "Source"))
    trg_run, trg_finished = _learn(trg, settings, brought[1], labelled(progress, "Target"))
    return Runs(src_run, trg_run, (src_finished, trg_finished))


def _learn(
    texts: Sequence[str], settings: TokenizerSettings, tok: Tokenizer | None, progress: Progress
) -> tuple[Run, Finished | None]:
    backend = backend_for(settings.device)
    if tok is None:
        run = learn(texts, settings, progress)
        if (tok := run.trained) is None:
            return run, None
    elif tok.word_by_word:
        table = tok._scan(texts, progress, backend)
        word_ids = tok._encode_words(table, progress, backend)
        return Run(table), Finished(tok, backend.expand(table, word_ids), word_ids)
    else:
        run = run_on_cpu(texts, tok, progress, backend)
    ids = tok.encode_all(texts, progress=progress)
    return run, Finished(tok, ids, _inside_a_line(run.table, tok, progress))


def _inside_a_line(table: WordTable, tok: Tokenizer, progress: Progress) -> Ragged:
    """Each word's ids as it mostly occurs: after a space, if that matters, as it does to GPT-2."""
    space = ""
    for row in np.flatnonzero(table.lines.lengths > 1)[:1].tolist():
        one, two = (table.words[word] for word in table.lines[row][:2])
        space = "" if tok.encode(f"{one} {two}") == tok.encode(one) + tok.encode(two) else " "
    return tok.encode_all([space + word for word in table.words], progress=progress)


def encode_sides(runs: Runs, settings: TokenizerSettings, brought: Brought) -> Encoded:
    backend = backend_for(settings.device)

    def encode(run: Run, at: int) -> Side:
        if done := runs.finished[at]:
            return Side(done.tok, done.ids, run, done.word_ids, brought=brought[at] is not None)
        tok = run.tokenizer(settings)
        word_ids = run.word_ids(tok, backend)
        return Side(tok, backend.expand(run.table, word_ids), run, word_ids)

    if runs.src is not runs.trg:
        return Encoded(encode(runs.src, 0), encode(runs.trg, 1), runs)
    both = encode(runs.src, 0)
    half = len(both.ids) // 2
    src, trg = (replace(both, ids=both.ids.between(start, start + half)) for start in (0, half))
    return Encoded(src, trg, runs)

"""Training in two steps: a slow run over the text, then any number of quick tokenizers from it."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from enc2dec.config import Kind, TokenizerSettings
from enc2dec.config.tokenizer import SUBWORD_KINDS
from enc2dec.devices import Device
from enc2dec.errors import Enc2DecError, Enc2DecWarning, Note
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints, Ragged
from enc2dec.tokenization import word
from enc2dec.tokenization.backends import CPU, Backend, backend_for, stays_on_cpu
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.bpe.tokenizer import BpeTokenizer
from enc2dec.tokenization.bpe.trace import Trace
from enc2dec.tokenization.char import CharTokenizer
from enc2dec.tokenization.lookup import build_vocabulary
from enc2dec.tokenization.sentencepiece import train_sentencepiece
from enc2dec.tokenization.table import WordTable, as_texts, scan

TRAINED_SIZE = 32_000
"""A pipeline trains BPE at least this far. Late merges are cheap, and any smaller size is free."""


@dataclass(frozen=True, eq=False)
class Run:
    """What was learnt from a text. Unless it is `trained` already, its size is still open."""

    table: WordTable
    trace: Trace | None = None
    trained: Tokenizer | None = None
    notes: tuple[Note, ...] = ()
    """About where it ran, which is no property of its tokenizers."""

    def tokenizer(self, settings: TokenizerSettings) -> Tokenizer:
        if self.trained is not None:
            return self.trained
        if (trace := self.trace) is not None:
            by_count = np.argsort(-trace.alphabet_counts, kind="stable").tolist()
            alphabet, size = [trace.alphabet[at] for at in by_count], settings.size_limit or 0
            return BpeTokenizer.of_size(size, alphabet, trace.merges, settings.rules, settings.mask)
        vocabulary, notes = build_vocabulary(self.table, settings)
        if settings.kind == "char":
            return CharTokenizer(vocabulary, notes)
        return word.WordTokenizer(vocabulary, notes, lowercase=settings.lowercase)

    def word_ids(self, tok: Tokenizer, backend: Backend = CPU) -> Ragged:
        """Each distinct word's ids under a tokenizer made from this run."""
        if self.trace is None or not isinstance(tok, BpeTokenizer) or not self._replays(tok):
            return tok._encode_words(self.table, silent, backend)
        steps = len(tok._merges)
        symbols = self.trace.symbols[: len(self.trace.alphabet) + steps]
        return tok._as_ids(self.trace.words_after(steps), symbols)

    def line_lengths(self, tok: Tokenizer) -> Ints:
        """Every line's length under a tokenizer made from this run, without finding its ids."""
        if self.trace is not None and isinstance(tok, BpeTokenizer) and self._replays(tok):
            whole_alphabet = len(tok.alphabet) == len(self.trace.alphabet)
            if whole_alphabet:
                return self.table.line_lengths(self.trace.word_lengths(len(tok._merges)))
        return self.table.line_lengths(self.word_ids(tok).lengths)

    def _replays(self, tok: BpeTokenizer) -> bool:
        """Whether encoding does just what training did: no character deleted, no id reused."""
        limit = tok.rules.alphabet_limit
        if limit and sum(len(symbol) == 1 for symbol in tok.alphabet) >= limit:
            return False
        return len(tok) == len(tok._reserved) + len(tok.alphabet) + len(tok._merges)


def slow_settings(settings: TokenizerSettings) -> TokenizerSettings:
    """Only the settings that decide a run, so that changing any other reuses it."""
    slow = settings.replace(src_file=None, trg_file=None)
    if settings.kind == "sentencepiece":
        return slow
    if settings.kind != "bpe":
        return slow.replace(vocab_size=None, min_count=None, order="frequency", mask=False)
    size = max(settings.size_limit or 0, TRAINED_SIZE)
    return slow.replace(vocab_size=size, min_count=settings.count_floor, mask=False)


def learn(texts: Sequence[str], settings: TokenizerSettings, progress: Progress = silent) -> Run:
    if not any(text.strip() for text in texts):
        raise _no_text()
    check_size(settings)
    if settings.kind == "sentencepiece":
        trained = train_sentencepiece(texts, settings, progress)
        return run_on_cpu(texts, trained, progress, backend_for(settings.device))
    return learn_from(count_units(texts, settings, progress), settings, progress)


def check_size(settings: TokenizerSettings) -> None:
    """Refuse, before any text is read, a missing device or a size that no text could fit."""
    backend_for(settings.device)
    if settings.kind == "bpe" and settings.rules.alphabet == "fallback":
        BpeTokenizer.of_size(settings.size_limit or 0, [], [], settings.rules, settings.mask)


def count_units(
    texts: Sequence[str], settings: TokenizerSettings, progress: Progress = silent
) -> WordTable:
    """The characters or words that a tokenizer of this kind learns from."""
    backend = backend_for(settings.device)
    if settings.kind == "char":
        return backend.scan_characters(texts, progress)
    if settings.kind == "word":
        split = partial(word.split_words, lowercase=settings.lowercase)
        return backend.scan(texts, split, progress)
    return backend.scan_words(texts, settings.rules, progress)


def learn_from(table: WordTable, settings: TokenizerSettings, progress: Progress = silent) -> Run:
    """Only the table's words and counts are used, so it may be the sum of many."""
    if settings.kind != "bpe":
        return Run(table)
    if not len(table.counts):
        raise _no_text()
    train = backend_for(settings.device).train_bpe
    return Run(table, train(table, settings.size_limit or 0, settings.rules, progress))


def run_on_cpu(texts: Sequence[str], tok: Tokenizer, progress: Progress, asked: Backend) -> Run:
    """For a tokenizer that takes whole lines. Its words are counted only to be shown."""
    notes = () if asked is CPU else (stays_on_cpu(tok.kind, asked),)
    return Run(scan(texts, str.split, progress), trained=tok, notes=notes)


def _no_text() -> Enc2DecError:
    return Enc2DecError("there is no text to train on", "Give at least one line with words.")


def train_tokenizer(
    texts: Iterable[str],
    kind: Kind = "bpe",
    vocab_size: int | None = None,
    *,
    device: Device = "cpu",
    progress: Progress = silent,
    **options: Any,
) -> Tokenizer:
    """Learn a tokenizer from texts. The options are those of a Config's [tokenizer] section.

    >>> tok = train_tokenizer(["low low lower"], kind="bpe", vocab_size=268)
    >>> tok.merges, tok.tokenize("lowest")
    ([('l', 'o'), ('lo', 'w')], ['low', 'e', '<0x73>', '<0x74>'])
    >>> train_tokenizer(["low low lower"], style="subword-nmt", vocab_size=13).tokenize("low")
    ['low</w>']
    """
    if misplaced := options.keys() & {"shared", "src_file", "trg_file"}:
        cause = f"{min(misplaced)} is a setting of a pipeline, not of one tokenizer"
        raise Enc2DecError(cause, "To share a vocabulary, train on corpus.src + corpus.trg.")
    settings = TokenizerSettings(kind=kind, vocab_size=vocab_size, device=str(device), **options)
    run = learn(as_texts(texts), settings, progress)
    tok = run.tokenizer(settings)
    for note in run.notes + (tok.notes if kind in SUBWORD_KINDS and vocab_size else ()):
        warnings.warn(note, Enc2DecWarning, stacklevel=2)
    return tok

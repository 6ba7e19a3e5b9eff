"""Training in two steps: a slow run over the text, then any number of quick tokenizers from it."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from enc2dec.config import Kind, TokenizerSettings
from enc2dec.config.tokenizer import SUBWORD_KINDS
from enc2dec.devices import Device
from enc2dec.errors import Enc2DecError, Enc2DecWarning, Note
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints, Ragged
from enc2dec.tokenization.backends import CPU, Backend, backend_for, stays_on_cpu
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.bpe.tokenizer import BpeTokenizer
from enc2dec.tokenization.bpe.trace import Trace
from enc2dec.tokenization.recipes import FromWords, recipe_for, word_recipe
from enc2dec.tokenization.table import WordTable, as_texts, scan


@dataclass(frozen=True, eq=False)
class Run:
    """What was learnt from a text. Unless it is `trained` already, its size is still open."""

    table: WordTable
    trace: Trace | None = None
    trained: Tokenizer | None = None
    notes: tuple[Note, ...] = ()
    """About where it ran, which is no property of its tokenizers."""
    max_size: int = 0
    """The vocabulary size that its trace was trained to."""

    def reaches(self, settings: TokenizerSettings) -> bool:
        """Whether the size that these settings ask for can be read off its trace."""
        return self.trace is not None and (settings.size_limit or 0) <= self.max_size

    def tokenizer(self, settings: TokenizerSettings) -> Tokenizer:
        if self.trained is not None:
            return self.trained
        return word_recipe(settings.kind).build(self.table, self.trace, settings)

    def word_ids(self, tok: Tokenizer, backend: Backend = CPU) -> Ragged:
        """Each distinct word's ids under a tokenizer made from this run."""
        if self.trace is None or not isinstance(tok, BpeTokenizer) or not self.replays(tok):
            return tok._encode_words(self.table, silent, backend)
        steps = len(tok._merges)
        symbols = self.trace.symbols[: len(self.trace.alphabet) + steps]
        return tok._as_ids(self.trace.words_after(steps), symbols)

    def line_lengths(self, tok: Tokenizer) -> Ints:
        """Every line's length under a tokenizer made from this run, without finding its ids."""
        if self.trace is not None and isinstance(tok, BpeTokenizer) and self.replays(tok):
            whole_alphabet = len(tok.alphabet) == len(self.trace.alphabet)
            if whole_alphabet:
                return self.table.line_lengths(self.trace.word_lengths(len(tok._merges)))
        return self.table.line_lengths(self.word_ids(tok).lengths)

    def replays(self, tok: BpeTokenizer) -> bool:
        """Whether encoding does just what training did: no character deleted, no id reused."""
        limit = tok.rules.alphabet_limit
        if limit and sum(len(symbol) == 1 for symbol in tok.alphabet) >= limit:
            return False
        return len(tok) == len(tok._reserved) + len(tok.alphabet) + len(tok._merges)


def slow_settings(settings: TokenizerSettings) -> TokenizerSettings:
    """Only the settings that decide a run, so that changing any other reuses it."""
    slow, recipe = settings.replace(src_file=None, trg_file=None), recipe_for(settings.kind)
    return recipe.slow_settings(slow) if isinstance(recipe, FromWords) else slow


def learn(texts: Sequence[str], settings: TokenizerSettings, progress: Progress = silent) -> Run:
    if not any(text.strip() for text in texts):
        raise _no_text()
    check_size(settings)
    recipe = recipe_for(settings.kind)
    if isinstance(recipe, FromWords):
        return learn_from(recipe.count(texts, settings, progress), settings, progress)
    trained = recipe.train(texts, settings, progress)
    return run_on_cpu(texts, trained, progress, backend_for(settings.device))


def check_size(settings: TokenizerSettings) -> None:
    """Refuse, before any text is read, a missing device or a size that no text could fit."""
    backend_for(settings.device)
    if isinstance(recipe := recipe_for(settings.kind), FromWords):
        recipe.check(settings)


def learn_from(table: WordTable, settings: TokenizerSettings, progress: Progress = silent) -> Run:
    """Only the table's words and counts are used, so it may be the sum of many."""
    if not len(table.counts):  # normalising can leave nothing of a text
        raise _no_text()
    trace = word_recipe(settings.kind).trace(table, settings, progress)
    return Run(table, trace, max_size=settings.size_limit or 0)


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

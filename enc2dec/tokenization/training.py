"""Training in two steps: a slow run over the text, then any number of quick tokenizers from it."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from enc2dec.config import Kind, TokenizerSettings
from enc2dec.errors import Enc2DecError, Enc2DecWarning
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ragged
from enc2dec.tokenization import word
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.bpe import splitting
from enc2dec.tokenization.bpe.tokenizer import BpeTokenizer
from enc2dec.tokenization.bpe.trace import Trace
from enc2dec.tokenization.bpe.trainer import train_bpe
from enc2dec.tokenization.char import CharTokenizer
from enc2dec.tokenization.lookup import build_vocabulary
from enc2dec.tokenization.table import WordTable, as_texts, scan


@dataclass(frozen=True, eq=False)
class Run:
    """What was learnt from a text. Size, numbering and <mask> are still open."""

    table: WordTable
    trace: Trace | None = None

    def tokenizer(self, settings: TokenizerSettings) -> Tokenizer:
        if self.trace is not None:
            return BpeTokenizer.from_trace(self.trace, settings)
        vocabulary, notes = build_vocabulary(self.table, settings)
        if settings.kind == "char":
            return CharTokenizer(vocabulary, notes)
        return word.WordTokenizer(vocabulary, notes, lowercase=settings.lowercase)

    def word_ids(self, tok: Tokenizer) -> Ragged:
        """Each distinct word's ids under a tokenizer made from this run."""
        if self.trace is not None and isinstance(tok, BpeTokenizer):
            return tok._replay(self.trace)
        return tok._encode_words(self.table)


def learn(texts: Sequence[str], settings: TokenizerSettings, progress: Progress = silent) -> Run:
    if not any(text.strip() for text in texts):
        raise Enc2DecError("there is no text to train on", "Give at least one line with words.")
    if settings.kind == "char":
        return Run(scan(texts, iter, progress))
    if settings.kind == "word":
        return Run(scan(texts, partial(word.split_words, lowercase=settings.lowercase), progress))
    BpeTokenizer.of_size(settings.size_limit or 0, "", [], mask=settings.mask)  # refuse early
    table = scan(texts, splitting.split_words, progress)
    return Run(table, train_bpe(table, settings.size_limit or 0, settings.count_floor, progress))


def train_tokenizer(
    texts: Iterable[str],
    kind: Kind = "bpe",
    vocab_size: int | None = None,
    *,
    style: Literal["default"] = "default",
    min_count: int | None = None,
    lowercase: bool = False,
    order: Literal["frequency", "first-seen"] = "frequency",
    mask: bool = False,
    progress: Progress = silent,
) -> Tokenizer:
    """Learn a tokenizer from texts. The options are those of a Config's [tokenizer] section.

    >>> tok = train_tokenizer(["low low lower"], kind="bpe", vocab_size=268)
    >>> tok.merges, tok.tokenize("lowest")
    ([('l', 'o'), ('lo', 'w')], ['low', 'e', '<0x73>', '<0x74>'])
    """
    settings = TokenizerSettings(
        kind=kind,
        style=style,
        vocab_size=vocab_size,
        min_count=min_count,
        lowercase=lowercase,
        order=order,
        mask=mask,
    )
    tok = learn(as_texts(texts), settings, progress).tokenizer(settings)
    if kind == "bpe" and vocab_size:
        for note in tok.notes:
            warnings.warn(note, Enc2DecWarning, stacklevel=2)
    return tok

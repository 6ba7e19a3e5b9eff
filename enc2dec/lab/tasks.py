"""What there is to learn: pairs to train on, and pairs held out whose sources are never seen."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np

from enc2dec.batching.sequences import Markers, Sequences
from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.lab.codebook import END, PAD, START, Codebook
from enc2dec.lab.generators import date_pair, number_pair, reversal_pair
from enc2dec.ragged import Ints, Ragged
from enc2dec.text import counted, quoted
from enc2dec.tokenization import Tokenizer, train_tokenizer
from enc2dec.tokenization.records import Template
from enc2dec.tokenization.sides import Side

Tokenizers = tuple[Tokenizer, Tokenizer]
GENERATORS: dict[str, Callable[[Random], tuple[str, str]]] = {
    "numbers": number_pair,
    "dates": date_pair,
    "reversal": reversal_pair,
}
MAX_PAIRS, MIN_PAIRS = 4000, 10
MAX_TOKENS = 31
"""The longest side of a pair. With <end>, that is a tensor 32 wide."""
MAX_CHARACTERS = 1000
"""A longer text is not even tokenized."""
HELD_OUT, HELD_OUT_OF_CORPUS = 200, 50
"""Sentences are longer than dates, and so slower to decode."""
MARKERS = Markers(PAD, PAD, START, Template(), Template(after=(END,)))


@dataclass(frozen=True, eq=False)
class Task:
    key: Hashable
    """Equal keys mean equal tasks."""
    src: Codebook
    trg: Codebook
    train: Sequences
    test: Sequences
    held_out: tuple[tuple[str, str], ...]
    """The text of `test`."""
    note: str
    """Which pairs these are."""


def make_task(name: str = "numbers") -> Task:
    """
    >>> task = make_task("reversal")
    >>> len(task.train), len(task.test), task.held_out[0][0] == task.held_out[0][1][::-1]
    (3800, 200, True)
    """
    if not isinstance(name, str) or name not in GENERATORS:
        remedy = f"Choose one of {', '.join(GENERATORS)}, or use corpus_task."
        raise Enc2DecError(f"there is no task {quoted(name)}", remedy)
    return _generated(name)


@cache
def _generated(name: str) -> Task:
    rng = Random(0)
    by_target: dict[str, str] = {}  # so that a held-out date is not trained on in another spelling
    while len(by_target) < MAX_PAIRS:
        src, trg = GENERATORS[name](rng)
        by_target[trg] = src
    pairs = [(src, trg) for trg, src in by_target.items()]
    rng.shuffle(pairs)
    sources, targets = zip(*pairs, strict=True)
    # With so few distinct words, BPE merges until each is one token.
    words = name == "numbers"
    src_tok = train_tokenizer(sources, style="metaspace") if words else _characters(sources)
    toks, lines = (src_tok, _characters(targets)), np.arange(1, MAX_PAIRS + 1)
    return _split(name, pairs, lines, toks, _encode(pairs, toks), HELD_OUT)


def corpus_task(corpus: Corpus, src_tok: Tokenizer, trg_tok: Tokenizer) -> Task:
    """A random sample of a corpus, with one pair for each source and none that is long."""
    return _sampled(corpus, (src_tok, trg_tok))


def encoded_task(corpus: Corpus, src: Side, trg: Side) -> Task:
    """The same task, for a corpus whose ids are at hand, so that nothing is encoded again."""
    return _sampled(corpus, (src.tok, trg.tok), (src.ids, trg.ids))


def _sampled(
    corpus: Corpus, toks: Tokenizers, all_ids: tuple[Ragged, Ragged] | None = None
) -> Task:
    by_source: dict[str, int] = {}
    for row in np.random.default_rng(0).permutation(len(corpus))[:MAX_PAIRS].tolist():
        src, trg = corpus.src[row].strip(), corpus.trg[row].strip()
        if src and trg and max(len(corpus.src[row]), len(corpus.trg[row])) <= MAX_CHARACTERS:
            by_source.setdefault(src, row)
    rows = np.array(list(by_source.values()), np.int64)
    pairs = [(corpus.src[row], corpus.trg[row]) for row in by_source.values()]
    ids = (all_ids[0].take(rows), all_ids[1].take(rows)) if all_ids else _encode(pairs, toks)
    key = (corpus.digest, *(tok.fingerprint for tok in toks))
    return _split(key, pairs, corpus.lines[rows], toks, ids, HELD_OUT_OF_CORPUS, len(corpus))


def _encode(pairs: Sequence[tuple[str, str]], toks: Tokenizers) -> tuple[Ragged, Ragged]:
    src, trg = (tok.encode_all([pair[side] for pair in pairs]) for side, tok in enumerate(toks))
    return src, trg


def _characters(texts: Sequence[str]) -> Tokenizer:
    return train_tokenizer(texts, kind="char")


def _split(
    key: Hashable,
    pairs: Sequence[tuple[str, str]],
    lines: Ints,
    toks: Tokenizers,
    ids: tuple[Ragged, Ragged],
    most_held_out: int,
    total: int = MAX_PAIRS,
) -> Task:
    (src_tok, trg_tok), (src, trg) = toks, ids
    lengths = np.stack([src.lengths, trg.lengths])
    usable = np.flatnonzero(((lengths > 0) & (lengths <= MAX_TOKENS)).all(axis=0))
    if len(usable) < MIN_PAIRS:
        raise Enc2DecError(
            f"the lab needs {MIN_PAIRS} pairs with different sources and 1 to {MAX_TOKENS} tokens "
            f"a side, and found {len(usable)}",
            "Use a corpus with more short pairs, or a tokenizer with longer tokens.",
        )
    test, train = np.split(usable, [min(most_held_out, len(usable) // 5)])
    books = Codebook.of(src_tok, src.take(train).ids), Codebook.of(trg_tok, trg.take(train).ids)
    src = Ragged(books[0].renumber(src.ids), src.offsets)
    trg = Ragged(books[1].renumber(trg.ids), trg.offsets)

    def part(rows: Ints) -> Sequences:
        empty = np.zeros(len(rows), dtype=np.bool_)
        return Sequences(src.take(rows), trg.take(rows), MARKERS, rows, lines[rows], empty)

    note = f"{counted(len(train), 'pair')} to train on, and {len(test)} held out."
    if unused := total - len(usable):
        note += (
            f" Not used: {unused:,}. The lab draws up to {MAX_PAIRS:,}, and skips repeated "
            f"sources, empty sides and sides over {MAX_TOKENS} tokens."
        )
    return Task(key, *books, part(train), part(test), tuple(pairs[row] for row in test), note)

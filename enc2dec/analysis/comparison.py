"""Several tokenizers on one corpus: how long they make it, and what they lose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from enc2dec.config import TokenizerSettings
from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress, labelled, silent
from enc2dec.ragged import Ints, Ragged
from enc2dec.text import quoted
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.sides import Encoded, encode_sides, learn_sides

CHECKED_PAIRS = 10_000
"""Decoding goes line by line, so a larger corpus has its round trips checked on a sample."""
EXAMPLES = 50

Candidate = Tokenizer | tuple[Tokenizer, Tokenizer] | TokenizerSettings | Mapping[str, Any]
"""One tokenizer for both sides, one for each, or the settings with which to train them."""


@dataclass(frozen=True)
class Loss:
    """A line that does not come back as it was."""

    line: int
    text: str
    decoded: str


@dataclass(frozen=True, eq=False)
class SideScore:
    tok: Tokenizer
    lengths: Ints
    """Every line's tokens."""
    words: int
    """What white space separates, so that it is the same for every tokenizer."""
    unknown: int
    checked: int
    """The lines that were decoded and compared."""
    changed: int
    losses: tuple[Loss, ...]
    """The first of the changed lines."""

    @property
    def tokens(self) -> int:
        return int(self.lengths.sum())

    @property
    def tokens_per_word(self) -> float:
        return self.tokens / max(self.words, 1)

    @property
    def unk_rate(self) -> float:
        return self.unknown / max(self.tokens, 1)

    @property
    def changed_share(self) -> float:
        return self.changed / self.checked


@dataclass(frozen=True, eq=False)
class Score:
    src: SideScore
    trg: SideScore

    @property
    def length_ratio(self) -> float:
        """Target tokens for each source token."""
        return self.trg.tokens / max(self.src.tokens, 1)

    @property
    def pair_length(self) -> float:
        return (self.src.tokens + self.trg.tokens) / len(self.src.lengths)


@dataclass(frozen=True, eq=False)
class Comparison:
    scores: dict[str, Score]
    errors: dict[str, Enc2DecError]
    """The candidates that could not be trained or used. They do not hold up the others."""


def compare_tokenizers(
    corpus: Corpus, candidates: Mapping[str, Candidate], *, progress: Progress = silent
) -> Comparison:
    """Measure each named candidate on both sides of a corpus.

    >>> corpus = Corpus.from_pairs([("a  b", "c")])
    >>> found = compare_tokenizers(corpus, {"word": {"kind": "word"}, "tiny": {"vocab_size": 5}})
    >>> found.scores["word"].src.losses, list(found.errors)
    ((Loss(line=1, text='a  b', decoded='a b'),), ['tiny'])
    """
    scores, errors = {}, {}
    for name, candidate in candidates.items():
        try:
            scores[name] = score(corpus, candidate, labelled(progress, name))
        except Enc2DecError as error:
            # A copy, as its traceback would keep the whole failed training alive, in a cycle.
            errors[name] = Enc2DecError(*error.args)
    return Comparison(scores, errors)


def score(corpus: Corpus, candidate: Candidate, progress: Progress) -> Score:
    reports = labelled(progress, "Source"), labelled(progress, "Target")
    match candidate:
        case Tokenizer():
            return score(corpus, (candidate, candidate), progress)
        case Mapping():
            return score(corpus, TokenizerSettings(**candidate), progress)
        case TokenizerSettings():
            trained = _train(corpus, candidate, progress)
            src, trg = trained.src.tok, trained.trg.tok
            src_ids, trg_ids = trained.src.ids, trained.trg.ids
        case (Tokenizer() as src, Tokenizer() as trg):
            src_ids = src.encode_all(corpus.src, progress=reports[0])
            trg_ids = trg.encode_all(corpus.trg, progress=reports[1])
        case _:
            remedy = 'Give a tokenizer, a pair of them, or settings such as {"kind": "word"}.'
            raise Enc2DecError(f"{quoted(candidate)} is not a tokenizer", remedy)
    return Score(
        _score_side(src, corpus.src, src_ids, corpus.lines, reports[0]),
        _score_side(trg, corpus.trg, trg_ids, corpus.lines, reports[1]),
    )


def train_pair(
    corpus: Corpus, settings: TokenizerSettings, progress: Progress
) -> tuple[Tokenizer, Tokenizer]:
    trained = _train(corpus, settings, progress)
    return trained.src.tok, trained.trg.tok


def _train(corpus: Corpus, settings: TokenizerSettings, progress: Progress) -> Encoded:
    if settings.src_file or settings.trg_file:
        remedy = "Pass load_tokenizer(path) as the candidate."
        raise Enc2DecError("these settings name a file, so there is nothing to train", remedy)
    runs = learn_sides(corpus.src, corpus.trg, settings, (None, None), progress)
    return encode_sides(runs, settings, (None, None))


def _score_side(
    tok: Tokenizer, texts: Sequence[str], ids: Ragged, lines: Ints, progress: Progress
) -> SideScore:
    # The seed is fixed, so both sides and every candidate are checked on the same pairs.
    rows = np.sort(np.random.default_rng(0).permutation(len(texts))[:CHECKED_PAIRS]).tolist()
    losses = []
    for done, row in enumerate(rows):
        if done % 500 == 0:
            progress("Checking round trips", done / len(rows))
        if (decoded := tok.decode(ids[row].tolist())) != texts[row]:
            losses.append(Loss(int(lines[row]), texts[row], decoded))
    return SideScore(
        tok=tok,
        lengths=ids.lengths,
        words=sum(len(text.split()) for text in texts),
        unknown=int(np.count_nonzero(ids.ids == tok.unk_index)),
        checked=len(rows),
        changed=len(losses),
        losses=tuple(losses[:EXAMPLES]),
    )

"""One BPE vocabulary at every size, read off the record of a single training run.

Each replacement turns two tokens into one. So the trace already says how long the text is after
any number of merges, and how often each token occurs in it. Nothing is trained or encoded again.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from enc2dec.config import TokenizerSettings
from enc2dec.ragged import Ints, Ragged
from enc2dec.tokenization.bpe.tokenizer import BpeTokenizer
from enc2dec.tokenization.bpe.trace import Trace
from enc2dec.tokenization.training import Run

Floats = NDArray[np.float64]

BARS = (100, 10)
"""A token is rare if it occurs fewer times than a bar. The lower one is for small corpora."""
NO_LIMIT = 2**31 - 1
APPROXIMATE = (
    "These figures are approximate, because encoding this corpus differs from training on it: "
    "the style deletes rare characters, or a merge spells a token that already exists."
)


@dataclass(frozen=True, eq=False)
class Curve:
    """One side of a corpus. An array has an entry for no merge, and then one for each merge."""

    sizes: Ints
    """The vocabulary's size. The first is the smallest that holds the whole alphabet."""
    length: Floats
    """Tokens in the mean line, without <start> or <end>."""
    in_use: Ints
    """How many learnt tokens occur at all: later merges can use up an earlier token."""
    rare: dict[int, Ints]
    """For each of the BARS, how many of those occur fewer times."""
    seen: Ints
    """How often each merge's pair had been seen when it was made. It has no entry for no merge."""
    exact: bool
    """False if encoding differs from training: see APPROXIMATE."""
    exhausted: bool
    """Whether training ran out of pairs, so that any larger size gives the last vocabulary."""

    def steps(self, sizes: Ints | int) -> Ints:
        """The merges made at each of these sizes, as indices into the arrays."""
        return np.asarray(np.minimum(np.searchsorted(self.sizes, sizes), len(self.sizes) - 1))

    def rare_share(self, bar: int) -> Floats:
        return self.rare[bar] / np.maximum(self.in_use, 1)


def read_curve(run: Run, lines: Ragged, settings: TokenizerSettings) -> Curve:
    """`lines` are one side's rows of the run's word table: all of them, unless it is shared."""
    trace = run.trace
    assert trace is not None
    whole = run.tokenizer(settings.replace(vocab_size=NO_LIMIT))
    assert isinstance(whole, BpeTokenizer)
    # Ids are given out in order, but a merge whose text already has one does not take another.
    sizes = 1 + np.maximum.accumulate(whole.tokens_to_ids(trace.symbols))[len(trace.alphabet) - 1 :]
    word_counts = np.bincount(lines.ids, minlength=len(trace.spelling))
    in_use = occurring(trace, at_least=1)
    return Curve(
        sizes=sizes,
        length=total_tokens(trace, word_counts) / len(lines),
        in_use=in_use,
        rare={bar: in_use - occurring(trace, at_least=bar) for bar in BARS},
        seen=trace.counts,
        exact=run.replays(whole),
        exhausted=len(whole) < (settings.size_limit or 0),
    )


def total_tokens(trace: Trace, word_counts: Ints) -> Floats:
    """The tokens in a text that holds each distinct word so often, after 0, 1, 2... merges."""
    weights = np.repeat(word_counts, trace.spelling.lengths)
    swallowed = trace.swallowed_at < len(trace)
    saved = np.bincount(trace.swallowed_at[swallowed] + 1, weights[swallowed], len(trace) + 1)
    return np.asarray(weights.sum() - np.cumsum(saved), np.float64)


def occurring(trace: Trace, *, at_least: int) -> Ints:
    """How many learnt tokens occur at least this often, after 0, 1, 2... merges.

    A token is born with its merge's replacements, and after that only loses occurrences, to the
    merges that use it as a half. So it joins the count at most once, and leaves it at most once.
    """
    born = trace.replacements.astype(np.int64)
    halves = trace.pairs.ravel() - len(trace.alphabet)  # the merge that made each half, if any did
    uses = np.flatnonzero(halves >= 0)
    uses = uses[np.argsort(halves[uses], kind="stable")]  # token by token, each in order of time
    token, step = halves[uses], uses // 2

    taken = born[step]
    taken_earlier = np.cumsum(taken) - taken
    taken_earlier -= taken_earlier[np.searchsorted(token, token)]  # start afresh for each token
    before = born[token] - taken_earlier
    leaves = (before >= at_least) & (before - taken < at_least)

    change = (born >= at_least) - np.bincount(step[leaves], minlength=len(trace))
    return np.concatenate([[0], np.cumsum(change)])

"""Every pair that was level with a merge's winner, and which of them each tool would have taken.

A trace keeps only a few rivals, and a late tie can hold thousands. So the words are read off the
trace as they stood at that step, and their pairs are counted again.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from enc2dec.config.styles import BpeRules, Tie
from enc2dec.ragged import Ints, Ragged
from enc2dec.tokenization.bpe.sizing import longest_token
from enc2dec.tokenization.bpe.ties import TOOLS, Candidate, in_order
from enc2dec.tokenization.bpe.trace import Trace

Pair = tuple[int, int]

SMALL = 30_000
"""Positions. A text with more has its ties worked out only when one is asked for."""
BUDGET = 2_000_000
"""The work allowed for one call, where reading one position costs 1."""
STEP_COST, CANDIDATE_COST = 1500, 60


@dataclass(frozen=True)
class Verdict:
    step: int
    size: int
    """How many pairs were level, the winner included."""
    picks: Mapping[Tie, Pair]
    """The left and right symbol that each rule takes."""


@dataclass(frozen=True)
class Settled:
    """The ties that one call had the budget for."""

    verdicts: tuple[Verdict, ...]


def tied_steps(trace: Trace, steps: int) -> Ints:
    """Which of the first `steps` merges had a runner-up with the winner's count."""
    return np.flatnonzero(trace.rivals[:steps, 0, 2] == trace.counts[:steps])


def settle_ties(trace: Trace, weights: Ints, rules: BpeRules, asked: int | None = None) -> Settled:
    """The tie at step `asked`, or a small text's first, and as many later as the budget allows.

    `weights` are the counts of the distinct words.
    """
    small = len(trace.swallowed_at) <= SMALL
    if asked is None and not small:
        return Settled(())
    # Most who open the page never reach a late tie, and a large corpus's page is slow already.
    budget = BUDGET // 5 if asked is None else BUDGET if small else BUDGET // 2
    verdicts, spent, count = [], 0, None
    steps = tied_steps(trace, len(trace))
    for step in steps[steps >= (asked or 0)].tolist():
        if spent > budget:
            break
        if trace.counts[step] != count:
            count, part, part_weights = trace.counts[step], trace, weights
        spent += len(part.swallowed_at) + STEP_COST
        pairs, words = _level_pairs(part, part_weights, step, longest_token(rules))
        # A new pair is never more frequent than the one whose place it takes. So until the winning
        # count falls, only the words that hold one of these pairs need be read again.
        part, part_weights = _only(part, words), part_weights[words]
        spent += CANDIDATE_COST * len(pairs)
        verdicts.append(Verdict(step, len(pairs), _picks(trace.symbols, pairs)))
    return Settled(tuple(verdicts))


def _level_pairs(trace: Trace, weights: Ints, step: int, longest: int) -> tuple[list[Pair], Ints]:
    """The pairs with the winning count, in the order first seen, and the words that hold them."""
    words = trace.words_after(step)
    word_of = np.repeat(np.arange(len(words)), words.lengths)
    places = np.flatnonzero(word_of[:-1] == word_of[1:])
    if longest < len(trace.swallowed_at):  # or no pair could be too long
        starts = np.append(np.flatnonzero(trace.swallowed_at >= step), len(trace.swallowed_at))
        places = places[starts[places + 2] - starts[places] <= longest]
    keys = words.ids[places].astype(np.int64) << 32 | words.ids[places + 1]
    which = np.unique(keys, return_inverse=True)[1]
    counts = np.bincount(which, weights[word_of[places]])[which]

    level = counts == trace.counts[step]
    first = np.sort(places[level][np.unique(which[level], return_index=True)[1]])
    pairs = zip(words.ids[first].tolist(), words.ids[first + 1].tolist(), strict=True)
    return list(pairs), np.unique(word_of[places[level]])


def _only(trace: Trace, words: Ints) -> Trace:
    swallowed_at = Ragged(trace.swallowed_at, trace.spelling.offsets).take(words).ids
    return replace(trace, spelling=trace.spelling.take(words), swallowed_at=swallowed_at)


def _picks(symbols: Sequence[str], pairs: list[Pair]) -> dict[Tie, Pair]:
    tied = [Candidate.of(symbols, *pair, seen) for seen, pair in enumerate(pairs)]
    return {rule: pairs[in_order(tied, rule)[0].position] for rule in TOOLS}

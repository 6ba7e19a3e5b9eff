"""How many pairs are no translation, judged against lines that are paired at random.

Here `evidence` and `chance` are both in ascending order.
"""

from dataclasses import replace

import numpy as np

from enc2dec.audit.scoring.alignment import learning_pairs
from enc2dec.audit.scoring.arrays import Floats
from enc2dec.audit.scoring.lexicon import Lexicon
from enc2dec.audit.scoring.pair_model import PairModel
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.ragged import Ints
from enc2dec.workers import Workers

_DRAWS = 1000
PRECISION = 2 / 3
"""The share of the flagged pairs that are expected to be truly unrelated."""


def by_chance(corpus: ShardedCorpus, model: PairModel, rows: Ints, workers: Workers) -> Floats:
    """The evidence for some of these rows' lines when paired at random, ascending."""
    random = np.random.default_rng(0)
    src = random.integers(len(rows), size=_DRAWS)
    trg = (src + random.integers(1, max(len(rows), 2), size=_DRAWS)) % len(rows)
    pairs = rows[src], rows[trg]
    return np.sort(model.over(corpus, *pairs, workers).evidence(*pairs))


def all_unrelated(
    corpus: ShardedCorpus,
    model: PairModel,
    rows: Ints,
    sizes: tuple[Ints, Ints],
    evidence: Floats,
    chance: Floats,
    workers: Workers,
) -> bool:
    """Whether these rows match hardly better than they would if one side were shuffled."""
    if _separation(evidence, chance) > 0.9:
        return False
    # A small corpus fits what was learnt from it even if it is nonsense. So learn from nonsense.
    rows, _, _ = learning_pairs(rows, rows, sizes)
    model = model.over(corpus, rows, rows, workers)
    shuffled = np.random.default_rng(0).permutation(rows)
    nonsense = Lexicon.fit(model.passage.stems, *model.passage.places(rows, shuffled))
    rival = replace(model, lexicon=nonsense)
    return _separation(evidence, np.sort(rival.evidence(rows, shuffled))) < 0.6


def _separation(evidence: Floats, chance: Floats) -> float:
    """How often one of the corpus's pairs beats a random one: 1 at best, 0.5 if they are alike."""
    chance = chance.astype(evidence.dtype)
    lost = np.searchsorted(evidence, chance) + np.searchsorted(evidence, chance, "right")
    return float(1 - lost.mean() / 2 / len(evidence))


def cutoff(evidence: Floats, chance: Floats) -> float:
    """The evidence up to which most pairs are unrelated: Storey's false discovery rate (2002).

    Three unrelated pairs in four fall below the upper quartile of chance, and almost no good ones
    do. That gives their number, and so their expected share below any cutoff.

    >>> cutoff(np.array([-9.0, -7, -1, 20, 30]), chance=np.array([-8.0, -6, -4, 0]))
    -1.0
    >>> cutoff(np.array([-1.0, 20, 30]), chance=np.array([-8.0, -6, -4, 0]))
    -inf
    """
    ordered = evidence[evidence <= chance[int(0.95 * len(chance))]]
    unrelated = np.count_nonzero(ordered < np.quantile(chance, 0.75)) / 0.75
    expected = unrelated * np.searchsorted(chance, ordered, "right") / len(chance)
    fine = (expected >= PRECISION * np.arange(1, len(ordered) + 1)) | (ordered < np.median(chance))
    return float(ordered[fine].max(initial=-np.inf))

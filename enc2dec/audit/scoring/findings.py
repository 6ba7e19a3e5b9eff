"""The statistical results, put into words."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from enc2dec.audit.columns import row_type, rows_of
from enc2dec.audit.numbering import Numbering
from enc2dec.audit.places import Side
from enc2dec.audit.records import Finding, Slip
from enc2dec.audit.scoring.arrays import Floats
from enc2dec.audit.scoring.strays import Strays
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.ragged import Bools, Ints
from enc2dec.text import counted

_NAMED = 3  # slips that a message spells out
_SERIOUS = 20  # slipped lines that make an error, not a warning
_WIDESPREAD = 0.01  # below this share, doubtful pairs are a note: every corpus has some
_guess = partial(Finding.at, heuristic=True)


def slip_finding(corpus: ShardedCorpus, slips: Sequence[Slip]) -> Finding:
    longest = sorted(slips, key=lambda slip: slip.first_row - slip.last_row)[:_NAMED]
    message = "; ".join(slip.description for slip in slips if slip in longest)
    if len(slips) > _NAMED:
        message += f"; and there are {len(slips):,} slips in all"
    # Each slip's first row leads, so that the examples show where the slips start.
    narrow = row_type(len(corpus))
    starts = np.array([slip.first_row for slip in slips], narrow)
    rest = [np.arange(slip.first_row + 1, slip.last_row + 1, dtype=narrow) for slip in slips]

    def detail(row: int, side: Side) -> str:
        slip = next(slip for slip in slips if slip.first_row <= row <= slip.last_row)
        line = Numbering.of(corpus).name([row + slip.offset], "trg")
        return f"its translation seems to be on {line}"

    return _guess(
        corpus,
        {"both": np.concatenate([starts, *rest])},
        "slip",
        "error" if sum(map(len, rest)) + len(slips) >= _SERIOUS else "warning",
        f"The sides seem to be out of step: {message}.",
        "Look just above each slip for a line that was split, joined or lost, or let "
        "`enc2dec clean` re-align the pairs.",
        detail=detail,
    )


def swapped_finding(corpus: ShardedCorpus, strays: Strays) -> Finding:
    rows = rows_of(strays.swapped)
    return _guess(
        corpus,
        {"both": rows},
        "swapped-sides",
        "warning",
        f"In {counted(len(rows), 'pair')}, each side is spelt like the other side's language.",
        "Exchange the source and the target of these pairs.",
    )


def language_finding(corpus: ShardedCorpus, strays: Strays, scores: Floats) -> Finding:
    src, trg = (strays.crossed[side] | strays.foreign[side] for side in (0, 1))
    count = int(np.count_nonzero(src | trg))

    def detail(row: int, side: Side) -> str:
        if strays.foreign[side == "trg"][row]:
            return "spelt like neither side's language"
        return f"spelt like the {'source' if side == 'trg' else 'target'}'s language"

    return _guess(
        corpus,
        {"src": _worst_first(src, scores), "trg": _worst_first(trg, scores)},
        "wrong-language",
        "warning" if count >= _WIDESPREAD * len(corpus) else "note",
        f"In {counted(count, 'pair')}, a side seems not to be in the language of its column.",
        "Read a few, since lists of names and code look foreign too. Drop those that are wrong.",
        detail=detail,
    )


def translation_finding(corpus: ShardedCorpus, bad: Bools, scores: Floats, sampled: int) -> Finding:
    rows = _worst_first(bad, scores)
    source = f"a sample of {sampled:,} of this corpus's pairs" if sampled else "this corpus"
    return _guess(
        corpus,
        {"both": rows},
        "bad-translation",
        "warning" if len(rows) >= _WIDESPREAD * len(corpus) else "note",
        f"{counted(len(rows), 'pair')} may not be translated correctly: by words and lengths "
        f"learnt from {source}, the sides match no better than lines paired at random.",
        "Read them from the worst down, and drop those that are wrong. Free translations and "
        "rare words score low too.",
        detail=lambda row, side: f"score {scores[row]:.1f}",
    )


def unrelated_finding(corpus: ShardedCorpus, rows: Ints) -> Finding:
    return _guess(
        corpus,
        {"both": rows},
        "unrelated-sides",
        "warning",
        "Taken as a whole, the pairs match hardly better than lines paired at random.",
        "Check that these are the right files or columns, and that neither was sorted or "
        "shuffled alone. If the sides are not meant to be translations, ignore the scores.",
    )


def _worst_first(flags: Bools, scores: Floats) -> Ints:
    rows = rows_of(flags)
    return rows[np.argsort(scores[rows], kind="stable")]

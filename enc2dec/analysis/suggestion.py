"""A vocabulary size to start from: as large as it can be before new tokens start out rare.

A token is judged by its count when it was learnt. What is left of it later would mislead: "wom"
is a step on the way to "woman", and ends up rare in a corpus of any size.
"""

from dataclasses import dataclass

import numpy as np

from enc2dec.analysis.curve import BARS, Curve

FEWEST_MERGES = 100
"""With fewer, a BPE is little more than a character tokenizer."""


@dataclass(frozen=True)
class Suggestion:
    size: int
    bar: int
    """A token counted as rare if it was seen fewer times than this."""
    reason: str


def suggest_size(*curves: Curve) -> Suggestion:
    """One size for all these vocabularies, by the highest of the BARS that leaves enough merges."""
    largest = max(int(curve.sizes[-1]) for curve in curves)
    for bar in BARS:
        size = min(_last_before_rare(curve, bar) or largest for curve in curves)
        if all(curve.steps(size) >= FEWEST_MERGES for curve in curves):
            return Suggestion(size, bar, _reason(bar, ends=size == largest))
    reason = (
        f"This corpus is too small for a real suggestion: no size gives both sides {FEWEST_MERGES} "
        f"learnt tokens without one that was seen under {BARS[-1]} times. This is only the "
        "smallest size that holds every character."
    )
    return Suggestion(max(int(curve.sizes[0]) for curve in curves), BARS[-1], reason)


def _last_before_rare(curve: Curve, bar: int) -> int | None:
    rare = np.flatnonzero(curve.seen < bar)
    return int(curve.sizes[rare[0]]) if len(rare) else None


def _reason(bar: int, *, ends: bool) -> str:
    reason = f"Up to this size, every token had been seen at least {bar} times when it was learnt. "
    if ends:
        reason += "Training went no further."
    else:
        reason += "Later ones shorten sentences, but give a model few examples to learn them from."
    if bar != BARS[0]:
        reason += f" The corpus is too small for the usual bar of {BARS[0]}, so this is rough."
    return reason

"""The player that steps through BPE's merges. Long arrays travel packed, as their bytes."""

import base64
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from enc2dec.analysis.ties import Verdict
from enc2dec.charts.cells import label
from enc2dec.charts.view import Data, View
from enc2dec.config.styles import Tie
from enc2dec.ragged import Ints
from enc2dec.tokenization.bpe.encoder import Ranks, apply_merges
from enc2dec.tokenization.bpe.spelling import BYTE_LETTERS
from enc2dec.tokenization.bpe.ties import TOOLS
from enc2dec.tokenization.bpe.trace import Trace

MAX_WORDS = 24
MAX_LETTERS = 48
AROUND = 16
"""How much of an example word is sent on each side of the merge."""

Word = tuple[Sequence[str], int | None]
"""Its first symbols, and its count if it was trained on."""


@dataclass(frozen=True, eq=False)
class History:
    """The part of the view that does not depend on the words shown, so it is made once."""

    ranks: Ranks
    data: Data


def listed_history(merges: Sequence[tuple[str, str]]) -> History:
    """A tokenizer's file keeps the order of its merges, but not the counts behind them."""
    numbers: dict[str, int] = {}
    pairs = [numbers.setdefault(half, len(numbers)) for pair in merges for half in pair]
    data = {"symbols": [label(half) for half in numbers], "pairs": pack(np.array(pairs, np.int64))}
    return History(_ranks(merges), {**data, "run": zlib.crc32(str(data).encode())})


def traced_history(trace: Trace, weights: Ints, steps: int, base: int, rule: Tie) -> History:
    """The first `steps` merges of a run. `base` is the size of the vocabulary before any."""
    start = int(weights @ trace.spelling.lengths)
    arrays = {
        "pairs": trace.pairs[:steps],
        "counts": trace.counts[:steps],
        "rivals": trace.rivals[:steps, :, :2],
        "rival_counts": trace.rivals[:steps, :, 2],
        "lengths": start - np.append(0, np.cumsum(trace.replacements[:steps])),
        **_examples(trace, weights, steps),
    }
    data = {
        "run": zlib.crc32(trace.pairs.tobytes() + trace.counts.tobytes()),
        "base": base,
        "tools": list(TOOLS.values()),
        "rule": TOOLS[rule],
        "symbols": [label(symbol) for symbol in trace.symbols[: len(trace.alphabet) + steps]],
        **{name: pack(values) for name, values in arrays.items()},
    }
    return History(_ranks(trace.merges[:steps]), data)


def merges_view(
    history: History,
    words: Sequence[Word],
    side: str,
    ties: Iterable[Verdict] = (),
    byte_level: bool = False,
    start: int = 0,
) -> View:
    drawn = [word for each in words[:MAX_WORDS] if (word := _word(*each, history.ranks))]
    verdicts = {
        tie.step: {"size": tie.size, "picks": [tie.picks[rule] for rule in TOOLS]} for tie in ties
    }
    shown = {"side": side, "words": drawn, "hidden": len(words) - len(drawn), "ties": verdicts}
    shown |= {"high_bytes": BYTE_LETTERS[128:] * byte_level, "start": start}
    return View("merges", history.data | shown)


def pack(values: Ints) -> Data:
    """Counts or indices, in the narrowest type that JavaScript has an array for.

    >>> pack(np.array([1, 256]))
    {'type': 'u2', 'base64': 'AQAAAQ=='}
    """
    top = values.max(initial=0)
    kind = "u1" if top < 2**8 else "u2" if top < 2**16 else "u4" if top < 2**32 else "f8"
    return {"type": kind, "base64": base64.b64encode(values.astype(f"<{kind}").tobytes()).decode()}


def _ranks(merges: Sequence[tuple[str, str]]) -> Ranks:
    # Backwards, so that a pair listed twice keeps its first place.
    return dict(zip(reversed(merges), reversed(range(len(merges))), strict=True))


def _word(symbols: Sequence[str], count: int | None, ranks: Ranks) -> Data | None:
    """A long word is cut between two of its tokens, so all that is drawn of it is true."""
    swallowed = apply_merges(symbols, ranks)[1]
    stop = max(at for at in range(min(len(symbols), MAX_LETTERS) + 1) if at not in swallowed)
    if not stop:
        return None
    return {
        "letters": [label(symbol) for symbol in symbols[:stop]],
        "joins": [(at, step) for at, step in swallowed.items() if at < stop],
        "cut": stop < len(symbols),
        "count": count,
    }


def _examples(trace: Trace, weights: Ints, steps: int) -> dict[str, Ints]:
    """For each merge, the most frequent word that it changes, as the word stood just before."""
    spelling, size = trace.spelling, len(trace.swallowed_at)
    places = np.flatnonzero(trace.swallowed_at < steps)
    scores = np.repeat(weights, spelling.lengths)[places].astype(np.int64) * size + places
    best = np.zeros(steps, np.int64)  # count and place in one number, so one maximum finds both
    np.maximum.at(best, trace.swallowed_at[places], scores)
    place = best % size

    word = spelling.rows_at(place)
    first, last = spelling.offsets[word], spelling.offsets[word + 1]
    start, stop = np.maximum(first, place - AROUND), np.minimum(last, place + AROUND)
    offsets = np.append(0, np.cumsum(stop - start))
    cells = np.repeat(start - offsets[:-1], stop - start) + np.arange(offsets[-1])
    late = trace.swallowed_at[cells] - np.repeat(np.arange(steps), stop - start)
    return {
        "example_offsets": offsets,
        "example_symbols": spelling.ids[cells],
        "example_states": np.sign(late) + 1,  # swallowed 0: earlier, 1: by this merge, 2: not yet
        "example_cuts": (start > first) + 2 * (stop < last),
    }

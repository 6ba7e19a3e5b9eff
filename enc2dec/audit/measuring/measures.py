"""One side of a corpus, measured line by line in a few passes over an array of code points.

No measure depends on another line, so parts of a corpus can be measured apart and then joined.
Whatever is judged against the whole corpus is left to the rules.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise

import numpy as np

from enc2dec.audit.measuring.characters import FOLLOWS, LEADS, SPACE_FOLLOWS, Kind, look_up
from enc2dec.ragged import Bools, Ints
from enc2dec.tokenization.table import to_points

CHUNK = 1 << 16
"""Characters measured at once: few enough for their arrays to stay in the processor's cache."""


@dataclass(frozen=True, eq=False)
class Measures:
    """One entry per line.

    >>> found = measure(["A dog.", "a  DOG !", "一只狗"]).measures
    >>> found.size.tolist(), found.longest_word.tolist(), bool(found.key[0] == found.key[1])
    ([4, 4, 9], [4, 3, 0], True)
    """

    kinds: Ints
    """The bits of all its characters."""
    size: Ints
    """Its letters and digits. A Chinese or Korean character says about as much as three."""
    key: Ints
    """A hash that is blind to case, accents, spacing and punctuation, and the same in any run."""
    form: Ints
    """A hash of what the key is blind to. Lines with the same key and form are equal."""
    longest_word: Ints
    loose_stops: Ints
    """Full stops and commas that stand alone, less those that end a word."""
    stray_space: Bools
    maybe_mojibake: Bools


@dataclass(frozen=True, eq=False)
class Column:
    texts: Sequence[str]
    measures: Measures

    def has(self, kinds: int) -> Bools:
        found: Bools = self.measures.kinds & int(kinds) != 0
        return found

    def where(self, suspects: Bools, test: Callable[[str], object]) -> Ints:
        """The suspected rows whose text passes a test. Python reads no others."""
        rows = np.flatnonzero(suspects).tolist()
        return np.array([row for row in rows if test(self.texts[row])], np.int64)


def measure(texts: Sequence[str]) -> Column:
    cells = np.fromiter(map(len, texts), np.int64, len(texts)) + 1
    cuts = np.flatnonzero(np.diff((np.cumsum(cells) - cells) // CHUNK)) + 1
    parts = [_measure(texts[a:b], cells[a:b]) for a, b in pairwise([0, *cuts, len(texts)])]
    joined = [np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(Measures)]
    return Column(texts, Measures(*joined))


def _measure(texts: Sequence[str], cells: Ints) -> Measures:
    # A space closes each line, so that none is empty and no word runs on into the next.
    points = to_points(" ".join([*texts, ""])).astype(np.intp)
    kinds, plain = look_up(points)
    starts = np.cumsum(cells) - cells

    def per_line(places: Ints) -> Ints:
        """How many of these ascending places each line has."""
        return np.diff(np.searchsorted(places, starts), append=len(places))

    def of_kind(kind: int) -> Ints:
        return np.flatnonzero(kinds & int(kind) != 0)

    def is_space(places: Ints) -> Bools:
        found: Bools = points[places] == ord(" ")  # place -1 is the last line's closing space
        return found

    breaks = of_kind(Kind.SPACE | Kind.UNSPACED)
    gaps = np.diff(breaks, prepend=-1) - 1
    doubled = breaks[gaps == 0]
    doubled = doubled[is_space(doubled) & is_space(doubled - 1)]

    stops = of_kind(Kind.STOP)
    stops = stops[is_space(stops + 1)]
    loose = is_space(stops - 1)

    leads = of_kind(0xFF << LEADS)
    garbled = (kinds[leads] >> LEADS) & (kinds[leads + 1] >> FOLLOWS) != 0
    garbled |= (kinds[leads] & SPACE_FOLLOWS != 0) & is_space(leads + 1)

    letters = np.flatnonzero(plain != 0)
    counts = per_line(letters)
    others = np.flatnonzero((plain != points) | (plain == 0))
    more = per_line(others)
    placed = (others - np.repeat(starts, more)) << 21 | points[others]  # a point has 21 bits
    return Measures(
        kinds=np.bitwise_or.reduceat(kinds, starts),
        size=counts + 2 * per_line(of_kind(Kind.DENSE)),
        key=_hashes(plain[letters], counts),
        form=_hashes(placed.astype(np.uint64), more),
        longest_word=np.maximum.reduceat(gaps, np.searchsorted(breaks, starts)),
        loose_stops=per_line(stops[loose]) - per_line(stops[~loose]),
        stray_space=per_line(doubled) > 0,
        maybe_mojibake=per_line(leads[garbled]) > 0,
    )


def _hashes(values: Ints, counts: Ints) -> Ints:
    """Each line's values times a random weight for their place in it, added up modulo 2**64."""
    ends = np.cumsum(counts)
    places = np.arange(len(values)) - np.repeat(ends - counts, counts)
    weights = np.random.PCG64(0).random_raw(int(counts.max(initial=0)))
    sums = np.zeros(len(values) + 1, np.uint64)
    np.cumsum(weights.take(places) * values, out=sums[1:])
    hashes: Ints = sums[ends] - sums[ends - counts]
    return hashes

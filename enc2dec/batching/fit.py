"""What the limits leave of each example, kept once for each bin of lengths."""

from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from enc2dec.batching.layout import Layout
from enc2dec.batching.sequences import Sequences
from enc2dec.ragged import Bools, Ints

T = TypeVar("T")


class _Spread(Generic[T]):
    """A column of a Fit's table, spread from the bins to the examples when it is first read."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, fit: "Fit | None", owner: type) -> T:
        if fit is None:
            return self  # type: ignore[return-value]  # as a property does, for help()
        column: T = vars(fit).setdefault(self._name, fit.table[self._name][fit.bins])
        return column


class Fit:
    """One entry per example. For the target `a b c d` and trg_max=3:

    overflow       trg_in        trg_out      trg_cells  trg_tokens  has_end
    cut            <start> a b   a b c        3          3           False
    cut-keep-end   <start> a b   a b <end>    3          2           True
    drop           (left out)                 0          0           False

    A template's markers fill cells too. Those that close a source go the way of <end>.
    Reading a column takes up to 8 bytes an example. On a large corpus, read `by_bin` or `take`.
    """

    src_cells = _Spread[Ints]()
    trg_cells = _Spread[Ints]()
    src_tokens = _Spread[Ints]()
    """How many of the source's own tokens are still read."""
    trg_tokens = _Spread[Ints]()
    """How many of the target's own tokens are still predicted."""
    src_has_end = _Spread[Bools]()
    has_end = _Spread[Bools]()
    dropped = _Spread[Bools]()
    """Left out for being over a limit."""
    over_budget = _Spread[Bools]()
    """Left out because even a batch of its own would be over max_tokens or max_memory."""
    kept = _Spread[Bools]()
    over_memory = _Spread[Bools]()
    """Those of `over_budget` that max_tokens would have let in."""
    src_width = _Spread[Ints]()
    """The narrowest tensor that may hold it: its cells, rounded up by pad_to_multiple_of."""
    trg_width = _Spread[Ints]()

    def __init__(
        self, sequences: Sequences, layout: Layout, table: dict[str, Any], bins: Ints | None = None
    ) -> None:
        self._sequences, self.layout, self.table, self._bins = sequences, layout, table, bins

    def __reduce__(self) -> tuple[Any, ...]:
        return Fit, (self._sequences, self.layout, self.table, self._bins)  # nothing that is spread

    @property
    def bins(self) -> Ints:
        """Each entry's bin in the sequences' histogram."""
        return self._sequences.bins if self._bins is None else self._bins

    @cached_property
    def by_bin(self) -> "Fit":
        """One entry per bin."""
        bins = np.arange(len(self._sequences.histogram))
        return Fit(self._sequences, self.layout, self.table, bins)

    def take(self, examples: Ints) -> "Fit":
        """One entry for each of these examples."""
        return Fit(self._sequences, self.layout, self.table, self._sequences.bins_of(examples))

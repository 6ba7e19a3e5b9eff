"""The words and their pairs during training. Pairs are counted once, and then only corrected."""

from collections.abc import Callable

import torch
from torch import Tensor

from enc2dec.tokenization.bpe.trace import NEVER, RIVALS
from enc2dec.tokenization.tensors.rows import Rows, indices, latest, where_true

LEFT, RIGHT, COUNT, TIE = range(4)
BARRED = -(2**62)
"""Where the count of a pair that may never be merged starts, so that it never reaches 1."""
NO_PAIR = 0

Judge = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]
"""Says of new pairs, given as lefts and rights, which may be merged, and gives their TIE."""


class Pairs:
    """A token stays at the position where it starts, linked to its neighbours.

    One more position, `edge`, stands before and after every word, so the ends need no special case.
    """

    def __init__(self, words: Rows, weights: Tensor, edge_symbol: int, judge: Judge) -> None:
        self.edge, self._symbols, self._judge = len(words.ids), edge_symbol + 1, judge
        self.symbol = torch.cat([words.ids, words.ids.new_full((1,), edge_symbol)])
        self.weight = torch.cat([weights[words.owners()], weights.new_zeros(1)])
        everywhere = indices(self.symbol)
        opens = torch.zeros_like(everywhere, dtype=torch.bool).index_fill_(0, words.offsets, True)
        self.before = (everywhere - 1).masked_fill(opens, self.edge)
        self.after = (everywhere + 1).masked_fill(opens.roll(-1), self.edge)
        self.swallowed_at = torch.full_like(everywhere, NEVER, dtype=torch.int32)
        self.pair = torch.full_like(everywhere, NO_PAIR)
        """[positions]: the pair that starts here, as a column of `table`."""
        # It opens with columns that count 0, so there are always enough to fill a ranking.
        self._used = 1 + RIVALS
        self._table = everywhere.new_zeros((4, self._used))
        self._enter(everywhere)

    @property
    def table(self) -> Tensor:
        """[4, pairs]: LEFT, RIGHT, COUNT and TIE of every pair that there has ever been."""
        return self._table[:, : self._used]

    def merge(self, pair: int, twins: bool, new: int, step: int) -> Tensor:
        """Replace a pair everywhere at once, and return how often that is in the text."""
        at = where_true(self.pair == pair)
        if twins:  # "aaaa" holds three "a a", which overlap: take the first, the third...
            chain_start = latest(self.after[at].roll(1) != at)
            at = at[(indices(at) - chain_start) & 1 == 0]
        gone = self.after[at]
        following = self.after[gone]
        self.after[at], self.before[following] = following, at
        self.symbol.index_fill_(0, at, new)
        self.swallowed_at.index_fill_(0, gone, step)

        # In "abab", the token before the second "ab" is the first, which must not be listed twice.
        before = self.before[at]
        changed = torch.cat([before.masked_fill(self.symbol[before] == new, self.edge), at])
        broken = torch.cat([changed, gone])
        self._table[COUNT].scatter_add_(0, self.pair[broken], -self.weight[broken])
        self.pair.index_fill_(0, gone, NO_PAIR)
        self._enter(changed)
        return self.weight[at].sum()

    def _enter(self, at: Tensor) -> None:
        """Count the pairs that start here. They hold a new symbol, so none is in the table yet."""
        left, right = self.symbol[at], self.symbol[self.after[at]]
        distinct, numbers = torch.unique(left * self._symbols + right, return_inverse=True)
        left, right = distinct // self._symbols, distinct % self._symbols
        allowed, tie = self._judge(left, right)
        counts = (~allowed * BARRED).scatter_add_(0, numbers, self.weight[at])

        first, self._used = self._used, self._used + len(distinct)
        if self._used > self._table.shape[1]:
            self._table = torch.cat([self._table, counts.new_zeros((4, self._used))], dim=1)
        self._table[:, first : self._used] = torch.stack([left, right, counts, tie])
        self.pair[at] = first + numbers

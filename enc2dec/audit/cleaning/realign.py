"""The repair of slips, as a permutation of the targets, which therefore loses none."""

from collections.abc import Iterable

import numpy as np

from enc2dec.audit.columns import marked, row_type
from enc2dec.audit.records import Slip
from enc2dec.ragged import Bools, Ints


def realigned(rows: int, slips: Iterable[Slip]) -> tuple[Ints, Bools]:
    """For each source row, the row of its target, and whether that is its translation.

    A slip leaves as many sources without a target as targets without a source. These leftovers
    are paired off in order, so that every sentence still has a row.

    >>> order, matched = realigned(5, [Slip("de", 2, 3, offset=1, first_row=1, last_row=2)])
    >>> order.tolist(), matched.tolist()
    ([0, 2, 3, 1, 4], [True, True, True, False, True])
    """
    own = np.arange(rows, dtype=row_type(rows))
    order = own.copy()
    for slip in slips:
        span = slice(slip.first_row, slip.last_row + 1)
        order[span] = own[span] + slip.offset
    # Where two rows claim one target, a row that moved to it wins over the one that merely had it.
    # Of two that moved, the first wins, by being written last.
    holders = np.where(order == own, own, -1)
    moved = own[(order != own) & (order >= 0) & (order < rows)][::-1]
    holders[order[moved]] = moved
    matched = marked(rows, [holders[holders >= 0]])
    order[~matched] = own[holders < 0]
    return order, matched

"""Everything that the fast trainer knows, as arrays. The names in capitals are their columns."""

from typing import NamedTuple

from enc2dec.ragged import Ints

NONE = -1
PAIR, WEIGHT = range(2)
LEFT, RIGHT, START, STOP = range(4)
PAIRS, PLACES, HEAP, FLOOR = range(4)
SMALLEST_IDS, GREATEST_STRINGS, SHORTEST, FIRST_SEEN = range(4)


class State(NamedTuple):
    cells: Ints
    """[positions, 2]: the PAIR that starts here, or NONE, and its word's WEIGHT. The last cell of a
    longer token holds minus that token's size instead, which leads back to its start.
    A swallowed cell needs no weight, and holds ~step there, which is negative."""
    counts: Ints
    """[pairs]: how often each stands in the text now."""
    pairs: Ints
    """[pairs, 4]: its LEFT and RIGHT symbol, and the START and STOP of its run of `places`."""
    places: Ints
    """The positions where each pair was once seen, from left to right. Some go stale."""
    heap: Ints
    """[pairs, 2]: a pair's count when it was filed, and the pair."""
    sizes: Ints
    """[symbols]: how many positions each covers."""
    ids: Ints
    """[symbols]: their order in the vocabulary."""
    tally: Ints
    """How many PAIRS, PLACES and HEAP rows are in use, and the FLOOR for a count to be filed."""
    spelling: Ints
    """[positions]: the first symbols."""
    letters: Ints
    """[alphabet]: their code points, plus spelling.LAST for those that end in </w>."""
    tie: int
    min_count: int
    max_size: int

"""What each tool does when two pairs are equally frequent. It is the main reason they differ."""

from collections.abc import Iterable
from typing import NamedTuple

from enc2dec.config.styles import Tie

TOOLS: dict[Tie, str] = {
    "smallest-ids": "tokenizers",
    "greatest-strings": "subword-nmt",
    "shortest": "SentencePiece",
    "first-seen": "minbpe",
}


class Candidate(NamedTuple):
    left: str
    right: str
    ids: tuple[int, int]
    position: int
    """Where the pair first stands, counting through the distinct words in the order first seen."""


def in_order(tied: Iterable[Candidate], rule: Tie) -> list[Candidate]:
    """Equally frequent pairs, the winner first.

    >>> tied = [Candidate("s", "t", (5, 6), 9), Candidate("e", "s", (1, 5), 8)]
    >>> [in_order(tied, rule)[0].left for rule in TOOLS]
    ['e', 's', 'e', 'e']
    """
    tied = sorted(tied, key=lambda pair: pair.ids)
    if rule == "greatest-strings":
        tied.sort(key=lambda pair: (pair.left, pair.right), reverse=True)
    elif rule == "shortest":
        tied.sort(key=lambda pair: (len(pair.left + pair.right), pair.left + pair.right))
    elif rule == "first-seen":
        tied.sort(key=lambda pair: pair.position)
    return tied

"""What each tool does when two pairs are equally frequent. It is the main reason they differ."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from enc2dec.config.styles import Tie
from enc2dec.vocab import special_tokens

TOOLS: dict[Tie, str] = {
    "smallest-ids": "tokenizers",
    "greatest-strings": "subword-nmt",
    "shortest": "SentencePiece",
    "first-seen": "minbpe",
}
_SPECIALS = special_tokens(mask=False)


def id_order(text: str, symbol: int) -> int:
    """A number that sorts as the symbol's id does.

    That is its own number, unless it spells a special token: it then has that token's id, which is
    lower than any other.

    >>> id_order("the", 40), id_order("<unk>", 41), id_order("<pad>", 42)
    (40, -1, -4)
    """
    return _SPECIALS.index(text) - len(_SPECIALS) if text in _SPECIALS else symbol


class Candidate(NamedTuple):
    left: str
    right: str
    ids: tuple[int, int]
    position: int
    """Where the pair first stands, counting through the distinct words in the order first seen."""

    @classmethod
    def of(cls, texts: Sequence[str], left: int, right: int, position: int) -> Self:
        """The pair of two symbols, given the text of every symbol."""
        ids = id_order(texts[left], left), id_order(texts[right], right)
        return cls(texts[left], texts[right], ids, position)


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

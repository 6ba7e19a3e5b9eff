"""One text under one tokenizer, to be looked at."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from enc2dec.display import Pictured
from enc2dec.text import visible

if TYPE_CHECKING:
    from enc2dec.tokenization.base import Tokenizer


@dataclass(frozen=True, repr=False)
class Tokenization(Pictured):
    """A notebook draws it as the Tokens page does. Elsewhere, it prints each token and its id.

    >>> from enc2dec import train_tokenizer
    >>> train_tokenizer(["a b"], kind="char").show("a z")
    a=4 ␣=5 <unk>=3
    """

    text: str
    tok: "Tokenizer"

    def __repr__(self) -> str:
        pieces = self.tok.pieces(self.text)
        return " ".join(f"{visible(piece.token, space='␣')}={piece.id}" for piece in pieces)

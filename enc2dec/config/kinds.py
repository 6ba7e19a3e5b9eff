"""The table of tokenizer kinds. Flags, controls, training and loading all read it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias


@dataclass(frozen=True)
class KindRow:
    module: str
    """The file under `tokenization/` that holds its RECIPE. It is imported when first needed."""
    settings: tuple[str, ...]
    """Which it takes, of the settings that only some kinds do."""
    subwords: bool = False
    """Whether it makes up its own tokens until a size is reached, so that it always needs one."""


_BPE_RULES = ("style", "normalise", "splitting", "marker", "alphabet", "tie")
KINDS = {
    "bpe": KindRow("bpe.recipe", (*_BPE_RULES, "max_token_length", "min_count"), subwords=True),
    "word": KindRow("word", ("min_count",)),
    "char": KindRow("char", ("min_count",)),
    "sentencepiece": KindRow(
        "sentencepiece_recipe", ("max_token_length", "model_type"), subwords=True
    ),
}

if TYPE_CHECKING:
    Kind: TypeAlias = str
else:
    Kind = Literal[*KINDS]

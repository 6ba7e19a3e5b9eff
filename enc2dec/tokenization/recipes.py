"""How a kind of tokenizer is trained, and loaded again.

To add a kind, write one file with a `Tokenizer` and a `RECIPE`, and give it a row in
`config/kinds.py`. `char.py` is the shortest example.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from enc2dec.config import TokenizerSettings
from enc2dec.config.kinds import KINDS
from enc2dec.progress import Progress
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.bpe.trace import Trace
from enc2dec.tokenization.table import WordTable


class FromWords(ABC):
    """It learns from distinct words and their counts, so a corpus of any size goes by shards."""

    def check(self, settings: TokenizerSettings) -> None:  # noqa: B027
        """Refuse settings that no text could satisfy."""

    @abstractmethod
    def slow_settings(self, settings: TokenizerSettings) -> TokenizerSettings:
        """Without those that only `build` reads, so that changing one of them trains nothing."""

    @abstractmethod
    def count(
        self, texts: Sequence[str], settings: TokenizerSettings, progress: Progress
    ) -> WordTable:
        """The words, cut just as its tokenizer cuts them."""

    def trace(
        self, table: WordTable, settings: TokenizerSettings, progress: Progress
    ) -> Trace | None:
        """The merges, if it learns any."""
        return None

    @abstractmethod
    def build(
        self, table: WordTable, trace: Trace | None, settings: TokenizerSettings
    ) -> Tokenizer:
        """The quick step, which is run again for every vocabulary size."""

    @abstractmethod
    def load(self, fields: dict[str, Any]) -> Tokenizer:
        """The tokenizer whose `_fields` these are. They come from a file, so check them."""


class FromLines(ABC):
    """Another library trains it, on the text itself. A large corpus is sampled for it."""

    library: str

    @abstractmethod
    def train(
        self,
        texts: Sequence[str],
        settings: TokenizerSettings,
        progress: Progress,
        numbers: Sequence[int] | None = None,
    ) -> Tokenizer:
        """`numbers` are the lines of texts that are a sample."""

    @abstractmethod
    def load(self, fields: dict[str, Any]) -> Tokenizer:
        """As in `FromWords`."""


def recipe_for(kind: str) -> FromWords | FromLines:
    module = import_module(f"enc2dec.tokenization.{KINDS[kind].module}")
    recipe: FromWords | FromLines = module.RECIPE
    return recipe


def word_recipe(kind: str) -> FromWords:
    """For code that has a word table in hand, and so knows that the kind learns from one."""
    recipe = recipe_for(kind)
    assert isinstance(recipe, FromWords)
    return recipe

"""One token per character: a tiny vocabulary, and very long sequences."""

from collections.abc import Sequence

from enc2dec.config import TokenizerSettings
from enc2dec.progress import Progress
from enc2dec.tokenization.backends import Backend, backend_for
from enc2dec.tokenization.lookup import LookupRecipe, LookupTokenizer
from enc2dec.tokenization.records import Piece
from enc2dec.tokenization.table import WordTable


class CharTokenizer(LookupTokenizer):
    kind = "char"

    def pieces(self, text: str) -> list[Piece]:
        ids = self.encode(text)
        return [Piece(self.id_to_token(index), index, at, at + 1) for at, index in enumerate(ids)]

    def _split(self, text: str) -> str:
        return text

    def _scan(self, texts: Sequence[str], progress: Progress, backend: Backend) -> WordTable:
        return backend.scan_characters(texts, progress)

    def _join(self, tokens: list[str]) -> str:
        return "".join(tokens)


class CharRecipe(LookupRecipe):
    tokenizer = CharTokenizer

    def count(
        self, texts: Sequence[str], settings: TokenizerSettings, progress: Progress
    ) -> WordTable:
        return backend_for(settings.device).scan_characters(texts, progress)


RECIPE = CharRecipe()

"""One token per word, split by NLTK: short sequences, and <unk> for every word never seen."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from enc2dec.errors import Note
from enc2dec.tokenization.base import Piece
from enc2dec.tokenization.lookup import LookupTokenizer
from enc2dec.vocab import Vocabulary

_QUOTE = re.compile("\"|``|''")


@cache
def _nltk() -> tuple[Any, Any]:
    from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

    # nltk.word_tokenize would download a trained sentence splitter. An untrained one needs no
    # file, and still frees the full stops that end a line's inner sentences.
    return PunktSentenceTokenizer(), NLTKWordTokenizer()


def split_words(text: str, lowercase: bool = False) -> list[str]:
    """
    >>> split_words("It's late. Go home.", lowercase=True)
    ['it', "'s", 'late', '.', 'go', 'home', '.']
    """
    sentences, words = _nltk()
    text = text.lower() if lowercase else text
    return [word for sentence in sentences.tokenize(text) for word in words.tokenize(sentence)]


class WordTokenizer(LookupTokenizer):
    """It is lossy: spacing is forgotten, and NLTK rewrites double quotes."""

    kind = "word"

    def __init__(
        self, vocabulary: Vocabulary, notes: Iterable[Note] = (), *, lowercase: bool
    ) -> None:
        super().__init__(vocabulary, notes)
        self.lowercase = lowercase

    def pieces(self, text: str) -> list[Piece]:
        seen = text.lower() if self.lowercase else text
        # Lower-casing can lengthen a character (İ), so note where each one came from.
        origin = [at for at, c in enumerate(text) for _ in (c.lower() if self.lowercase else c)]
        pieces: list[Piece] = []
        cursor = 0
        for word in self._split(text):
            pattern = _QUOTE if _QUOTE.fullmatch(word) else re.compile(re.escape(word))
            if found := pattern.search(seen, cursor):
                start, end, cursor = origin[found.start()], origin[found.end() - 1] + 1, found.end()
            else:  # NLTK respelled it, so it has no span of its own
                start = end = pieces[-1].end if pieces else 0
            index = self.token_to_id(word)
            pieces.append(Piece(self.id_to_token(index), index, start, end))
        return pieces

    def _split(self, text: str) -> list[str]:
        return split_words(text, self.lowercase)

    def _join(self, tokens: list[str]) -> str:
        return " ".join(tokens)

    def _fields(self) -> dict[str, Any]:
        return {"lowercase": self.lowercase, **super()._fields()}

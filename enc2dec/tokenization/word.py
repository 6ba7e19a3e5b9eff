"""One token per word, split by NLTK: short sequences, and <unk> for every word never seen."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from typing import Any

from enc2dec.config import TokenizerSettings
from enc2dec.errors import Note
from enc2dec.progress import Progress
from enc2dec.tokenization.backends import backend_for
from enc2dec.tokenization.bpe.trace import Trace
from enc2dec.tokenization.imported.document import Fields, required
from enc2dec.tokenization.lookup import (
    LookupRecipe,
    LookupTokenizer,
    build_vocabulary,
    saved_vocabulary,
)
from enc2dec.tokenization.records import Piece
from enc2dec.tokenization.table import WordTable
from enc2dec.vocab import Vocabulary

_QUOTE = re.compile("\"|``|''")
_ONE_SENTENCE = re.compile(r"(?:[^\s.?!]{1,40}+ )++\S{1,40}+")
"""Short chunks between single spaces, of which only the last may hold the end of a sentence."""
_PLAIN = re.compile(r"([^\W\d_]++)([.,:;?!]?)")
_STAND_IN, _REMEMBERED = "word", 2**16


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
    text = text.lower() if lowercase else text
    if not _ONE_SENTENCE.fullmatch(text):
        return ask_nltk(text)
    # Inside one sentence NLTK never looks past a space, and it cuts few runs of letters. So only
    # the shape of a chunk matters: what it said of "well," holds for "yes,".
    first, *inner, last = text.split(" ")
    words = list(_split_chunk("", first, " x"))
    for chunk in inner:
        words += _split_chunk("x ", chunk, " x")
    return [*words, *_split_chunk("x ", last, "")]


def ask_nltk(text: str) -> list[str]:
    sentences, words = _nltk()
    return [word for sentence in sentences.tokenize(text) for word in words.tokenize(sentence)]


@lru_cache(_REMEMBERED)
def _split_chunk(before: str, chunk: str, after: str) -> tuple[str, ...]:
    """The words of a chunk that stands between these two."""
    plain = _PLAIN.fullmatch(chunk)
    if plain and plain[1] != _STAND_IN and not _contractions().search(f"{plain[1]} "):
        shape = _split_chunk(before, _STAND_IN + plain[2], after)
        return tuple(word.replace(_STAND_IN, plain[1]) for word in shape)
    return tuple(ask_nltk(before + chunk + after)[bool(before) : -1 if after else None])


@cache
def _contractions() -> re.Pattern[str]:
    """Those that are only letters, such as "cannot"."""
    patterns = (each.pattern.removeprefix("(?i)") for each in _nltk()[1].CONTRACTIONS2)
    return re.compile("|".join(patterns), re.IGNORECASE)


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

    def _fields(self) -> Fields:
        return {"lowercase": self.lowercase, **super()._fields()}


class WordRecipe(LookupRecipe):
    def count(
        self, texts: Sequence[str], settings: TokenizerSettings, progress: Progress
    ) -> WordTable:
        split = partial(split_words, lowercase=settings.lowercase)
        return backend_for(settings.device).scan(texts, split, progress)

    def build(
        self, table: WordTable, trace: Trace | None, settings: TokenizerSettings
    ) -> WordTokenizer:
        return WordTokenizer(*build_vocabulary(table, settings), lowercase=settings.lowercase)

    def load(self, fields: Fields) -> WordTokenizer:
        vocabulary = saved_vocabulary(fields)
        return WordTokenizer(vocabulary, lowercase=required(fields, "lowercase", bool))


RECIPE = WordRecipe()

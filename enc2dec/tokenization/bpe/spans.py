"""Where in the original text each symbol came from, for drawing."""

from collections.abc import Iterator

import regex

from enc2dec.config.styles import BpeRules
from enc2dec.tokenization.bpe.spelling import spell_word
from enc2dec.tokenization.bpe.splitting import mark_start, normalise, split_words

Span = tuple[int, int]


def words_with_spans(text: str, rules: BpeRules) -> Iterator[tuple[list[str], list[Span]]]:
    """Each word's first symbols, and their spans.

    >>> list(words_with_spans("a ﬁ", BpeRules(normalise="nfkc", marker="prefix")))[1]
    (['▁', 'f', 'i'], [(1, 2), (2, 3), (2, 3)])
    """
    normal = normalise(text, rules.normalise)
    marked = mark_start(normal, rules)
    origins = [(0, 0)] * (len(marked) - len(normal)) + _origins(text, normal, rules)
    plain = rules.replace(marker="space") if rules.marker == "suffix" else rules
    cursor = 0
    for word in split_words(text, rules):
        cursor = marked.index(word, cursor)
        spans = [origins[cursor + at] for at, c in enumerate(word) for _ in spell_word(c, plain)]
        yield spell_word(word, rules), spans
        cursor += len(word)


def _origins(text: str, normal: str, rules: BpeRules) -> list[Span]:
    # NFKC can join a character with its marks, so it is followed a grapheme at a time.
    units = regex.finditer(r"\X" if rules.normalise == "nfkc" else r"(?s).", text)
    origins = [unit.span() for unit in units for _ in normalise(unit[0], rules.normalise)]
    return origins if len(origins) == len(normal) else [(0, len(text))] * len(normal)

"""Finding where in a text each token came from, for tokenizers that do not say.

They may have changed its case, accents and spacing, so text and tokens are compared with all
three taken away.
"""

import codecs
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence

Span = tuple[int, int]
Spelling = bytes | None
"""The text that a token stands for, in UTF-8. None for <unk>, which could be anything."""

LOOK_AHEAD = 100


def find_spans(text: str, spellings: Sequence[Spelling]) -> list[Span]:
    """
    >>> find_spans("Été  Ж ok", [b"ete", None, b" o", b"k"])
    [(0, 3), (5, 6), (6, 8), (8, 9)]
    """
    folded = [_fold(character) for character in text]
    origin = [at for at, part in enumerate(folded) for _ in part]
    plain = "".join(folded)
    spans: list[Span] = []
    cursor, seen, after_unknown = 0, 0, False  # how far we are in `text`, and in `plain`
    for spelled, tokens in _whole_characters(spellings):
        wanted = plain[seen : seen + 1] if spelled is None else _fold(spelled)
        found = plain.find(wanted, seen, seen + len(wanted) + LOOK_AHEAD) if wanted else -1
        start = end = cursor
        if spelled and text.startswith(spelled, cursor):
            end = cursor + len(spelled)
            seen = bisect_left(origin, end)
        elif found >= 0:
            seen = found + len(wanted)
            start, end = max(cursor, origin[found]), max(cursor, origin[seen - 1] + 1)
            if spelled and spelled[0] == " " and text[cursor:start].endswith(" "):
                start -= 1
            if after_unknown:  # it stood for all that was passed over
                spans[-1] = (spans[-1][0], cursor + len(text[cursor:start].rstrip()))
        spans += [(start, end)] * tokens
        cursor, after_unknown = end, spelled is None
    if after_unknown:
        spans[-1] = (spans[-1][0], max(cursor, len(text.rstrip())))
    return spans


def _whole_characters(spellings: Sequence[Spelling]) -> Iterator[tuple[str | None, int]]:
    """Each stretch of text with its number of tokens: several, if they part inside a character."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    text, tokens = "", 0
    for spelling in spellings:
        text, tokens = text + decoder.decode(spelling or b""), tokens + 1
        if not decoder.getstate()[0]:
            yield None if spelling is None else text, tokens
            text, tokens = "", 0
    if tokens:
        yield text, tokens


def _fold(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return "".join(c for c in decomposed if not _ignored(unicodedata.category(c)))


def _ignored(category: str) -> bool:
    return category[0] == "Z" or category in ("Mn", "Cc", "Cf")

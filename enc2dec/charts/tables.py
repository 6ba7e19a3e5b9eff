"""Tables whose text stays text, and whose line numbers open their pair."""

from collections.abc import Iterable, Sequence

from enc2dec.analysis.coverage import FallenWord
from enc2dec.charts.cells import label
from enc2dec.charts.view import Data, View
from enc2dec.corpus import Corpus
from enc2dec.text import visible
from enc2dec.tokenization import Tokenizer

MAX_CHARACTERS = 400
MAX_PIECES = 30


def table_view(header: Sequence[str], rows: Iterable[Sequence[object]], marked: str = "") -> View:
    """A cell is a number, a text, {"line": n} or {"tokens": [...]}. `marked` text is lit."""
    cells = [[_cell(value) for value in row] for row in rows]
    return View("table", {"header": header, "rows": cells, "marked": visible(marked)})


def pairs_view(corpus: Corpus, rows: Iterable[int], marked: str = "") -> View:
    pairs = (corpus[row] for row in rows)
    body = [({"line": pair.line}, pair.src, pair.trg) for pair in pairs]
    return table_view(["Line", "Source", "Target"], body, marked)


def fallen_view(words: Iterable[FallenWord], corpus: Corpus, tok: Tokenizer, side: str) -> View:
    def chips(word: FallenWord) -> Data:
        ids = word.ids[:MAX_PIECES]
        roles = ["unk" if index == tok.unk_index else side for index in ids]
        labels = [label(tok.id_to_token(index)) for index in ids] + ["…"] * (ids != word.ids)
        return {
            "tokens": [
                {"label": a, "role": b} for a, b in zip(labels, [*roles, side], strict=False)
            ]
        }

    body = [
        (visible(word.word, "␣"), chips(word), word.count, {"line": corpus[word.row].line})
        for word in words
    ]
    return table_view(["Word", "Becomes", "Count", "First on line"], body)


def _cell(value: object) -> object:
    if isinstance(value, str):
        return visible(value[:MAX_CHARACTERS]) + "…" * (len(value) > MAX_CHARACTERS)
    return value

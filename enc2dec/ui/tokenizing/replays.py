"""What the Merges page can replay: a side of the corpus, or a text trained on here and now."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import Protocol, TypeGuard
from weakref import WeakKeyDictionary

from enc2dec.analysis.ties import Settled, Verdict, settle_ties, tied_steps
from enc2dec.charts.merges import History, Word, listed_history, traced_history
from enc2dec.config import Config, TokenizerSettings
from enc2dec.errors import Note
from enc2dec.pipeline import Pipeline
from enc2dec.text import counted
from enc2dec.tokenization.bpe.recipe import TRAINED_SIZE
from enc2dec.tokenization.bpe.tokenizer import BpeTokenizer
from enc2dec.tokenization.bpe.trace import Trace
from enc2dec.tokenization.sides import Side
from enc2dec.tokenization.training import Run, learn
from enc2dec.ui import snippet
from enc2dec.ui.work.cache import Cache

TEXTBOOK = ("low",) * 5 + ("lower",) * 2 + ("newest",) * 6 + ("widest",) * 3

_cache = Cache(recent=16, share=0.1)
# These last as long as what they were made from, and do not keep a corpus alive.
_of_sides: "WeakKeyDictionary[Side, Replay]" = WeakKeyDictionary()
_first_ties: WeakKeyDictionary[Trace, Settled] = WeakKeyDictionary()
_counting = Lock()
_TRACE_CODE = (
    "trace, weights, steps = run.trace, run.table.counts, len(tok.merges)",
    'print(steps, "merges")',
    'print(weights @ trace.spelling.lengths, "symbols at first")',
    'print(weights @ trace.words_after(steps).lengths, "tokens at last")',
    'print((trace.rivals[:steps, 0, 2] == trace.counts[:steps]).sum(), "ties")',
)


class Merging(Protocol):
    """Any BPE tokenizer, trained here or brought."""

    notes: tuple[Note, ...]

    @property
    def merges(self) -> list[tuple[str, str]]: ...
    def first_symbols(self, text: str) -> list[list[str]]: ...
    def __len__(self) -> int: ...


def has_merges(tok: object) -> TypeGuard[Merging]:
    return hasattr(tok, "first_symbols") and getattr(tok, "merges", None) is not None


@dataclass(frozen=True, eq=False)
class Replay:
    tok: Merging
    run: Run
    settings: TokenizerSettings
    history: History
    takeaway: str
    code: tuple[str, ...]
    """A text's stands alone. A corpus's needs `pipe`."""

    @property
    def byte_level(self) -> bool:
        return any("Ã" in word for word in self.tok.first_symbols("é"))

    def words(self, text: str) -> list[Word]:
        """The words of `text`, or with no text, those that were trained on and their counts."""
        if text.strip() or (trace := self.run.trace) is None:
            return [(word, None) for word in self.tok.first_symbols(text) if "".join(word).strip()]
        spelled = ([trace.symbols[symbol] for symbol in word.tolist()] for word in trace.spelling)
        return list(zip(spelled, self.run.table.counts.tolist(), strict=True))

    def ties(self, asked: int | None) -> list[Verdict]:
        """The earliest ties, and those from the step that was asked for."""
        if (trace := self.run.trace) is None:
            return []
        settle = partial(settle_ties, trace, self.run.table.counts, self.settings.rules)
        if (first := _first_ties.get(trace)) is None:
            with _counting:  # a class opens this page together, and one count serves them all
                first = _first_ties[trace] = _first_ties.get(trace) or settle(None)
        if asked is None:
            return list(first.verdicts)
        return [*first.verdicts, *_cache.get((trace, asked), partial(settle, asked)).verdicts]


def of_corpus(pipe: Pipeline, name: str) -> Replay:
    side = pipe.side(name)
    code = (f"side = pipe.side({name!r})",)
    if (replay := _of_sides.get(side)) is None:
        replay = _of_sides[side] = _replay(side.tok, side.run, pipe.config.tokenizer, code)
    return replay


def typical_line(pipe: Pipeline, name: str) -> str:
    """A line of about the length that fills the player's card."""
    texts: Sequence[str] = getattr(pipe.corpus, name)[:200]
    return min(texts, key=lambda text: abs(len(text.strip()) - 55)).strip() or "example"


def of_text(lines: Sequence[str], chosen: TokenizerSettings) -> Replay:
    """Train under the visitor's rules, until no pair is frequent enough."""
    bpe = chosen if chosen.kind == "bpe" else TokenizerSettings()
    settings = bpe.replace(vocab_size=TRAINED_SIZE, shared=False, src_file=None, trg_file=None)

    def make() -> Replay:
        run, config = learn(lines, settings), Config(tokenizer=settings)
        setup = (
            "from enc2dec import Corpus",
            f"corpus = Corpus.from_pairs([(line, line) for line in {list(lines)!r}])",
        )
        code = (*snippet.pipeline_code(config, setup), 'side = pipe.side("src")')
        return _replay(run.tokenizer(settings), run, settings, code)

    return _cache.get((tuple(lines), settings), make)


def _replay(tok: object, run: Run, settings: TokenizerSettings, code: tuple[str, ...]) -> Replay:
    assert has_merges(tok)
    steps = len(merges := tok.merges)
    code += ("tok, run = side.tok, side.run",)
    if (trace := run.trace) is None:
        takeaway = f"This tokenizer makes {counted(steps, 'merge')}, and has {len(tok):,} tokens."
        code += ("print(len(tok.merges), len(tok))",)
        return Replay(tok, run, settings, listed_history(merges), takeaway, code)

    weights = run.table.counts
    history = traced_history(trace, weights, steps, len(tok) - steps, settings.rules.tie)
    before = int(weights @ trace.spelling.lengths)
    after = before - int(trace.replacements[:steps].sum())
    takeaway = (
        f"With {counted(steps, 'merge')}, the text goes from {counted(before, 'symbol')} to "
        f"{counted(after, 'token')}. A tie had to be broken "
        f"{counted(len(tied_steps(trace, steps)), 'time')}."
    )
    if isinstance(tok, BpeTokenizer) and len(tok.alphabet) < len(trace.alphabet):
        takeaway = (
            "This size has no room for a merge, and spells rare characters in bytes. Raise it."
        )
        code += ("print(len(tok.merges))",)
        return Replay(tok, run, settings, listed_history(merges), takeaway, code)
    return Replay(tok, run, settings, history, takeaway, code + _TRACE_CODE)

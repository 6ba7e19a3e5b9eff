"""A run of the lazy trainer on a tiny text, photographed after every event."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from enc2dec.analysis.lazy_trainer import Event, LazyTrainer, Pair
from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted

MAX_WORDS = 12
MAX_LETTERS = 14
MAX_TOTAL = 80


class Row(NamedTuple):
    """One record of the symbol cache."""

    pair: Pair
    count: int | None  # type: ignore[assignment]  # it hides tuple.count, which nobody needs
    active: bool
    positions: tuple[int, ...]
    stale: frozenset[int]
    """The positions where the pair no longer stands. The trainer does not know this yet."""


@dataclass(frozen=True)
class Frame:
    event: Event
    slots: tuple[tuple[str, ...], ...]
    rows: tuple[Row, ...]
    visits: int
    naive_visits: int
    """What the textbook trainer has spent to get as far."""


@dataclass(frozen=True)
class LazyRun:
    weights: tuple[int, ...]
    frames: tuple[Frame, ...]

    @property
    def merges(self) -> list[Pair]:
        events = (frame.event for frame in self.frames)
        return [pair for kind, pair in events if kind == "merge" and pair]


def record_run(text: str) -> LazyRun:
    """Train on the words of `text`, each with SentencePiece's ▁ before it.

    >>> run = record_run("low low lower")
    >>> run.merges[:3], run.frames[-1].visits, run.frames[-1].naive_visits
    ([('l', 'o'), ('lo', 'w'), ('▁', 'low')], 51, 42)
    """
    trainer = LazyTrainer(_count_words(text))
    frames: list[Frame] = []
    naive, places = 0, trainer.places
    for event in trainer.run():
        # For each merge, the textbook reads every place once to count and once to replace.
        if event.kind in ("pick", "merge"):
            naive, places = naive + places, trainer.places
        slots = tuple(map(tuple, trainer.slots))
        frames.append(Frame(event, slots, _rows(trainer), trainer.visits, naive))
    return LazyRun(tuple(trainer.weights), tuple(frames))


def _count_words(text: str) -> Counter[str]:
    words = Counter(text.split())
    if not words:
        raise Enc2DecError("there is no text to train on", "Type a few words.")
    if len(words) > MAX_WORDS:
        cause = f"this text has {len(words):,} different words, and only {MAX_WORDS} can be drawn"
        raise Enc2DecError(cause, "Remove some. Repeating a word is free.")
    if len(longest := max(words, key=len)) > MAX_LETTERS:
        cause = f"{quoted(longest, 30)} has {len(longest):,} characters"
        raise Enc2DecError(cause, f"Use words of up to {MAX_LETTERS}, so that they can be drawn.")
    if (total := sum(map(len, words))) > MAX_TOTAL:
        cause = f"the different words have {total} characters, and only {MAX_TOTAL} can be drawn"
        raise Enc2DecError(cause, "Remove some. Repeating a word is free.")
    return Counter({f"▁{word}": count for word, count in words.items()})


def _rows(trainer: LazyTrainer) -> tuple[Row, ...]:
    return tuple(
        Row(
            pair,
            record.count,
            pair in trainer.active,
            tuple(sorted(record.positions)),
            frozenset(at for at in record.positions if not trainer.stands(pair, at)),
        )
        for pair, record in trainer.cache.items()
    )

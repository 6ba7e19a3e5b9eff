"""What a question is made of. Its answer comes from the core, and each wrong one from a slip."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from enc2dec.charts.cells import label

MAX_CHOICES = 4


@dataclass(frozen=True)
class Choice:
    text: str
    misconception: str = ""
    """The belief that leads to this very answer, and what is wrong with it. Empty if right."""


@dataclass(frozen=True)
class Given:
    """Something that the question supplies: a name, and rows of tokens."""

    name: str
    rows: Sequence[Sequence[str]]
    side: str = "src"


@dataclass(frozen=True, eq=False)
class Question:
    prompt: str
    given: Sequence[Given]
    choices: Sequence[Choice]
    explanation: str
    shown: Mapping[str, Any]
    """The fields of the Scene in which the page shows the answer."""

    @property
    def answer(self) -> Choice:
        return next(choice for choice in self.choices if not choice.misconception)


def offer(rng: Random, right: str, wrong: Iterable[tuple[str, str]]) -> list[Choice]:
    """The right answer and the first few wrong ones, shuffled. A slip that changes nothing is out.

    >>> choices = offer(Random(0), "4", [("4", "a lucky slip"), ("5", "one too many")])
    >>> sorted((choice.text, choice.misconception) for choice in choices)
    [('4', ''), ('5', 'one too many')]
    """
    reasons = {right: ""}
    for text, misconception in wrong:
        reasons.setdefault(text, misconception)
    choices = [Choice(*item) for item in reasons.items()][:MAX_CHOICES]
    return rng.sample(choices, len(choices))


def spelled(tokens: Iterable[str]) -> str:
    """
    >>> spelled(["<start>", "Je", " suis"])
    '<start> Je ␣suis'
    """
    return " ".join(map(label, tokens))

"""A lesson and its steps."""

from dataclasses import dataclass
from typing import Any

from enc2dec.classroom.controls import CONTROLS
from enc2dec.classroom.lessons.figures import Screen, measure
from enc2dec.classroom.scene import Scene

ANYTHING = object()
TO_THE_END = 2**31
"""More steps than any player has."""


def value_in(scene: Scene, name: str) -> Any:
    """The "pair", a setting or a control.

    >>> value_in(Scene(), "batching.order"), value_in(Scene(), "side")
    ('shuffle', 'src')
    """
    if name == "pair":
        return scene.pair
    if name in CONTROLS:
        return scene.controls.get(name, CONTROLS[name].default)
    section, _, key = name.partition(".")
    return getattr(getattr(scene.config, section), key)


@dataclass(frozen=True)
class Goal:
    """How a step knows that its task is done. Every part that is given must hold."""

    change: str | None = None
    to: Any = ANYTHING
    figure: str | None = None
    at_least: float = float("-inf")
    at_most: float = float("inf")
    played: int = 0
    """How many steps the player must take, unless its end comes first."""
    trained: bool = False

    def met(self, start: Scene, screen: Screen) -> bool:
        if (self.played and not screen.played) or (self.trained and not screen.trained):
            return False
        if self.change:
            now = value_in(screen.scene, self.change)
            if now == value_in(start, self.change) or self.to not in (ANYTHING, now):
                return False
        if self.figure is None:
            return True
        value = measure(self.figure, screen)
        return value is not None and bool(self.at_least <= value <= self.at_most)


@dataclass(frozen=True)
class Step:
    """Either a task, or a kind of question."""

    title: str
    scene: Scene
    text: str = ""
    task: str = ""
    done: Goal | None = None
    then: str = ""
    """What is said once the task is done."""
    question: str | None = None


@dataclass(frozen=True)
class Lesson:
    name: str
    """What a link calls it."""
    title: str
    summary: str
    steps: tuple[Step, ...]

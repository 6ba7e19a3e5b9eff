"""Long work reports through a callback, so the core never prints or draws."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with what is being done and the finished share of it, from 0 to 1."""


def silent(task: str, done: float) -> None:
    """The callback for callers who do not care."""


def labelled(progress: Progress, label: str) -> Progress:
    """Report as part of a larger job: "Counting words" becomes "Source: counting words"."""
    return lambda task, done: progress(f"{label}: {task[:1].lower()}{task[1:]}", done)

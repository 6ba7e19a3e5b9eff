"""Input that can be read in more than one way is a question for its owner."""

from collections.abc import Sequence
from dataclasses import dataclass

from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted

PREVIEWED = 5
_LISTED = 12


@dataclass(frozen=True)
class Answer:
    """A value for the option, how to name it, and the first texts that it would give."""

    value: str
    label: str
    preview: tuple[str, ...]


class Unclear(Enc2DecError):
    """Its message names the option to set. The app draws `answers` as a picker instead."""

    option: str
    """An argument of `read_corpus`, or "columns" for `src` and `trg` together."""
    answers: tuple[Answer, ...]


def ask(
    cause: str,
    option: str,
    answers: Sequence[Answer],
    path: str,
    line: int | None = None,
    *,
    lead: str = "",
) -> Unclear:
    """
    >>> print(ask("there are 2 sheets", "sheet", [Answer("A", "A", ("sun",))], "a.xlsx"))
    a.xlsx: there are 2 sheets. Set the sheet option (--sheet) to one of these: A: "sun".
    """
    listed = [
        f"{answer.label}: {quoted(answer.preview[0], 30)}" if answer.preview else answer.label
        for answer in answers[:_LISTED]
    ]
    if len(answers) > _LISTED:
        listed.append(f"and {len(answers) - _LISTED:,} more")
    lead = lead or f"Set {name_option(option)} to one of these"
    question = Unclear(cause, f"{lead}: {'; '.join(listed)}.", path, line)
    question.option, question.answers = option, tuple(answers)
    return question


def name_option(option: str) -> str:
    """
    >>> name_option("skip_rows")
    'the skip_rows option (--skip-rows)'
    """
    return f"the {option} option (--{option.replace('_', '-')})"

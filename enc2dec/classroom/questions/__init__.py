"""Predict-then-reveal questions. A kind, a seed and a corpus decide one, on any machine.

A new kind is a function and a row of this table.
"""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from enc2dec.classroom.questions import faults, merges, padding, targets, words
from enc2dec.classroom.questions.records import Question
from enc2dec.classroom.scene import Scene
from enc2dec.pipeline import Pipeline


@dataclass(frozen=True)
class Kind:
    make: Callable[[Random, Pipeline], Question]
    waiting: Scene
    """What is on screen before the reveal: the right tokenizer, and no sign of the answer."""
    needs_page: bool = False
    """Whether the question refers to that. Most bring all that they need."""


# Home and Shifting would give the pattern away, whatever pair they showed.
_ONLY_TOKENS = Scene(
    page="tokens", controls={"side": "trg", "tokens_text": "Predict, then reveal."}
)

KINDS = {
    "unknown-words": Kind(words.unknown_words, Scene(page="vocabulary", settings=words.SETTINGS)),
    "next-merge": Kind(
        merges.next_merge,
        Scene(page="merges", controls={"merges_source": "Textbook", "merges_text": ""}),
    ),
    "decoder-input": Kind(targets.decoder_input, _ONLY_TOKENS),
    "visible-tokens": Kind(targets.visible_tokens, _ONLY_TOKENS),
    "pad-cells": Kind(padding.pad_cells, Scene(page="padding")),
    "cut-target": Kind(targets.cut_target, Scene(page="memory")),
    "which-fault": Kind(
        faults.which_fault,
        Scene(page="check", controls={"check_example": "Correct: this app"}),
        needs_page=True,
    ),
}


def ask(kind: str, seed: int, pipe: Pipeline) -> Question:
    """A question on the pipeline's corpus. The pipeline's own settings have no say in it.

    >>> ask("decoder-input", 7, Pipeline()).answer.text.split()[0]
    '<start>'
    """
    config = KINDS[kind].waiting.config
    pipe = pipe.replace(tokenizer=config.tokenizer, batching=config.batching)
    return KINDS[kind].make(Random(f"{kind} {seed}"), pipe)

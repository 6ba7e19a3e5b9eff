"""What a run leaves behind. Reading it needs no torch."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from typing import TYPE_CHECKING, Self

from enc2dec.lab.codebook import END, UNK
from enc2dec.lab.forward import Weights
from enc2dec.lab.settings import LabSettings
from enc2dec.lab.tasks import Task
from enc2dec.ragged import Bools

if TYPE_CHECKING:
    from torch import nn

MORE_PADDING = 16
"""The cells added to each source to see whether its answer is `swayed`."""

Answer = tuple[int, ...]
"""What the model wrote for one source. If it stopped by itself, the last id is <end>."""


@dataclass(frozen=True)
class Exam:
    """The held-out pairs, decoded by argmax after some steps."""

    step: int
    answers: tuple[Answer, ...]
    right: tuple[bool, ...]
    similarity: float
    """From 0 to 1, the share of tokens that answers and targets have in common, in order."""

    @classmethod
    def marked(cls, task: Task, step: int, answers: list[Answer]) -> Self:
        right, similarity = [], 0.0
        for row, answer in enumerate(answers):
            # An <unk> in a target stands for some real token, so writing <unk> earns nothing.
            wanted = (*(-1 if i == UNK else i for i in task.test.trg_tokens[row].tolist()), END)
            right.append(answer == wanted)
            similarity += right[-1] or SequenceMatcher(None, answer, wanted).ratio()
        return cls(step, tuple(answers), tuple(right), similarity / len(answers))

    @property
    def exact_match(self) -> float:
        return sum(self.right) / len(self.right)


@dataclass(frozen=True, eq=False)
class Readings:
    """Measurements of a trained model on the held-out pairs. `probes.py` says what they mean."""

    echo: float
    leak: float
    real_loss: float
    swayed: float
    next_right: Bools
    """[pairs, target width]: whether each token is predicted, given the right ones before it."""


@dataclass(frozen=True, eq=False)
class Run:
    """A run so far."""

    settings: LabSettings
    losses: tuple[float, ...] = field(repr=False)
    """One for each step, as the training loop would print it."""
    exams: tuple[Exam, ...] = field(repr=False)
    weights: Weights = field(repr=False)
    """As they were at the last exam."""
    readings: Readings | None = field(default=None, repr=False)
    """None until the run has finished."""

    @property
    def finished(self) -> bool:
        return self.readings is not None

    @property
    def exact_match(self) -> float:
        return self.exams[-1].exact_match

    @property
    def loss(self) -> float:
        """The mean of the last ten steps, since one batch's is noisy."""
        last = self.losses[-10:]
        return sum(last) / len(last)

    @cached_property
    def model(self) -> "nn.Module":
        from enc2dec.models import build_model

        src, trg = (len(self.weights[f"{side}_embedding.weight"]) for side in ("src", "trg"))
        return self.weights.load_into(build_model(self.settings.model, src, trg))

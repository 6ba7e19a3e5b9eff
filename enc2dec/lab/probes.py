"""For each fault, one measurement that gives it away, taken of both twins alike."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from enc2dec.lab.codebook import END, UNK
from enc2dec.lab.faults import Experiment
from enc2dec.lab.records import MORE_PADDING, Readings, Run
from enc2dec.lab.settings import FaultName
from enc2dec.text import percent


@dataclass(frozen=True)
class Probe:
    """Higher is worse. It is measured on the held-out pairs."""

    title: str
    how: str
    measure: Callable[[Run, Readings, Experiment], float]
    margin: float = 0.05
    """How far the faulty run must pass its twin for the fault to count as exposed."""
    share: bool = True

    def read(self, run: Run, faulty: Experiment) -> float | None:
        return None if run.readings is None else self.measure(run, run.readings, faulty)

    def text(self, value: float) -> str:
        return percent(value) if self.share else f"{value:.2f}"


def _never_stop(run: Run, readings: Readings, faulty: Experiment) -> float:
    return float(np.mean([answer[-1] != END for answer in run.exams[-1].answers]))


def _wrong_past_the_cut(run: Run, readings: Readings, faulty: Experiment) -> float:
    past = np.s_[:, faulty.batching.trg_max :]
    wrong = ~readings.next_right[past][faulty.exam().trg_mask[past]]
    return float(wrong.mean()) if len(wrong) else 0.0


def _unknown(run: Run, readings: Readings, faulty: Experiment) -> float:
    return float(np.mean([UNK in answer for answer in run.exams[-1].answers]))


PROBES: dict[FaultName, Probe] = {
    "no-shift": Probe(
        "Predictions that echo the input",
        "Feed a properly shifted target, and count the predictions that equal the token just read.",
        lambda run, readings, faulty: readings.echo,
    ),
    "no-causal-mask": Probe(
        "Predictions moved by the future",
        "Change the second half of each target, and count the first half's predictions that move.",
        lambda run, readings, faulty: readings.leak,
        margin=0.01,
    ),
    "no-end": Probe(
        "Answers that never stop",
        "Let it write past the longest target, and count the answers with no <end>.",
        _never_stop,
    ),
    "pad-in-loss": Probe(
        "Loss on real tokens only",
        "Score held-out pairs with padding left out. Padding is easy, and flatters the curve.",
        lambda run, readings, faulty: readings.real_loss,
        margin=0.1,
        share=False,
    ),
    "no-source-mask": Probe(
        "Answers changed by more padding",
        f"Add {MORE_PADDING} <pad> cells to each source, and count the answers that change.",
        lambda run, readings, faulty: readings.swayed,
        margin=0.02,
    ),
    "truncation": Probe(
        "Wrong tokens past the cut",
        "Feed whole targets, and count the wrong predictions at places beyond the limit.",
        _wrong_past_the_cut,
    ),
    "small-vocabulary": Probe(
        "Answers that hold <unk>",
        "Count the answers in which the model writes <unk>, as it was taught to.",
        _unknown,
    ),
}

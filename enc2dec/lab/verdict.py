"""What a fault did, worked out from the two runs and from nothing else."""

from dataclasses import dataclass
from typing import Literal

from enc2dec.errors import Enc2DecError
from enc2dec.lab.faults import Experiment
from enc2dec.lab.probes import PROBES
from enc2dec.lab.records import Exam, Run
from enc2dec.lab.tasks import Task
from enc2dec.text import percent

GAP = 0.05
"""The least drop in a score that counts as harm."""
LEARNT = 0.2
"""Below this exact match, a healthy run has too little to lose."""


@dataclass(frozen=True)
class Verdict:
    kind: Literal["harmful", "hidden", "harmless", "unclear"]
    text: str


def judge(task: Task, healthy: Run, faulty: Run) -> Verdict:
    """Compare a finished run that has a fault with its finished twin."""
    fault = faulty.settings.fault
    if fault == "none" or healthy.settings != faulty.settings.with_fault("none"):
        raise Enc2DecError("these runs are not twins", "They should differ in a fault alone.")
    probe, experiment = PROBES[fault], Experiment(task, faulty.settings)
    usual, probed = probe.read(healthy, experiment), probe.read(faulty, experiment)
    if usual is None or probed is None:
        raise Enc2DecError("a run has not finished", "Let both train to their last step.")

    good, bad = healthy.exams[-1], faulty.exams[-1]
    scores = f"{percent(bad.exact_match)} exact against the twin's {percent(good.exact_match)}"
    reading = f"{probe.title}: {probe.text(probed)} against {probe.text(usual)}."
    exposed = probed - usual > probe.margin
    if healthy.losses == faulty.losses and good == bad and not exposed:
        by_design = (fault, faulty.settings.arch) == ("no-causal-mask", "gru")
        why = "A GRU cannot see ahead, mask or no mask" if by_design else "It changed nothing"
        return Verdict("harmless", f"Harmless here. {why}: the two runs agree at every step.")

    if not _fewer_right(good, bad):
        if good.exact_match >= LEARNT and exposed:
            return Verdict("hidden", f"Hidden: {scores}, but the probe exposes it. {reading}")
        if good.exact_match >= LEARNT:
            text = f"Harmless at these settings and this seed: {scores}, and a quiet probe."
            return Verdict("harmless", text)
        if good.similarity - bad.similarity > GAP:
            shares = percent(bad.similarity), percent(good.similarity)
            scores = "{} of tokens right against the twin's {}".format(*shares)
        elif exposed:
            return Verdict("hidden", f"Neither has learnt much, but the probe shows it. {reading}")
        else:
            text = f"Too early to tell: even the healthy twin is {percent(good.exact_match)} exact."
            return Verdict("unclear", f"{text} Train for longer, or on an easier task.")
    flattered = faulty.loss < healthy.loss
    loss = f", though its loss is lower ({faulty.loss:.3f} against {healthy.loss:.3f})" * flattered
    doubt = "The probe is quiet, so this may be luck: try another seed."
    return Verdict("harmful", f"Harmful: {scores}{loss}. {reading if exposed else doubt}")


def _fewer_right(good: Exam, bad: Exam) -> bool:
    """A sign test: of the pairs that only one twin gets right, luck would give each about half."""
    lost = sum(a and not b for a, b in zip(good.right, bad.right, strict=True))
    won = sum(b and not a for a, b in zip(good.right, bad.right, strict=True))
    return lost - won > max(GAP * len(good.right), 2 * (lost + won) ** 0.5)

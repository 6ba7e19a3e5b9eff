"""The lab's pictures: twins in training, the batch that one is fed, and a text being decoded."""

from collections.abc import Mapping, Sequence

import numpy as np

from enc2dec.charts.cells import label
from enc2dec.charts.view import Data, View
from enc2dec.checks import Finding
from enc2dec.lab.codebook import END, PAD, UNK, Codebook
from enc2dec.lab.decoding import Decoding
from enc2dec.lab.faults import FAULTS, Experiment, Feed
from enc2dec.lab.probes import PROBES
from enc2dec.lab.records import Exam, Run
from enc2dec.lab.settings import FaultName
from enc2dec.lab.tasks import Task
from enc2dec.text import percent, visible

SAMPLES, CANDIDATES, POINTS = 5, 6, 200
ROLES = ("pad", "start", "end", "unk")


def twins_view(experiment: Experiment, runs: Mapping[FaultName, Run | None]) -> View:
    """`runs` has the healthy twin first. One that has not begun is None."""
    task, probe = experiment.task, PROBES.get(experiment.settings.fault)
    twins = []
    for fault, run in runs.items():
        value = probe.read(run, experiment) if probe and run else None
        reading = None if value is None or not probe else [value, probe.text(value)]
        exams = [_exam(task, run, exam) for exam in run.exams] if run else []
        curve = _curve(run.losses) if run else []
        loss = run and f"{run.loss:.3f}"
        twins.append(
            _twin(fault) | {"curve": curve, "loss": loss, "exams": exams, "probe": reading}
        )
    data = {
        "steps": experiment.settings.steps,
        "twins": twins,
        "pairs": [[visible(src), visible(trg)] for src, trg in task.held_out[:SAMPLES]],
        "held_out": len(task.held_out),
        "probe": probe and {"title": probe.title, "how": probe.how, "share": probe.share},
    }
    return View("twins", data)


def feed_view(experiment: Experiment, feed: Feed, findings: Sequence[Finding]) -> View:
    """A long, a middling and a short row. A cell is `used` if it is read or scored."""
    task = experiment.task
    by_length = np.argsort(-((feed.src != PAD).sum(axis=1) + feed.trg_mask.sum(axis=1)))
    rows = by_length[sorted({0, len(by_length) // 2, len(by_length) - 1})]
    tensors = (
        ("Encoder reads", "src", task.src, feed.src, feed.src_mask),
        ("Decoder reads", "trg", task.trg, feed.trg_in, feed.trg_mask),
        ("Loss scores", "trg", task.trg, feed.trg_out, feed.trg_out != feed.ignore_index),
    )
    data = {
        "tensors": [
            {
                "title": title,
                "shape": ids.shape,
                "rows": [_tokens(book, side, row) for row in ids[rows].tolist()],
                "used": used[rows].tolist(),
            }
            for title, side, book, ids, used in tensors
        ],
        "causal": feed.causal_mask.tolist(),
        "findings": [
            {"severity": found.severity, "message": found.message, "remedy": found.remedy}
            for found in findings
        ],
    }
    return View("feed", data)


def decoder_view(task: Task, decodings: Mapping[FaultName, Decoding]) -> View:
    twins = [
        _twin(fault)
        | {
            "src": _tokens(task.src, "src", decoding.src),
            "text": visible(decoding.text),
            "answer": _tokens(task.trg, "trg", decoding.answer),
            "steps": [
                _candidates(task.trg, odds, chosen)
                for odds, chosen in zip(decoding.probabilities, decoding.answer, strict=True)
            ],
        }
        for fault, decoding in decodings.items()
    ]
    return View("decoder", {"twins": twins})


def _twin(fault: FaultName) -> Data:
    if fault == "none":
        return {"name": "Healthy", "tone": "healthy"}
    return {"name": FAULTS[fault].title, "tone": "faulty"}


def _curve(losses: Sequence[float]) -> list[tuple[int, float]]:
    """Every step's loss, or in a long run the mean of each few."""
    size = -(-len(losses) // POINTS)
    spans = ((at, losses[at : at + size]) for at in range(0, len(losses), size))
    return [(at + len(span), round(sum(span) / len(span), 5)) for at, span in spans]


def _exam(task: Task, run: Run, exam: Exam) -> Data:
    samples = [
        {
            "text": visible(task.trg.decode([token for token in answer if token != END])),
            "stopped": answer[-1] == END,
            "right": right,
        }
        for answer, right in zip(exam.answers[:SAMPLES], exam.right, strict=False)
    ]
    return {
        "step": exam.step,
        "loss": f"{run.losses[exam.step - 1]:.3f}",
        "exact": exam.exact_match,
        "text": percent(exam.exact_match),
        "similarity": exam.similarity,
        "samples": samples,
    }


def _tokens(book: Codebook, side: str, ids: Sequence[int]) -> list[Data]:
    return [{"label": label(book.token(i)), "role": ROLES[i] if i <= UNK else side} for i in ids]


def _candidates(book: Codebook, odds: np.ndarray, chosen: int) -> list[Data]:
    """The likeliest tokens. One that was drawn against the odds takes the last place."""
    ids = np.argsort(-odds, kind="stable")[:CANDIDATES].tolist()
    ids[-1] = ids[-1] if chosen in ids else chosen
    return [
        token | {"share": float(odds[i]), "text": percent(float(odds[i])), "chosen": i == chosen}
        for i, token in zip(ids, _tokens(book, "trg", ids), strict=True)
    ]

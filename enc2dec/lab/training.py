"""One run: our loader, the fault, and the same training step whose memory we predict."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, repeat

import numpy as np
import torch
from torch import Tensor, nn

from enc2dec.batching.loader import Loader
from enc2dec.errors import Enc2DecError
from enc2dec.lab.codebook import END, PAD, START
from enc2dec.lab.decoding import most_steps, so_far
from enc2dec.lab.faults import Experiment, Feed
from enc2dec.lab.forward import Weights
from enc2dec.lab.records import MORE_PADDING, Answer, Exam, Readings, Run
from enc2dec.lab.settings import LabSettings
from enc2dec.lab.tasks import Task
from enc2dec.models import Trainer, build_model
from enc2dec.ragged import Ints
from enc2dec.text import quoted

EXAMS = 10
STEPS_BETWEEN_REPORTS = 10


def train(task: Task, settings: LabSettings | None = None) -> Run:
    """The same task and settings give the same run, on one machine with one count of threads."""
    if not isinstance(task, Task):
        remedy = "Pass what make_task or corpus_task returns."
        raise Enc2DecError(f"{quoted(task)} is not a task", remedy)
    return deque(training(task, settings or LabSettings()), maxlen=1)[0]


def training(task: Task, settings: LabSettings) -> Iterator[Run]:
    """The run so far, every few steps. The last one is finished."""
    experiment, steps = Experiment(task, settings), settings.steps
    model = build_model(settings.model, len(task.src), len(task.trg), seed=settings.seed)
    trainer = Trainer(model, loss=_loss)  # type: ignore[arg-type]  # it only passes a batch on
    epochs = repeat(Loader(task.train, experiment.batching, present=experiment.feed))
    held_out, losses = experiment.exam(), []
    exams: tuple[Exam, ...] = ()
    for step, feed in zip(range(1, steps + 1), chain.from_iterable(epochs), strict=False):
        trainer.optimiser.param_groups[0]["lr"] = settings.learning_rate * _pace(step, steps)
        losses.append(float(trainer.step(feed)))
        if not np.isfinite(losses[-1]):
            raise Enc2DecError(f"the loss blew up at step {step}", "Lower the learning rate.")
        due = step == 1 or step * EXAMS // steps > (step - 1) * EXAMS // steps
        if due:
            exams += (Exam.marked(task, step, answer_all(model.eval(), experiment, held_out.src)),)
            weights = Weights.of(model.train())
        if step < steps and (due or step % STEPS_BETWEEN_REPORTS == 0):
            yield Run(settings, tuple(losses), exams, weights)
    readings = _take_readings(model.eval(), experiment, exams[-1])
    yield Run(settings, tuple(losses), exams, weights, readings)


def _pace(step: int, steps: int) -> float:
    """The share of the learning rate: up for a tenth of the run, level, then down for the rest.

    >>> [_pace(step, 99) for step in (5, 30, 80)]
    [0.5, 1.0, 0.4]
    """
    done = step / (steps + 1)
    return round(min(10 * done, 1.0, 2 * (1 - done)), 6)


def logits_of(model: nn.Module, feed: Feed) -> Tensor:
    # torch's masks say the opposite of ours: True means "ignore".
    src_padding = torch.from_numpy(~feed.src_mask)
    logits: Tensor = model(
        torch.from_numpy(feed.src),
        torch.from_numpy(feed.trg_in),
        src_key_padding_mask=src_padding,
        memory_key_padding_mask=src_padding,
        tgt_key_padding_mask=torch.from_numpy(~feed.trg_mask),
        tgt_mask=torch.from_numpy(~feed.causal_mask),
    )
    return logits


@torch.no_grad()
def answer_all(model: nn.Module, experiment: Experiment, src: Ints) -> list[Answer]:
    """Decode padded sources by argmax. A row leaves the batch once it has written <end>."""
    answers: list[Answer] = [()] * len(src)
    rows, written = np.arange(len(src)), np.full((len(src), 1), START)
    for _ in range(most_steps(experiment.task)):
        chosen = logits_of(model, so_far(experiment, src[rows], written))[:, -1].argmax(-1).numpy()
        for row, token in zip(rows.tolist(), chosen.tolist(), strict=True):
            answers[row] += (token,)
        rows, written = rows[chosen != END], np.column_stack([written, chosen])[chosen != END]
        if not len(rows):
            break
    return answers


def _loss(model: nn.Module, feed: Feed) -> Tensor:
    logits, labels = logits_of(model, feed).flatten(0, 1), torch.from_numpy(feed.trg_out).flatten()
    return nn.functional.cross_entropy(logits, labels, ignore_index=feed.ignore_index)


@torch.no_grad()
def _take_readings(model: nn.Module, experiment: Experiment, exam: Exam) -> Readings:
    """Every run takes them all, so that one healthy run is the twin of every fault."""
    whole = experiment.exam()
    feed, real = experiment.lasting(whole), whole.trg_mask
    guesses = logits_of(model, feed).argmax(-1).numpy()

    # Swap the second half of each target for another pair's tokens, and watch the first half.
    early = np.arange(real.shape[1]) < real.sum(axis=1, keepdims=True) // 2
    others = np.resize(np.roll(feed.trg_in[:, 1:][real[:, 1:]], 1 + real.size // 2), real.shape)
    swapped = replace(feed, trg_in=np.where(real & ~early, others, feed.trg_in))
    changed = logits_of(model, swapped).argmax(-1).numpy() != guesses

    padded = np.pad(whole.src, [(0, 0), (0, MORE_PADDING)], constant_values=PAD)
    again = answer_all(model, experiment, padded)
    return Readings(
        echo=float((guesses == feed.trg_in)[:, 1:][real[:, 1:]].mean()),
        leak=float(changed[early].mean()),
        real_loss=float(_loss(model, feed)),
        swayed=float(np.mean([a != b for a, b in zip(again, exam.answers, strict=True)])),
        next_right=guesses == whole.trg_out,
    )

"""A model writes its answer one token at a time, each time reading what it has written so far."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from enc2dec.config.sampling import SamplingSettings
from enc2dec.errors import Enc2DecError
from enc2dec.lab.codebook import END, PAD, START
from enc2dec.lab.faults import Experiment, Feed
from enc2dec.lab.records import Answer, Run
from enc2dec.lab.tasks import MAX_CHARACTERS, MAX_TOKENS, Task
from enc2dec.models.sampling import choose, probabilities
from enc2dec.ragged import Ints

OVERRUN = 3
"""How far past the longest training target a model may write before it is cut off."""


@dataclass(frozen=True, eq=False)
class Decoding:
    src: tuple[int, ...]
    """The ids that the model read."""
    answer: Answer
    text: str
    probabilities: np.ndarray
    """[len(answer), vocabulary]: the odds from which each token was chosen."""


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
    for _ in range(_most_steps(experiment.task)):
        chosen = choose(logits_of(model, _so_far(experiment, src[rows], written))[:, -1]).numpy()
        for row, token in zip(rows.tolist(), chosen.tolist(), strict=True):
            answers[row] += (token,)
        rows, written = rows[chosen != END], np.column_stack([written, chosen])[chosen != END]
        if not len(rows):
            break
    return answers


@torch.no_grad()
def decode(task: Task, run: Run, text: str, sampling: SamplingSettings | None = None) -> Decoding:
    """One text, with the odds at every step. Threads can share a run: this changes nothing."""
    sampling, experiment = sampling or SamplingSettings(), Experiment(task, run.settings)
    src, written = np.array([_source(task, text)]), [START]
    odds: list[np.ndarray] = []
    generator = torch.Generator().manual_seed(sampling.seed)
    temperature = sampling.temperature if sampling.method == "probability" else 1.0
    while written[-1] != END and len(odds) < _most_steps(task):
        feed = _so_far(experiment, src, np.array([written]))
        logits = logits_of(run.model, feed)[0, -1]
        odds.append(probabilities(logits, temperature).numpy())
        written.append(int(choose(logits, sampling.method, temperature, generator)))
    answer = tuple(written[1:])
    said = task.trg.decode([token for token in answer if token != END])
    return Decoding(tuple(feed.src[0].tolist()), answer, said, np.stack(odds))


def _source(task: Task, text: str) -> list[int]:
    if len(text) > MAX_CHARACTERS or len(ids := task.src.encode(text)) > MAX_TOKENS:
        raise Enc2DecError(f"the text is over {MAX_TOKENS} tokens long", "Type a shorter one.")
    if not ids:
        raise Enc2DecError("the text has no tokens", "Type something for the model to read.")
    return ids


def _so_far(experiment: Experiment, src: Ints, written: Ints) -> Feed:
    real, causal = np.ones_like(written, dtype=np.bool_), np.tri(written.shape[1], dtype=np.bool_)
    # A codebook never gives text the id of <pad>, so here the ids do tell where the padding is.
    return experiment.lasting(Feed(src, written, written, src != PAD, real, causal))


def _most_steps(task: Task) -> int:
    return int(task.train.trg_cells.max()) + OVERRUN

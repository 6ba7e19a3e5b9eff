"""A model writes its answer one token at a time, each time reading what it has written so far."""

from dataclasses import dataclass

import numpy as np

from enc2dec.config.sampling import SamplingSettings
from enc2dec.errors import Enc2DecError
from enc2dec.lab.codebook import END, PAD, START
from enc2dec.lab.faults import Experiment, Feed
from enc2dec.lab.forward import gru_scores, transformer_scores
from enc2dec.lab.records import Answer, Run
from enc2dec.lab.sampling import choose, probabilities
from enc2dec.lab.tasks import MAX_CHARACTERS, MAX_TOKENS, Task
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


def decode(task: Task, run: Run, text: str, sampling: SamplingSettings | None = None) -> Decoding:
    """One text, with the odds at every step. Threads can share a run: this changes nothing."""
    sampling, experiment = sampling or SamplingSettings(), Experiment(task, run.settings)
    src, written = np.array([_source(task, text)]), [START]
    odds: list[np.ndarray] = []
    rng = np.random.default_rng(sampling.seed)
    score = gru_scores if run.settings.arch == "gru" else transformer_scores
    temperature = sampling.temperature if sampling.method == "probability" else 1.0
    while written[-1] != END and len(odds) < most_steps(task):
        feed = so_far(experiment, src, np.array([written]))
        scores = score(run.weights, feed.src[0], feed.trg_in[0], feed.causal_mask)
        odds.append(probabilities(scores, temperature))
        written.append(choose(scores, sampling, rng))
    answer = tuple(written[1:])
    said = task.trg.decode([token for token in answer if token != END])
    return Decoding(tuple(feed.src[0].tolist()), answer, said, np.stack(odds))


def _source(task: Task, text: str) -> list[int]:
    if len(text) > MAX_CHARACTERS or len(ids := task.src.encode(text)) > MAX_TOKENS:
        raise Enc2DecError(f"the text is over {MAX_TOKENS} tokens long", "Type a shorter one.")
    if not ids:
        raise Enc2DecError("the text has no tokens", "Type something for the model to read.")
    return ids


def so_far(experiment: Experiment, src: Ints, written: Ints) -> Feed:
    real, causal = np.ones_like(written, dtype=np.bool_), np.tri(written.shape[1], dtype=np.bool_)
    # A codebook never gives text the id of <pad>, so here the ids do tell where the padding is.
    return experiment.lasting(Feed(src, written, written, src != PAD, real, causal))


def most_steps(task: Task) -> int:
    return int(task.train.trg_cells.max()) + OVERRUN

"""From a model's scores to its next token."""

import numpy as np

from enc2dec.config.sampling import SamplingSettings
from enc2dec.lab.forward import Floats, softmax


def probabilities(scores: Floats, temperature: float = 1.0) -> Floats:
    """A low temperature sharpens the odds, and a high one flattens them.

    >>> probabilities(np.log([1.0, 3.0]), temperature=0.5).round(2).tolist()
    [0.1, 0.9]
    """
    return softmax((scores - scores.max()).astype(np.float64) / temperature)


def choose(scores: Floats, sampling: SamplingSettings, rng: np.random.Generator) -> int:
    """
    >>> choose(np.array([0.0, 2.0, 1.0]), SamplingSettings(), np.random.default_rng(0))
    1
    """
    if sampling.method == "argmax":
        return int(scores.argmax())
    return int(rng.choice(len(scores), p=probabilities(scores, sampling.temperature)))

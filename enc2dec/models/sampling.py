"""From a model's scores to its next token."""

import torch
from torch import Tensor

from enc2dec.config.sampling import Method, SamplingSettings


def probabilities(logits: Tensor, temperature: float = 1.0) -> Tensor:
    """[..., vocabulary]: a low temperature sharpens the odds, and a high one flattens them.

    >>> probabilities(torch.tensor([1.0, 3.0]).log(), temperature=0.5)
    tensor([0.1000, 0.9000])
    """
    return (logits.float() / temperature).softmax(-1)


def choose(
    logits: Tensor,
    method: Method = "argmax",
    temperature: float = 1.0,
    generator: torch.Generator | None = None,
) -> Tensor:
    """One id for each row of [..., vocabulary]. Pass a generator, or torch's global one is used.

    >>> choose(torch.tensor([[0.0, 2.0, 1.0], [5.0, 0.0, 0.0]]))
    tensor([1, 0])
    """
    SamplingSettings(method=method, temperature=temperature)  # refuses either, if it is wrong
    if method == "argmax":
        return logits.argmax(-1)
    odds = probabilities(logits, temperature).reshape(-1, logits.shape[-1])
    return torch.multinomial(odds, 1, generator=generator).reshape(logits.shape[:-1])

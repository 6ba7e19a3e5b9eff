"""The one training step: what `enc2dec.memory` predicts and measures."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from enc2dec.batching.batch import Batch
from enc2dec.config.model import Optimiser, Precision
from enc2dec.vocab import IGNORE_INDEX

Loss = Callable[[nn.Module, Batch], Tensor]
HALF = {"bf16": torch.bfloat16, "fp16": torch.float16}


def batch_loss(model: nn.Module, batch: Batch) -> Tensor:
    """The mean cross-entropy of the real target tokens, in fp32 whatever the model's precision."""
    batch = batch.batch_first
    logits = model(batch.src, batch.trg_in, **batch.for_torch()).float()
    labels = batch.trg_out.masked_fill(~batch.trg_mask, IGNORE_INDEX)
    return nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten())


def autocast(device: str, precision: Precision) -> torch.autocast:
    return torch.autocast(device, HALF.get(precision), enabled=precision in HALF)


class Trainer:
    """A model with its optimiser. `loss` must not keep the logits, or they outlive their use."""

    def __init__(
        self,
        model: nn.Module,
        *,
        optimiser: Optimiser = "adam",
        precision: Precision = "fp32",
        learning_rate: float = 1e-3,
        loss_scale: float = 2.0**16,
        loss: Loss = batch_loss,
    ) -> None:
        self.model, self.precision, self.loss = model.train(), precision, loss
        self.device = next(model.parameters()).device.type
        kind = torch.optim.Adam if optimiser == "adam" else torch.optim.SGD
        self.optimiser = kind(model.parameters(), lr=learning_rate)
        # Small gradients round to zero in fp16, so the loss is scaled up and they are scaled back.
        self.scaler = torch.GradScaler(self.device, loss_scale, enabled=precision == "fp16")

    def step(self, batch: Batch) -> Tensor:
        """Learn from one batch, and return its loss. No gradient is kept for the next step."""
        with autocast(self.device, self.precision):
            loss = self.loss(self.model, batch)
        torch.autograd.backward(self.scaler.scale(loss))
        self.scaler.step(self.optimiser)
        self.scaler.update()
        self.optimiser.zero_grad()
        return loss.detach()

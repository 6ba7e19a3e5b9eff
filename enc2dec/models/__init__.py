"""The two built-in models and their training step. Importing this package loads torch.

Both are called as `model(batch.src, batch.trg_in, **batch.for_torch())`, and return logits of shape
[rows, target width, target vocabulary]. `decoder.py` is the lab's language model, which has no
encoder.
"""

from enc2dec.models.build import build_model
from enc2dec.models.training import Trainer, batch_loss

__all__ = ["Trainer", "batch_loss", "build_model"]

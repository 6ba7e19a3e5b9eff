"""A model of the user's own, which stands wherever a ModelSpec can."""

import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from enc2dec.config import ModelSettings
from enc2dec.config.model import Optimiser, Precision
from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted

if TYPE_CHECKING:
    from torch import Tensor, nn

    from enc2dec.batching.batch import Batch


@dataclass(frozen=True, eq=False)
class CustomModel:
    """An `nn.Module`, a function that makes one, or a transformers seq2seq config.

    `step(model, batch)` returns the loss of an enc2dec Batch. A transformers model needs none.
    Only copies are run, so the model's weights, gradients and mode stay as they are.
    """

    model: Any
    step: "Callable[[Any, Batch], Tensor] | None" = None
    _: KW_ONLY
    precision: Precision = "fp32"
    optimiser: Optimiser = "adam"

    def __post_init__(self) -> None:
        ModelSettings(precision=self.precision, optimiser=self.optimiser)
        if not callable(self.model) and not _is_config(self.model):
            remedy = "Give a ModelSpec, an nn.Module, a function that makes one, or a config."
            raise Enc2DecError(f"{quoted(self.model)} is not a model", remedy)

    @cached_property
    def parameter_count(self) -> int:
        return sum(weights.numel() for weights in self.outline().parameters())

    def outline(self) -> "nn.Module":
        """The model if it exists, or else one on the meta device, which holds no weights."""
        import torch

        if isinstance(self.model, torch.nn.Module):
            return self.model
        with torch.device("meta"), torch.random.fork_rng(devices=[]):
            return self.build()

    def build(self) -> "nn.Module":
        """A real model of our own, which may be trained and thrown away."""
        from torch import nn

        if isinstance(self.model, nn.Module):
            return copy.deepcopy(self.model)
        model = _from_config(self.model) if _is_config(self.model) else self.model()
        if not isinstance(model, nn.Module):
            cause = f"the function made {quoted(model)} and not a model"
            raise Enc2DecError(cause, "Return an nn.Module.")
        return model

    def loss(self, model: "nn.Module", batch: "Batch") -> "Tensor":
        import torch

        if self.step:
            loss = self.step(model, batch)
        elif _is_config(getattr(model, "config", None)):
            loss = model(**batch.for_transformers()).loss
        else:
            remedy = "Give CustomModel(model, step), where step(model, batch) returns the loss."
            raise Enc2DecError(f"there is no step function for {type(model).__name__}", remedy)
        if not isinstance(loss, torch.Tensor) or loss.numel() != 1 or not loss.requires_grad:
            remedy = "Return the loss as a tensor of one number, without calling backward or item."
            raise Enc2DecError("the step function did not return a loss to train on", remedy)
        return loss


@contextmanager
def running(verb: str, remedy: str) -> Iterator[None]:
    """Whatever the model's own code raises is the cause of an Enc2DecError."""
    try:
        yield
    except Enc2DecError:
        raise
    except Exception as error:
        what = quoted(f"{type(error).__name__}: {error}".splitlines()[0], longest=200)
        raise Enc2DecError(f"the model cannot be {verb}: {what}", remedy) from error


def _is_config(thing: object) -> bool:
    return hasattr(thing, "model_type") and hasattr(thing, "to_dict")


def _from_config(config: Any) -> object:
    from transformers import AutoModelForSeq2SeqLM

    if not getattr(config, "is_encoder_decoder", False):
        cause = f"a {config.model_type} config is not for an encoder-decoder model"
        raise Enc2DecError(cause, "Give CustomModel a function that makes the model, and a step.")
    models: Any = AutoModelForSeq2SeqLM
    return models.from_config(copy.deepcopy(config))

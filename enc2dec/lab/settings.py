"""What one run is. Every setting has a ceiling, so that no run can be large."""

from typing import Any, Literal, Self

from pydantic import Field

from enc2dec.config.base import Seed, Settings
from enc2dec.config.model import ModelSettings
from enc2dec.lab.forward import HEADS

FaultName = Literal[
    "none",
    "no-shift",
    "no-causal-mask",
    "no-end",
    "pad-in-loss",
    "no-source-mask",
    "truncation",
    "small-vocabulary",
]
GRADED = ("truncation", "small-vocabulary")
"""The faults that come in degrees, set by `keep`."""


class LabSettings(Settings):
    """A tiny model, how long it trains, and what is wrong with its batches."""

    fault: FaultName = Field(default="none", description="What is wrong with the batches.")
    keep: float = Field(
        default=0.5,
        gt=0,
        le=1,
        description="The share that survives: of the longest row under truncation, and of the "
        "distinct tokens under small-vocabulary.",
    )
    arch: Literal["transformer", "gru"] = Field(default="transformer", description="The model.")
    d_model: Literal[16, 32, 48, 64, 96] = Field(default=48, description="Its width.")
    steps: int = Field(default=400, ge=1, le=1600, description="How many batches it learns from.")
    batch_size: int = Field(default=32, ge=1, le=64, description="The rows in a batch.")
    learning_rate: float = Field(default=5e-3, gt=0, le=0.1, description="Adam's highest rate.")
    pad_to: Literal[16, 32] | None = Field(
        default=None, description="Pad every tensor to a multiple of this width."
    )
    seed: Seed = Field(default=0, description="Fixes the first weights and the batches' order.")

    @property
    def model(self) -> ModelSettings:
        # No dropout: it would draw from the global random state, and twins would differ by luck.
        sizes: dict[str, Any] = {"d_model": self.d_model, "d_ff": 2 * self.d_model, "heads": HEADS}
        return ModelSettings(arch=self.arch, encoder_layers=1, decoder_layers=1, dropout=0, **sizes)

    def with_fault(self, fault: FaultName) -> Self:
        """The same run but for its fault. It forgets an idle `keep`, so equal runs compare equal.

        >>> LabSettings(fault="truncation", keep=0.25).with_fault("none") == LabSettings()
        True
        """
        return self.replace(fault=fault, keep=self.keep if fault in GRADED else LabSettings().keep)

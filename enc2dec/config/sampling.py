"""The [sampling] settings: how a model's next token is chosen."""

from typing import ClassVar, Literal

from pydantic import Field

from enc2dec.config.base import Seed, Settings

Method = Literal["argmax", "probability"]


class SamplingSettings(Settings):
    """How the next token is chosen from a model's scores."""

    section: ClassVar[str] = "sampling"

    method: Method = Field(
        default="argmax",
        description="argmax takes the likeliest token. probability draws one by its probability.",
    )
    temperature: float = Field(
        default=1.0,
        ge=0.01,
        le=100,
        description="Divides the scores before a draw: below 1 is safer, above 1 is wilder.",
    )
    seed: Seed = Field(default=0, description="Fixes the draws.")

"""The [model] settings: what is trained on the batches."""

from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from enc2dec.config.base import Count, Settings


class ModelSettings(Settings):
    """The model whose memory is estimated. The defaults are Transformer-base."""

    section: ClassVar[str] = "model"

    arch: Literal["transformer"] = Field(default="transformer", description="The architecture.")
    d_model: Count = Field(default=512, description="The width of every token's vector.")
    heads: Count = Field(default=8, description="Attention heads in a layer.")
    encoder_layers: Count = Field(default=6, description="Layers in the encoder.")
    decoder_layers: Count = Field(default=6, description="Layers in the decoder.")
    d_ff: Count = Field(default=2048, description="The width inside a feed-forward block.")
    dropout: float = Field(default=0.1, ge=0, lt=1, description="The dropout probability.")

    @model_validator(mode="after")
    def _heads_divide_the_width(self) -> Self:
        if self.d_model % self.heads:
            cause = f"{self.heads} heads cannot share a d_model of {self.d_model} equally"
            raise self.refuse("heads", cause, "Make d_model a multiple of heads.")
        return self

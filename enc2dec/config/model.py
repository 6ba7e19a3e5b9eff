"""The [model] settings: what is trained on the batches."""

from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from enc2dec.config.base import Count, Settings

Precision = Literal["fp32", "bf16", "fp16"]
Optimiser = Literal["adam", "sgd"]


class ModelSettings(Settings):
    """The model whose memory is predicted. The defaults are Transformer-base."""

    section: ClassVar[str] = "model"

    arch: Literal["transformer", "gru"] = Field(
        default="transformer", description="nn.Transformer, or GRU layers with attention."
    )
    d_model: Count = Field(default=512, description="The width of every token's vector.")
    heads: Count = Field(default=8, description="Attention heads in a layer.")
    encoder_layers: Count = Field(default=6, description="Layers in the encoder.")
    decoder_layers: Count = Field(default=6, description="Layers in the decoder.")
    d_ff: Count = Field(default=2048, description="The width inside a Transformer's feed-forward.")
    dropout: float = Field(default=0.1, ge=0, lt=1, description="The dropout probability.")
    tied_embeddings: bool = Field(
        default=False, description="The output layer shares the target embedding's weights."
    )
    precision: Precision = Field(
        default="fp32", description="bf16 and fp16 are autocast: the weights stay in fp32."
    )
    optimiser: Optimiser = Field(default="adam", description="Adam, or SGD without momentum.")
    attention: Literal["auto", "plain", "efficient"] = Field(
        default="auto",
        description="plain keeps every head's weights. efficient keeps none, and has no dropout on "
        "them. auto is PyTorch's choice: efficient, except on a CPU with dropout.",
    )

    @model_validator(mode="after")
    def _heads_divide_the_width(self) -> Self:
        if self.d_model % self.heads:
            cause = f"{self.heads} heads cannot share a d_model of {self.d_model} equally"
            raise self.refuse("heads", cause, "Make d_model a multiple of heads.")
        return self

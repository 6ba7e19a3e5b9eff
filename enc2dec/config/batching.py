"""The [batching] settings: how ids become batches."""

from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from enc2dec.config.base import Count, DeviceName, Seed, Settings

Overflow = Literal["cut", "cut-keep-end", "drop"]
Order = Literal["file", "shuffle", "sorted", "bucket"]

DEFAULT_ROWS = 64


class BatchSettings(Settings):
    """How ids become batches. A limit is a tensor width, so it counts <start> or <end>."""

    section: ClassVar[str] = "batching"

    batch_size: Count | None = Field(
        default=None, description="The most rows in a batch. 64 if there is no max_tokens either."
    )
    max_tokens: Count | None = Field(
        default=None, description="The most rows times the wider padded side."
    )
    src_max: Count | None = Field(default=None, description="The widest source tensor.")
    trg_max: Count | None = Field(
        default=None, description="The widest target tensor, counting <start> or <end>."
    )
    overflow: Overflow = Field(default="cut", description="What happens to a pair over a limit.")
    order: Order = Field(default="shuffle", description="Which pairs share a batch.")
    seed: Seed = Field(default=0, description="Fixes every random choice.")
    device: DeviceName = Field(
        default="cpu", description="Where the loader puts tensors: cpu, cuda, mps."
    )
    document_tokens: Count | None = Field(
        default=None, description="Join neighbouring pairs into documents of up to this width."
    )

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.trg_max == 1 and self.overflow == "drop":
            cause = "trg_max 1 would drop every pair, since <end> alone fills it"
            raise self.refuse("trg_max", cause, "It should be at least 2.")
        return self

    @property
    def row_limit(self) -> int | None:
        return self.batch_size or (None if self.max_tokens else DEFAULT_ROWS)

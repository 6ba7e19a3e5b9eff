"""The [batching] settings: how ids become batches."""

from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from enc2dec.config.base import Bytes, Count, DeviceName, Seed, Settings

Overflow = Literal["cut", "cut-keep-end", "drop"]
Order = Literal["file", "shuffle", "sorted", "bucket"]
LeftPad = Literal["none", "src", "trg", "both"]

DEFAULT_ROWS = 64


class BatchSettings(Settings):
    """How ids become batches. A limit is a tensor width, so it counts <start> or <end>."""

    section: ClassVar[str] = "batching"

    batch_size: Count | None = Field(
        default=None, description="The most rows in a batch. 64 if there is no budget either."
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
        default="cpu", description="Where the loader gathers batches: cpu, cuda, mps or auto."
    )
    document_tokens: Count | None = Field(
        default=None, description="Join neighbouring pairs into documents of up to this width."
    )
    max_memory: Bytes | None = Field(
        default=None, description="The most tensor bytes a training step may take, such as 6GiB."
    )
    pad_to_multiple_of: Count | None = Field(
        default=None,
        le=4096,
        description="Round each tensor's width up to a multiple of this, but never past a limit.",
    )
    left_pad: LeftPad = Field(default="none", description="Which sides are padded on the left.")
    time_major: bool = Field(
        default=False, description="Lay tensors out as width by rows, not rows by width."
    )
    src_end: bool = Field(
        default=False,
        description="Close each source with <end>, unless its tokenizer already does.",
    )

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.trg_max == 1 and self.overflow == "drop":
            cause = "trg_max 1 would drop every pair, since <end> alone fills it"
            raise self.refuse("trg_max", cause, "It should be at least 2.")
        if self.src_max == 1 and self.src_end and self.overflow == "drop":
            cause = "src_max 1 would drop every pair, since <end> alone fills it"
            raise self.refuse("src_max", cause, "It should be at least 2.")
        return self

    @property
    def budgeted(self) -> bool:
        return bool(self.max_tokens or self.max_memory)

    @property
    def row_limit(self) -> int | None:
        return self.batch_size or (None if self.budgeted else DEFAULT_ROWS)

"""The [blocks] settings: how one text becomes a decoder-only model's windows."""

import re
from typing import ClassVar, Self

from pydantic import Field, model_validator

from enc2dec.config.base import Count, PathText, Seed, Settings

MAX_CELLS = 2**27
PATHS = ("text_file", "index_file", "replay_file")
CODE_NAME = re.compile(r"\w[\w.]*:\w[\w.]*")


class BlockSettings(Settings):
    """With no text_file and no text_source, the text is the corpus's target side."""

    section: ClassVar[str] = "blocks"

    text_file: PathText | None = Field(default=None, description="The text to cut into windows.")
    text_source: str | None = Field(
        default=None, description="Python that gives the text, named as module:attribute."
    )
    encoding: str | None = Field(
        default=None, description="The file's encoding, such as cp1252. Guessed if not given."
    )
    block_size: Count = Field(default=128, description="The tokens in a window.")
    batch_size: Count = Field(default=32, description="The windows in a batch.")
    seed: Seed = Field(default=0, description="Fixes where windows start, and their order.")
    test_share: float = Field(
        default=0.1, ge=0, lt=1, description="How much of the text, at its end, is held out."
    )
    index_file: PathText | None = Field(
        default=None, description="A file in which to record where each training window starts."
    )
    replay_file: PathText | None = Field(
        default=None, description="An index file whose windows are yielded again."
    )

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.text_file and self.text_source:
            cause = "both a text_file and a text_source are named"
            raise self.refuse("text_source", cause, "Keep only one.")
        if self.text_source is not None and not CODE_NAME.fullmatch(self.text_source):
            remedy = "Write it as module:attribute, or name a file as text_file."
            raise self.refuse("text_source", "text_source does not name Python code", remedy)
        if self.index_file and self.replay_file:
            cause = "windows cannot be both recorded and replayed"
            raise self.refuse("replay_file", cause, "Keep index_file or replay_file.")
        if (cells := self.batch_size * self.block_size) > MAX_CELLS:
            cause = f"a batch of {cells:,} tokens is over the limit of {MAX_CELLS:,}"
            raise self.refuse("batch_size", cause, "Lower batch_size or block_size.")
        return self

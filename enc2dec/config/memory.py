"""The [memory] settings: the machine that the run must fit."""

from typing import ClassVar, Literal

from pydantic import Field

from enc2dec.config.base import Bytes, Settings


class MemorySettings(Settings):
    """The device that memory is predicted for. It need not be on this machine."""

    section: ClassVar[str] = "memory"

    device: Literal["cpu", "cuda"] = Field(
        default="cpu", description="The kind of device that memory is predicted for."
    )
    capacity: Bytes | None = Field(
        default=None, description="All the memory that device has, such as 8GiB."
    )

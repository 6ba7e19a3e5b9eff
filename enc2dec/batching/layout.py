"""Where a batch's padding goes, and which way its tensors lie."""

from dataclasses import dataclass
from typing import Self

from enc2dec.config import BatchSettings


@dataclass(frozen=True)
class Layout:
    """For the rows `a` and `a b`:

    plain   a  <pad>      left   <pad>  a      time_major   a      a
            a  b                 a      b                   <pad>  b
    """

    src_left: bool = False
    trg_left: bool = False
    time_major: bool = False

    @classmethod
    def of(cls, settings: BatchSettings) -> Self:
        sides = settings.left_pad
        return cls(sides in ("src", "both"), sides in ("trg", "both"), settings.time_major)


PLAIN = Layout()

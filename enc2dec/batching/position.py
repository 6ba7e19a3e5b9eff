"""Where a loader is, in a form that a checkpoint can hold. It is the same on every rank."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

import numpy as np

from enc2dec.batching.ranks import Deal
from enc2dec.errors import Enc2DecError
from enc2dec.text import counted, quoted

VERSION = 1
_AFRESH = "or call set_epoch to start an epoch afresh."


@dataclass(frozen=True)
class Position:
    epoch: int
    step: int
    world_size: int
    signature: str

    def to_dict(self) -> dict[str, Any]:
        return {"version": VERSION, **asdict(self)}

    @classmethod
    def from_dict(cls, state: Mapping[str, Any]) -> Self:
        remedy = "Pass what loader.state_dict() returned."
        if not isinstance(state, Mapping) or "version" not in state:
            raise Enc2DecError(f"{quoted(state)} is not a loader's state", remedy)
        if state["version"] != VERSION:
            cause = f"this loader state has format version {quoted(state['version'])}"
            raise Enc2DecError(cause, f"This enc2dec reads version {VERSION}: upgrade it.")
        for field in fields(cls):
            value = state.get(field.name)
            if type(value) is not field.type or (isinstance(value, int) and value < 0):
                raise Enc2DecError(f"the state's {field.name} cannot be {quoted(value)}", remedy)
        return cls(*(state[field.name] for field in fields(cls)))

    def check(self, world_size: int, signature: str, steps: int) -> None:
        """Refuse to resume among other batches, where some pairs would be lost and some repeat."""
        if self.world_size != world_size:
            cause = f"the state is from a run on {counted(self.world_size, 'rank')}"
            raise Enc2DecError(f"{cause}, not {world_size}", f"Resume on as many, {_AFRESH}")
        if self.signature != signature:
            remedy = f"Use the same corpus, tokenizers, settings and seed, {_AFRESH}"
            raise Enc2DecError("the state is from a loader with other batches", remedy)
        if self.step > steps:
            cause = f"the state is at step {self.step:,} of an epoch of {steps:,}"
            raise Enc2DecError(cause, "Pass what loader.state_dict() returned.")


def signature(deal: Deal) -> str:
    """A hash of which examples share each batch, their widths, and which rank takes it when."""
    plan, digest = deal.whole, hashlib.sha256()
    for numbers in (plan.batches.ids, plan.rows, plan.src_width, plan.trg_width, deal.steps):
        digest.update(np.ascontiguousarray(numbers, "<i8").data)
    return digest.hexdigest()[:16]

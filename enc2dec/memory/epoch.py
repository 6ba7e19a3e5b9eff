"""The memory of every batch of an epoch."""

from functools import cached_property

import numpy as np

from enc2dec.batching.plan import EpochPlan
from enc2dec.errors import Enc2DecError
from enc2dec.memory.cost import CostModel, Model
from enc2dec.memory.figure import MemoryFigure
from enc2dec.memory.predict import cost_model
from enc2dec.memory.timeline import Ints


class NoSuchBatch(Enc2DecError, IndexError):
    """It is an IndexError too, since that is what ends a loop over an epoch's figures."""


class EpochMemory:
    """A figure for every batch of a plan: `memory[i]` itemises batch i.

    A model in place of `cost` stands for its cost on a CPU.
    """

    def __init__(self, cost: CostModel | Model, plan: EpochPlan) -> None:
        self.cost = cost if isinstance(cost, CostModel) else cost_model(cost)
        self.spec = self.cost.spec
        self.plan = plan

    @cached_property
    def peak_bytes(self) -> Ints:
        peaks = self.cost.peak(self.plan.rows, self.plan.src_width, self.plan.trg_width)
        peaks.flags.writeable = False
        return peaks

    @cached_property
    def worst(self) -> int:
        """The batch that needs the most. Of several that need the same, it is the largest."""
        plan, tied = self.plan, self.peak_bytes == self.peak_bytes.max()
        return int((tied * plan.rows * (plan.src_width + plan.trg_width)).argmax())

    def first_over(self, tensor_bytes: int) -> int | None:
        """The first batch that needs more than this, if any does."""
        over = np.flatnonzero(self.peak_bytes > tensor_bytes)
        return int(over[0]) if len(over) else None

    def __getitem__(self, batch: int) -> MemoryFigure:
        if not -len(self.plan) <= batch < len(self.plan):
            remedy = f"Batches count from 0 to {len(self.plan) - 1}."
            raise NoSuchBatch(f"there is no batch {batch}", remedy)
        return self.cost.figure(*self.plan.shape(batch))

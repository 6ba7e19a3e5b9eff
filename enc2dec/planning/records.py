"""What the planner returns."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Unpack

from enc2dec.batching.encoding import warn_if_monolingual
from enc2dec.batching.limits import Losses
from enc2dec.batching.options import LoaderOptions
from enc2dec.config import BatchSettings, Config, Order
from enc2dec.errors import Enc2DecError, Note
from enc2dec.memory import EpochMemory, MemoryFigure
from enc2dec.pipeline import Pipeline
from enc2dec.planning.alternatives import Alternative
from enc2dec.planning.curve import CurvePoint
from enc2dec.planning.reasons import give_reasons
from enc2dec.planning.search import Search
from enc2dec.planning.summary import summarise

if TYPE_CHECKING:
    from enc2dec.batching.loader import Loader

By = Literal["tokens", "memory"]


@dataclass(frozen=True, eq=False)
class Choice:
    """One way to fill batches, and the first epoch under it."""

    by: By
    settings: BatchSettings
    memory: EpochMemory = field(repr=False)
    ceiling_bytes: int
    """The tensor bytes that no batch exceeds, in any epoch, under any seed or order."""
    safe_tokens: int
    """The largest token budget that is safe under these limits."""
    paddings: dict[Order, float]
    """The share of padding under each order that was tried."""

    @property
    def batches(self) -> int:
        return len(self.memory.plan)

    @property
    def rows(self) -> float:
        """The mean of a batch."""
        return float(self.memory.plan.rows.mean())

    @property
    def widest(self) -> int:
        return int(max(self.memory.plan.src_width.max(), self.memory.plan.trg_width.max()))

    @property
    def padding_share(self) -> float:
        return self.paddings[self.settings.order]

    @property
    def losses(self) -> Losses:
        return self.memory.plan.losses

    @property
    def worst_shape(self) -> tuple[int, int, int]:
        """The rows, source width and target width of the first epoch's worst batch."""
        return self.memory.plan.shape(self.memory.worst)

    @property
    def worst(self) -> MemoryFigure:
        return self.memory[self.memory.worst]


@dataclass(frozen=True, eq=False)
class TrainingPlan:
    """Batch settings that fit. `loader()` yields the batches, and `config` describes them."""

    by: By
    """Which of the choices is the plan."""
    choices: dict[By, Choice] = field(repr=False)
    capacity: int
    tensor_bytes: int
    """What the capacity leaves after headroom."""
    target_cost: float
    """The bytes of one more target token over those of one more source token."""
    curve: tuple[CurvePoint, ...] = field(repr=False)
    alternatives: tuple[Alternative, ...] = field(repr=False)
    """What would make room, when memory costs much of the data."""
    asked: Pipeline = field(repr=False)
    """What was planned for, with the settings that it came with."""
    search: Search = field(repr=False)
    own_model: bool = False
    """Whether the model is one that the [model] settings do not describe."""

    @property
    def chosen(self) -> Choice:
        return self.choices[self.by]

    @cached_property
    def pipe(self) -> Pipeline:
        if self.own_model and self.by == "memory":
            cause = "settings cannot name your own model, so they cannot hold its memory budget"
            raise Enc2DecError(cause, 'Use plan.loader(), or plan with by="tokens".')
        return self.asked.replace(batching=self.chosen.settings)

    @property
    def config(self) -> Config:
        return self.pipe.config

    def loader(self, **options: Unpack[LoaderOptions]) -> "Loader":
        """The planned batches. The options are workers and pinned memory, as in `make_loader`."""
        from enc2dec.batching.loader import Loader

        pipe = self.asked
        warn_if_monolingual(pipe.origin)
        return Loader(
            pipe.sequences,
            self.chosen.settings,
            max_rows=self.search.cost.max_rows,
            tokenizers=(pipe.src_tok, pipe.trg_tok),
            **options,
        )

    @property
    def summary(self) -> str:
        return summarise(self)

    @cached_property
    def reasons(self) -> tuple[Note, ...]:
        return tuple(give_reasons(self))

    def __str__(self) -> str:
        return "\n".join([self.summary, *(f"- {reason}" for reason in self.reasons)])

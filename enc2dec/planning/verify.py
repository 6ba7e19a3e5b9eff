"""Running a plan's worst batch for real."""

from dataclasses import dataclass

from enc2dec.errors import Enc2DecError
from enc2dec.memory import MemoryFigure, check_measurement, measure_memory
from enc2dec.planning.records import TrainingPlan
from enc2dec.text import quoted


@dataclass(frozen=True)
class Verification:
    shape: tuple[int, int, int]
    predicted: MemoryFigure
    measured: MemoryFigure
    fits: bool
    """Whether the measured tensors, with their headroom, are within the device's memory."""

    @property
    def error(self) -> float:
        """Above 0 if the prediction was too high."""
        return self.predicted.peak_bytes / self.measured.peak_bytes - 1


def verify_plan(plan: TrainingPlan) -> Verification:
    """One real step on the kind of device planned for. It refuses if that is absent or too full."""
    if not isinstance(plan, TrainingPlan):
        raise Enc2DecError(f"{quoted(plan)} is not a plan", "Make one with plan_training.")
    choice, cost = plan.chosen, plan.search.cost
    step = (cost.spec, *choice.worst_shape, cost.device)
    if refusal := check_measurement(*step).refusal:
        raise Enc2DecError(
            refusal, "Free some memory, plan for less, or verify on another machine."
        )
    measured = measure_memory(*step, check=False)
    fits = measured.peak_bytes <= cost.tensor_budget(plan.capacity)
    return Verification(choice.worst_shape, choice.worst, measured, fits)

"""A plan in one sentence, and the names that its reasons share."""

from typing import TYPE_CHECKING

from enc2dec.config import BatchSettings
from enc2dec.planning.curve import CurvePoint
from enc2dec.text import byte_size, percent

if TYPE_CHECKING:
    from enc2dec.planning.records import Choice, TrainingPlan


def name_limits(settings: BatchSettings | CurvePoint) -> str:
    """
    >>> name_limits(BatchSettings(trg_max=40)), name_limits(BatchSettings())
    ('trg_max 40', 'no limits')
    """
    limits = {"src_max": settings.src_max, "trg_max": settings.trg_max}
    return " and ".join(f"{k} {v:,}" for k, v in limits.items() if v) or "no limits"


def name_budget(choice: "Choice") -> str:
    settings = choice.settings
    if choice.by == "tokens":
        return f"{settings.max_tokens:,} tokens"
    return f"{byte_size(settings.max_memory or 0)} of tensors"


def summarise(plan: "TrainingPlan") -> str:
    choice = plan.chosen
    share = choice.losses.token_share
    lost = f"{percent(share)} of tokens are" if share else "No token is"
    return (
        f"In {byte_size(plan.capacity)} ({choice.worst.label}): batches of up to "
        f"{name_budget(choice)} in {choice.settings.order} order, with "
        f"{name_limits(choice.settings)}. {lost} "
        f"lost, and {percent(choice.padding_share)} of cells are padding."
    )

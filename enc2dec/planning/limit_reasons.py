"""Why a plan's limits are what they are, and what tighter ones would gain."""

from typing import TYPE_CHECKING

from enc2dec.errors import name_lines
from enc2dec.planning.alternatives import list_alternatives
from enc2dec.planning.curve import capacity_for
from enc2dec.planning.summary import name_limits
from enc2dec.text import byte_size, counted, percent

if TYPE_CHECKING:
    from enc2dec.planning.records import TrainingPlan

OUTLIERS = 0.001


def limits(plan: "TrainingPlan") -> str:
    search, settings, losses = plan.search, plan.chosen.settings, plan.chosen.losses
    given, shapes, unit = plan.asked.config.batching, search.shapes, losses.unit
    fate = "drop" if settings.overflow == "drop" else "cut"
    if not len(lines := losses.dropped if fate == "drop" else losses.cut):
        return (
            f"Nothing has to be cut: the longest source is {shapes.src.max():,} wide, the longest "
            f"target {shapes.trg.max():,}, and every {unit} fits whole."
        )
    effect = (
        f"They {fate} {counted(len(lines), unit)} ({name_lines(lines)}), which loses "
        f"{percent(losses.token_share)} of the tokens."
    )
    if len(losses.no_end):
        effect += f" Cutting leaves {counted(len(losses.no_end), 'target')} without <end>."
    if name_limits(settings) == name_limits(given):
        return f"Your limits ({name_limits(given)}) fit, and are kept. {effect}"
    if name_limits(settings) == name_limits(search.given):
        return f"No row can be wider than your max_tokens, so the limits match it. {effect}"
    why = f"The longest {unit}s do not fit even one to a batch"
    if search.need[-1, -1] <= plan.tensor_bytes:
        why = f"A token budget as wide as the longest {unit} would not be safe"
    elif not plan.alternatives:
        why += f" (that takes {byte_size(capacity_for(search.cost, int(search.need[-1, -1])))})"
        if fate == "cut":
            effect += ' If those are not real sentences, overflow "drop" leaves them out instead.'
    tighter = " tighter than yours" if given.src_max or given.trg_max else ""
    remedy = f" {list_alternatives(plan.alternatives)}" if plan.alternatives else ""
    return (
        f"{why}, so there are limits{tighter}: of those that fit, {name_limits(settings)} "
        f"will lose least. {effect}{remedy}"
    )


def outliers(plan: "TrainingPlan") -> str:
    """Keeping a few very long pairs can cost every batch of a token budget its size."""
    choice, search = plan.chosen, plan.search
    if choice.by != "tokens" or choice.settings.max_tokens != choice.safe_tokens:
        return ""
    src, trg = search.shapes.as_tensors(choice.settings).quantile(1 - OUTLIERS)
    tighter = choice.settings.replace(src_max=src, trg_max=max(2, trg))
    if not len(search.shapes.limited(tighter).count):
        return ""
    larger = search.worst_cases(tighter).largest_budget(search.cost, plan.tensor_bytes)
    if larger < 1.25 * choice.safe_tokens:
        return ""
    lost = percent(search.shapes.lost_share(tighter))
    return (
        f"A few long {choice.losses.unit}s hold the budget down: with {name_limits(tighter)}, "
        f"which lose {lost} of the tokens, it could be {larger:,}."
    )

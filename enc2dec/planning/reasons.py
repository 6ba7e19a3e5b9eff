"""Why the plan is what it is, in sentences computed from it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from enc2dec.config import BatchSettings
from enc2dec.errors import Note, name_lines
from enc2dec.planning.alternatives import list_alternatives
from enc2dec.planning.curve import CurvePoint, capacity_for
from enc2dec.text import byte_size, counted, percent

if TYPE_CHECKING:
    from enc2dec.planning.records import Choice, TrainingPlan

FEW_BATCHES = 50
FEW_ROWS = 8
OUTLIERS = 0.001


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


def give_reasons(plan: "TrainingPlan") -> Iterator[Note]:
    for reason in (_room, _limits, _budget, _outliers, _batch_size, _order, _memory_budget):
        if text := reason(plan):
            yield Note(text, reason.__name__.strip("_").replace("_", "-"))
    if caveat := plan.search.cost.caveat:
        yield Note(caveat, "unverified")


def _room(plan: "TrainingPlan") -> str:
    cost = plan.search.cost
    left, model = cost.tensor_budget(plan.capacity), cost.figure(1, 1, 1)
    holder = "the CUDA context" if cost.device == "cuda" else "the process"
    yours = f", which your max_memory lowers to {byte_size(plan.tensor_bytes)}"
    return (
        f"Of {byte_size(plan.capacity)}, {byte_size(plan.capacity - left)} is headroom for "
        f"{holder} and its allocator. That leaves {byte_size(left)} for tensors"
        f"{yours * (plan.tensor_bytes < left)}. A step of this model, with "
        f"{counted(cost.spec.parameter_count, 'parameter')}, takes {byte_size(model.peak_bytes)} "
        f"on next to no data ({model.label})."
    )


def _limits(plan: "TrainingPlan") -> str:
    search, settings, losses = plan.search, plan.chosen.settings, plan.chosen.losses
    given, shapes, unit = plan.asked.config.batching, search.shapes, losses.unit
    lines = np.union1d(losses.cut, losses.dropped).tolist()
    if not lines:
        return (
            f"Nothing has to be cut: the longest source is {shapes.src.max():,} wide, the longest "
            f"target {shapes.trg.max():,}, and every {unit} fits whole."
        )
    fate = "drop" if settings.overflow == "drop" else "cut"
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


def _budget(plan: "TrainingPlan") -> str:
    choice, given = plan.chosen, plan.asked.config.batching
    budget, safe = choice.settings.max_tokens, choice.safe_tokens
    if choice.by == "memory":
        text = f"Each batch takes rows while its predicted step is within {name_budget(choice)}."
        text += f" It also stops at {budget:,} tokens." if budget else ""
    elif budget == given.max_tokens:
        text = f"Your max_tokens of {budget:,} fits, and is kept."
    elif budget != safe:
        text = f"Memory is not what limits a batch here: the budget is only {budget:,} tokens."
    elif given.batch_size and safe >= given.batch_size * choice.widest:
        text = f"The budget of {safe:,} tokens never closes a batch early."
    else:
        lowered = f", so your max_tokens of {given.max_tokens or 0:,} is lowered"
        text = f"{safe:,} tokens is the largest budget whose worst possible batch fits"
        text += f"{lowered * bool(given.max_tokens)}."
    if given.batch_size:
        text += f" Your batch_size of {given.batch_size:,} is kept, as the most rows."
    return (
        f"{text} No batch of any epoch or seed can take more than "
        f"{byte_size(choice.ceiling_bytes)} of tensors ({choice.worst.label})."
    )


def _outliers(plan: "TrainingPlan") -> str:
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


def _batch_size(plan: "TrainingPlan") -> str:
    choice, given = plan.chosen, plan.asked.config.batching
    unit, budget = choice.losses.unit, choice.settings.max_tokens
    text = f"An epoch is {counted(choice.batches, 'batch', 'batches')}"
    text += f" of about {counted(round(choice.rows), unit)}."
    if choice.batches == 1:
        return "The whole corpus fits in a single batch, so an epoch is only one step."
    if given.max_tokens or given.batch_size:
        return text
    if budget and budget != choice.safe_tokens:
        whole = choice.safe_tokens >= int(choice.memory.plan.rows.sum()) * choice.widest
        allowed = (
            "the whole corpus in a single batch" if whole else f"{choice.safe_tokens:,} tokens"
        )
        return (
            f"{text} Memory would allow {allowed}, but that leaves too few steps to learn from. "
            "Set max_tokens to choose a size yourself."
        )
    if choice.rows < FEW_ROWS:
        return f"{text} Batches so small give noisy gradients: add up several before each update."
    if choice.batches < FEW_BATCHES:
        return f"{text} That is few steps. The budget is the most that fits; any less is safe too."
    return text


def _order(plan: "TrainingPlan") -> str:
    choice = plan.chosen
    order, padding = choice.settings.order, percent(choice.padding_share)
    if len(choice.paddings) == 1:
        return f"You asked for {order} order, in which {padding} of cells are padding."
    if order == "shuffle":
        return f"Bucketing would pad no less than shuffling ({padding}), so the order is shuffle."
    return (
        f"Bucketing brings padding from {percent(choice.paddings['shuffle'])} when shuffled to "
        f"{padding}, and unlike sorting it gives other batches each epoch."
    )


def _memory_budget(plan: "TrainingPlan") -> str:
    tokens, memory = plan.choices["tokens"], plan.choices["memory"]
    gains = []
    if memory.batches < tokens.batches:
        gains.append(
            f"takes {memory.batches:,} batches in place of {tokens.batches:,}, with "
            f"{percent(memory.rows / tokens.rows - 1)} more in each"
        )
    if memory.losses.token_share < tokens.losses.token_share:
        less, more = (percent(choice.losses.token_share) for choice in (memory, tokens))
        gains.append(f"loses {less} of the tokens in place of {more}")
    capped = memory.settings.max_tokens == tokens.settings.max_tokens
    nothing = "gains nothing here" + ", as memory is not what closes a batch" * capped
    return (
        f"A target token costs {plan.target_cost:.2f} times what a source token does, but a token "
        "budget counts only the wider side and must allow for the worst mix. Batching to the "
        f"memory itself {' and '.join(gains) or nothing}."
    )

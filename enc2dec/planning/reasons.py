"""Why the plan is what it is, in sentences computed from it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from enc2dec.errors import Note
from enc2dec.memory import ModelSpec
from enc2dec.planning.limit_reasons import limits, outliers
from enc2dec.planning.summary import name_budget
from enc2dec.text import byte_size, counted, percent

if TYPE_CHECKING:
    from enc2dec.planning.records import TrainingPlan

FEW_BATCHES = 50
FEW_ROWS = 8


def give_reasons(plan: "TrainingPlan") -> Iterator[Note]:
    for reason in (_model, _room, limits, _budget, outliers, _batch_size, _order, _memory_budget):
        if text := reason(plan):
            yield Note(text, reason.__name__.strip("_").replace("_", "-"))
    if caveat := plan.search.cost.caveat:
        yield Note(caveat, "unverified")


def _model(plan: "TrainingPlan") -> str:
    """Much of this may be a default, which the reader never saw."""
    cost, spec = plan.search.cost, plan.search.cost.spec
    name = "your own model"
    if isinstance(spec, ModelSpec):
        name = (
            f"a {'GRU' if spec.arch == 'gru' else 'Transformer'} of {spec.encoder_layers} + "
            f"{spec.decoder_layers} layers, d_model {spec.d_model:,} and vocabularies of "
            f"{spec.src_vocab_size:,} and {spec.trg_vocab_size:,}"
        )
    return (
        f"The plan is for {name}: {counted(spec.parameter_count, 'parameter')}, trained in "
        f"{spec.precision} with {'Adam' if spec.optimiser == 'adam' else 'SGD'} on {cost.device}."
    )


def _room(plan: "TrainingPlan") -> str:
    cost = plan.search.cost
    left, model = cost.tensor_budget(plan.capacity), cost.figure(1, 1, 1)
    holder = "the CUDA context" if cost.device == "cuda" else "the process"
    yours = f", which your max_memory lowers to {byte_size(plan.tensor_bytes)}"
    return (
        f"Of {byte_size(plan.capacity)}, {byte_size(plan.capacity - left)} is headroom for "
        f"{holder} and its allocator. That leaves {byte_size(left)} for tensors"
        f"{yours * (plan.tensor_bytes < left)}. A step of this model takes "
        f"{byte_size(model.peak_bytes)} on next to no data ({model.label})."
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

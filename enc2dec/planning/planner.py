"""The plan, in three steps: limits that lose least, the largest safe budget, the order.

Limits come first because only they lose data. With a budget, long pairs just get fewer rows, so
nothing need be cut unless a pair is too large even alone.
"""

from typing import Any, get_args

from enc2dec.batching.plan import plan_epoch
from enc2dec.batching.tokenised import Tokenised
from enc2dec.config import BatchSettings, Config, ModelSettings, Order
from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.memory import CostModel, EpochMemory, cost_model
from enc2dec.memory.cost import Model
from enc2dec.memory.spec import PRESET_SIZES
from enc2dec.pipeline import Pipeline
from enc2dec.planning.alternatives import COVERED, does_not_fit, find_alternatives
from enc2dec.planning.curve import trace_curve
from enc2dec.planning.reasons import FEW_ROWS
from enc2dec.planning.records import By, Choice, TrainingPlan
from enc2dec.planning.search import Search
from enc2dec.planning.shapes import Shapes
from enc2dec.text import quoted

ENOUGH_BATCHES = 10
"""A budget is lowered until an epoch has about this many steps, but not below SMALL_BUDGET."""
SMALL_BUDGET = 512
MANY_ROWS = 2**20


def plan_training(
    source: Corpus | Tokenised | Config | Pipeline,
    memory: int | str | None = None,
    *,
    model: str | ModelSettings | Model | CostModel | None = None,
    device: str | None = None,
    by: By | None = None,
    order: Order | None = None,
) -> TrainingPlan:
    """The settings that fit a device with this much memory, in every epoch and under every seed.

    Limits and budgets that `source` already has are ceilings. `by` and `order` are chosen, unless
    they are given. `model` is a preset's name, a model's settings, or a model of your own: a
    CustomModel, a transformers config or a cost model.

    >>> plan = plan_training(Config(tokenizer={"kind": "char"}), "4GiB", model="small")
    >>> plan.chosen.losses.token_share, plan.chosen.ceiling_bytes <= plan.tensor_bytes
    (0.0, True)
    """
    pipe = _pipeline(source, memory, model, device)
    given, capacity = pipe.config.batching, capacity_in(pipe.config)
    if by not in (None, *get_args(By)):
        raise Enc2DecError(f"by cannot be {quoted(by)}", 'It should be "tokens" or "memory".')
    own_model = not isinstance(model, str | ModelSettings | None)
    cost = pipe.cost
    if own_model:
        cost = model if isinstance(model, CostModel) else cost_model(model, cost.device)
    room = min(cost.tensor_budget(capacity), given.max_memory or capacity)

    shapes = Shapes.of(pipe.sequences)
    ceilings = _ceilings(given, shapes)
    if not len(shapes.limited(ceilings).count):
        plan_epoch(pipe.sequences, given.replace(max_memory=None))  # raises, and names a line
    search = Search.of(shapes, ceilings, cost)
    curve = trace_curve(search, capacity)
    resizable = not (pipe.tokenised or pipe.side("src").brought or pipe.side("trg").brought)
    by_memory, by_tokens = search.limits(room), search.token_limits(room)
    if by_memory is None or by_tokens is None:
        raise does_not_fit(search, capacity, room, curve, resizable)

    choices: dict[By, Choice] = {
        "tokens": _choose("tokens", by_tokens, pipe, search, room, order),
        "memory": _choose("memory", by_memory, pipe, search, room, order),
    }
    tight = cost.peak(1, *shapes.as_tensors(ceilings).quantile(COVERED)) > room
    return TrainingPlan(
        # Settings cannot name your own model, but a token budget holds without it.
        by or ("tokens" if own_model else _better(choices["tokens"], choices["memory"])),
        choices,
        capacity,
        room,
        _target_cost(cost, *shapes.as_tensors(by_memory).quantile(0.5)),
        curve,
        find_alternatives(search, room, resizable) if tight else (),
        pipe,
        search,
        own_model,
    )


def capacity_in(config: Config) -> int:
    if config.memory.capacity is None:
        raise Enc2DecError("there is no memory to plan for", "Give one, such as --memory 8GiB.")
    return config.memory.capacity


def _pipeline(
    source: object, memory: int | str | None, model: object, device: str | None
) -> Pipeline:
    if isinstance(source, Corpus | Tokenised):
        source = Pipeline(corpus=source)
    elif isinstance(source, Config):
        source = Pipeline(source)
    if not isinstance(source, Pipeline):
        remedy = "Pass a Corpus, a pack, a Config or a Pipeline."
        raise Enc2DecError(f"{quoted(source)} cannot be planned for", remedy)
    if device is not None:
        device = str(device).partition(":")[0]  # only its kind matters
    if isinstance(model, CostModel):
        if device not in (None, model.device):
            cause = f"the cost model is for {model.device}, and not for {device}"
            raise Enc2DecError(cause, "Leave out device, or make the cost model for it.")
        device = model.device
    asked = {"capacity": memory, "device": device}
    changes: dict[str, Any] = {"memory": {k: v for k, v in asked.items() if v is not None}}
    if isinstance(model, ModelSettings):
        changes["model"] = model.model_dump(include=set(ModelSettings.model_fields))
    elif isinstance(model, str) and model in PRESET_SIZES:
        changes["model"] = PRESET_SIZES[model]
    elif isinstance(model, str):
        remedy = f"Pass a ModelSpec, a CustomModel, or one of {', '.join(PRESET_SIZES)}."
        raise Enc2DecError(f"there is no model {quoted(model)}", remedy)
    return (
        source if source.config.replace(**changes) == source.config else source.replace(**changes)
    )


def _ceilings(given: BatchSettings, shapes: Shapes) -> BatchSettings:
    """No row can be wider than a token budget, so that is a limit too, where a row would be."""
    if not (most := given.max_tokens):
        return given
    tensors = shapes.as_tensors(given)
    longest = {"src_max": tensors.src.max(initial=0), "trg_max": tensors.trg.max(initial=0)}
    return given.replace(**{key: most for key, width in longest.items() if width > most})


def _choose(
    by: By, limits: BatchSettings, pipe: Pipeline, search: Search, room: int, order: Order | None
) -> Choice:
    cost, given, worst = search.cost, pipe.config.batching, search.worst_cases(limits)
    safe = worst.largest_budget(cost, room)
    wanted = given.max_tokens
    if not wanted and not given.batch_size:
        whole = int(worst.tensors.width @ worst.tensors.count)
        some_rows = FEW_ROWS * max(worst.tensors.quantile(0.5))
        modest = max(whole // ENOUGH_BATCHES, SMALL_BUDGET, some_rows, worst.widest)
        wanted = modest if modest < safe else None
    if by == "tokens":
        # `safe` stops at the whole corpus, so a larger budget may fit too.
        fits = wanted and worst.ceiling(cost, wanted) <= room
        settings = limits.replace(max_tokens=wanted if fits else safe, max_memory=None)
    else:
        settings = limits.replace(max_tokens=wanted, max_memory=room)
    ceiling = min(room, worst.ceiling(cost, settings.max_tokens or 2**62))

    # Sorting is never chosen: every epoch would be the same, and run from short to long.
    orders: tuple[Order, ...] = (order,) if order else ("shuffle", "bucket")
    plans = {
        name: plan_epoch(pipe.sequences, settings.replace(order=name), max_rows=cost.max_rows)
        for name in orders
    }
    paddings = {name: plan.padding_share for name, plan in plans.items()}
    best = min(paddings, key=paddings.__getitem__)
    memory = EpochMemory(cost, plans[best])
    return Choice(by, settings.replace(order=best), memory, ceiling, safe, paddings)


def _better(tokens: Choice, memory: Choice) -> By:
    """Every toolkit has a token budget, so the other must save data or a third of the steps."""
    saves_data = memory.losses.token_share < tokens.losses.token_share
    return "memory" if saves_data or memory.batches < tokens.batches * 2 / 3 else "tokens"


def _target_cost(cost: CostModel, src: int, trg: int) -> float:
    """With so many rows that the batch, not the optimiser's update, sets the peak."""
    now, longer_src, longer_trg = cost.peak(MANY_ROWS, [src, src + 1, src], [trg, trg, trg + 1])
    return float((longer_trg - now) / (longer_src - now))

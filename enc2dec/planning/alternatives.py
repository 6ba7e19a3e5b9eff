"""When the model leaves no room for the data: what would."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from enc2dec.errors import Enc2DecError
from enc2dec.memory import ModelSpec, cost_model
from enc2dec.memory.spec import PRESET_SIZES
from enc2dec.planning.curve import CurvePoint, capacity_for
from enc2dec.planning.search import Search
from enc2dec.text import byte_size, counted

Changes = dict[str, dict[str, Any]]

COVERED = 0.99
"""An alternative must hold a row as long as this share of sources and of targets."""
SMALLEST_VOCABULARY = 500
_LIGHTER: dict[str, dict[str, Any]] = {
    "efficient attention": {"attention": "efficient"},
    "bf16": {"precision": "bf16"},
    "tied embeddings": {"tied_embeddings": True},
    "SGD in place of Adam": {"optimiser": "sgd"},
}


@dataclass(frozen=True)
class Alternative:
    name: str
    changes: Changes
    """As `Pipeline.replace` takes them. A vocabulary that was not trained here has none."""


class DoesNotFit(Enc2DecError):
    """Not even one row fits. It keeps what would, and the curve of larger devices."""

    alternatives: tuple[Alternative, ...] = ()
    curve: tuple[CurvePoint, ...] = ()


def does_not_fit(
    search: Search, capacity: int, room: int, curve: tuple[CurvePoint, ...], resizable: bool
) -> DoesNotFit:
    cost = search.cost
    figure = cost.figure(1, 1, 1)
    least = max(figure.peak_bytes, int(search.need.min()))
    alone = "the model alone" if figure.peak_bytes > room else "even the shortest pair"
    limit = f"{byte_size(capacity)} leaves {byte_size(room) if room else 'nothing'} after headroom"
    if room < cost.tensor_budget(capacity):
        limit = f"max_memory is {byte_size(room)}"
    cause = (
        f"{alone} does not fit: with {counted(cost.spec.parameter_count, 'parameter')}, a step "
        f"needs {byte_size(least)} of tensors ({figure.label}), and {limit}"
    )
    found = find_alternatives(search, room, resizable)
    unit = " A size with no unit is in bytes: write 8GiB, not 8." if capacity < 2**20 else ""
    error = DoesNotFit(cause, list_alternatives(found) + unit)
    error.alternatives, error.curve = found, curve
    return error


def list_alternatives(found: tuple[Alternative, ...]) -> str:
    names = "; ".join(alternative.name for alternative in found)
    return f"{'Any one of these' if len(found) > 1 else 'This'} would make room: {names}."


def find_alternatives(search: Search, room: int, resizable: bool) -> tuple[Alternative, ...]:
    """Each change that is enough by itself. More memory always is, and comes last."""
    cost, (src, trg) = search.cost, search.shapes.as_tensors(search.given).quantile(COVERED)
    enough = capacity_for(cost, int(cost.peak(1, src, trg)))
    more: Changes = {"memory": {"capacity": enough}, "batching": {"max_memory": None}}
    name = f"{byte_size(enough)} of memory" + " with no max_memory" * bool(search.given.max_memory)
    spec = cost.spec
    if not isinstance(spec, ModelSpec):  # we cannot tell how to shrink someone's own
        return (Alternative(name, more),)
    return (*_lighter(spec, cost.device, src, trg, room, resizable), Alternative(name, more))


def _lighter(
    spec: ModelSpec, device: str, src: int, trg: int, room: int, resizable: bool
) -> list[Alternative]:
    def fits(**changes: Any) -> bool:
        return bool(cost_model(spec.replace(**changes), device).peak(1, src, trg) <= room)

    found = [Alternative(name, {"model": c}) for name, c in _LIGHTER.items() if fits(**c)]
    for name, size in _smaller_presets(spec):
        if fits(**size):
            found.insert(0, Alternative(f"the {name} model", {"model": size}))
            break

    def capped(size: int) -> dict[str, int]:
        sides = ("src_vocab_size", "trg_vocab_size")
        return {side: min(size, getattr(spec, side)) for side in sides}

    largest = max(spec.src_vocab_size, spec.trg_vocab_size)
    sizes = range(SMALLEST_VOCABULARY, largest, SMALLEST_VOCABULARY)
    if fitting := bisect_left(sizes, True, key=lambda size: not fits(**capped(size))):
        most = sizes[fitting - 1]
        changes = {"tokenizer": {"vocab_size": most}} if resizable else {}
        found.append(Alternative(f"a vocabulary of {most:,}", changes))
    return found


def _smaller_presets(spec: ModelSpec) -> Iterator[tuple[str, dict[str, Any]]]:
    """Those of the same architecture, from the largest down."""
    for name, size in reversed(PRESET_SIZES.items()):
        preset = spec.replace(**size)
        if preset.arch == spec.arch and preset.parameter_count < spec.parameter_count:
            yield name, size

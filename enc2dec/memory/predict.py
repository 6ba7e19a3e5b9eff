"""From a model to its cost: on paper for the built-in ones, and by tracing for any other."""

from functools import lru_cache, partial

from enc2dec.config import ModelSettings
from enc2dec.errors import Enc2DecError
from enc2dec.memory.cost import CostModel, Model, check_shape
from enc2dec.memory.custom import CustomModel
from enc2dec.memory.figure import HEADROOM, MemoryFigure
from enc2dec.memory.paper.step import paper_step
from enc2dec.memory.spec import ModelSpec
from enc2dec.memory.timeline import Timeline
from enc2dec.text import quoted

MAX_LAYERS = 200


def device_kind(device: object) -> str:
    kind = str(device).partition(":")[0]
    if kind not in HEADROOM:
        cause = f"there is no memory figure for the device {quoted(str(device))}"
        raise Enc2DecError(cause, 'Use device "cpu" or "cuda".')
    return kind


def as_model(spec: Model) -> ModelSpec | CustomModel:
    if isinstance(spec, ModelSpec | CustomModel):
        return spec
    if isinstance(spec, ModelSettings):
        remedy = "Give ModelSpec(**dict(settings), src_vocab_size=..., trg_vocab_size=...)."
        raise Enc2DecError("a model's settings do not say how large its vocabularies are", remedy)
    return CustomModel(spec)


def cost_model(spec: Model, device: str = "cpu") -> CostModel:
    """A built-in model takes milliseconds. Your own is traced, so keep the result."""
    model, kind = as_model(spec), device_kind(device)
    if isinstance(model, ModelSpec):
        return _on_paper(model, kind)
    from enc2dec.memory.tracing.fit import at_every_shape

    timeline = at_every_shape(model, kind)
    return CostModel(model, kind, partial(_traced, timeline))


@lru_cache(maxsize=128)
def _on_paper(spec: ModelSpec, device: str) -> CostModel:
    """Equal models share one, since results are cached under it and it equals only itself."""
    if max(spec.encoder_layers, spec.decoder_layers) > MAX_LAYERS:
        cause = f"memory is predicted for at most {MAX_LAYERS} layers a side"
        raise Enc2DecError(cause, "Lower encoder_layers and decoder_layers.")
    return CostModel(spec, device, partial(paper_step, spec, device))


def _traced(timeline: Timeline, ones: frozenset[str]) -> Timeline:
    """A traced model has one timeline for all shapes."""
    return timeline


def predict_memory(
    spec: Model, rows: int, src_len: int, trg_len: int, device: str = "cpu"
) -> MemoryFigure:
    """Predict one training step on a batch of this shape. The device need not be on this machine.

    >>> figure = predict_memory(ModelSpec(), rows=8, src_len=10, trg_len=10)
    >>> figure.peak_moment, round(figure.peak_bytes / 2**30, 2)
    ('update', 1.57)
    """
    model, kind = as_model(spec), device_kind(device)
    if isinstance(model, ModelSpec):
        return cost_model(model, kind).figure(rows, src_len, trg_len)
    from enc2dec.memory.tracing.fit import at_one_shape

    check_shape(rows, src_len, trg_len)
    timeline = at_one_shape(model, (int(rows), int(src_len), int(trg_len)), kind)
    return CostModel(model, kind, partial(_traced, timeline)).figure(rows, src_len, trg_len)

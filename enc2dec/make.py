"""The short way from a corpus and two tokenizers to a DataLoader."""

from typing import TYPE_CHECKING, Unpack

from enc2dec.batching.encoding import encode_corpus, tokenizers_of, warn_if_monolingual
from enc2dec.batching.options import LoaderOptions, check_options
from enc2dec.batching.tokenised import Tokenised
from enc2dec.config import BatchSettings, ModelSettings, Order, Overflow
from enc2dec.config.batching import LeftPad
from enc2dec.corpus import Corpus
from enc2dec.devices import find_device
from enc2dec.errors import Enc2DecError
from enc2dec.memory import PRESETS, CostModel, ModelSpec, cost_model
from enc2dec.memory.cost import Model
from enc2dec.text import quoted
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.custom import CustomTokenizer

if TYPE_CHECKING:
    import torch

    from enc2dec.batching.loader import Loader


def make_loader(
    corpus: Corpus | Tokenised,
    src_tok: Tokenizer | CustomTokenizer | None = None,
    trg_tok: Tokenizer | CustomTokenizer | None = None,
    batch_size: int | None = None,
    max_tokens: int | None = None,
    src_max: int | None = None,
    trg_max: int | None = None,
    overflow: Overflow = "cut",
    order: Order = "shuffle",
    seed: int = 0,
    device: "str | torch.device" = "cpu",
    *,
    max_memory: int | str | None = None,
    model: Model | CostModel | str | None = None,
    pad_to_multiple_of: int | None = None,
    left_pad: LeftPad = "none",
    time_major: bool = False,
    src_end: bool = False,
    **options: Unpack[LoaderOptions],
) -> "Loader":
    """A DataLoader of `Batch`es. The settings are those of a Config's [batching] section.

    `corpus` may be a pack, from `open_pack`, which has its own tokenizers.
    `max_memory` needs a `model`: a preset's name or any model that `predict_memory` takes, which
    is then predicted for the loader's device, or else a `cost_model` for any device.
    `options` are workers, pinned memory and `distributed`.
    """
    settings = BatchSettings(
        batch_size=batch_size,
        max_tokens=max_tokens,
        src_max=src_max,
        trg_max=trg_max,
        overflow=overflow,
        order=order,
        seed=seed,
        device=str(device),
        max_memory=max_memory,  # type: ignore[arg-type]  # "8GiB" is read as bytes
        pad_to_multiple_of=pad_to_multiple_of,
        left_pad=left_pad,
        time_major=time_major,
        src_end=src_end,
    )
    check_options(options)
    kind = find_device(settings.device).type  # a missing device is refused before any encoding
    tokenizers, max_rows = tokenizers_of(corpus, src_tok, trg_tok), None
    if settings.max_memory:
        sizes = len(tokenizers[0]), len(tokenizers[1])
        max_rows = _cost_of(model, *sizes, kind).max_rows
    elif model is not None:
        raise Enc2DecError("a model is only used to fill max_memory", "Give both, or neither.")
    from enc2dec.batching.loader import Loader

    sequences = encode_corpus(corpus, *tokenizers, settings.src_end)
    warn_if_monolingual(corpus)
    return Loader(sequences, settings, max_rows=max_rows, tokenizers=tokenizers, **options)


def _cost_of(
    model: Model | CostModel | str | None, src_size: int, trg_size: int, device: str
) -> CostModel:
    if isinstance(model, CostModel):
        return model
    if model is None or (isinstance(model, str) and model not in PRESETS):
        cause = (
            "max_memory needs a model" if model is None else f"there is no model {quoted(model)}"
        )
        raise Enc2DecError(
            cause, f"Pass a ModelSpec or a CustomModel as model, or one of {', '.join(PRESETS)}."
        )
    model = PRESETS[model] if isinstance(model, str) else model
    if type(model) is ModelSettings:  # which leaves the vocabularies to the tokenizers
        model = ModelSpec(**dict(model), src_vocab_size=src_size, trg_vocab_size=trg_size)
    return cost_model(model, device)

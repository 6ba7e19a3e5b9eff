"""See exactly what an encoder-decoder model is fed, and what that costs.

    text -> tokens -> ids -> <start>/<end> shift -> padded batches -> memory

The names below are the public interface. Each is imported when it is first used, so that a command
or a page waits only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

__all__ = [
    "Config",
    "Corpus",
    "CustomModel",
    "CustomTokenizer",
    "Enc2DecError",
    "Enc2DecWarning",
    "EpochMemory",
    "ModelSpec",
    "Pack",
    "Pipeline",
    "Tokenizer",
    "Unclear",
    "audit_corpus",
    "check_batch",
    "check_loader",
    "check_measurement",
    "clean_corpus",
    "compare_tokenizers",
    "cost_model",
    "export_plan",
    "export_tokenizer",
    "fetch_corpus",
    "get_loader",
    "load_tokenizer",
    "make_block_loader",
    "make_loader",
    "measure_memory",
    "open_pack",
    "pack_corpus",
    "plan_training",
    "predict_memory",
    "read_corpus",
    "record_run",
    "sample_corpus",
    "sweep_sizes",
    "train_tokenizer",
    "verify_plan",
]

_HOMES = {
    "analysis.comparison": ("compare_tokenizers",),
    "analysis.lazy_run": ("record_run",),
    "analysis.sizes": ("sweep_sizes",),
    "audit": ("audit_corpus", "clean_corpus"),
    "batching.blocks": ("make_block_loader",),
    "batching.graykode": ("get_loader",),
    "checks": ("check_batch", "check_loader"),
    "config": ("Config",),
    "corpus": ("Corpus", "Unclear", "fetch_corpus", "read_corpus", "sample_corpus"),
    "errors": ("Enc2DecError", "Enc2DecWarning"),
    "export": ("export_plan", "export_tokenizer"),
    "make": ("make_loader",),
    "memory": (
        "CustomModel",
        "EpochMemory",
        "ModelSpec",
        "check_measurement",
        "cost_model",
        "measure_memory",
        "predict_memory",
    ),
    "packs": ("Pack", "open_pack"),
    "pipeline": ("Pipeline",),
    "planning": ("plan_training",),
    "planning.verify": ("verify_plan",),
    "scale.packing": ("pack_corpus",),
    "tokenization": ("Tokenizer", "load_tokenizer", "train_tokenizer"),
    "tokenization.custom": ("CustomTokenizer",),
}

if TYPE_CHECKING:
    from enc2dec.analysis.comparison import compare_tokenizers
    from enc2dec.analysis.lazy_run import record_run
    from enc2dec.analysis.sizes import sweep_sizes
    from enc2dec.audit import audit_corpus, clean_corpus
    from enc2dec.batching.blocks import make_block_loader
    from enc2dec.batching.graykode import get_loader
    from enc2dec.checks import check_batch, check_loader
    from enc2dec.config import Config
    from enc2dec.corpus import Corpus, Unclear, fetch_corpus, read_corpus, sample_corpus
    from enc2dec.errors import Enc2DecError, Enc2DecWarning
    from enc2dec.export import export_plan, export_tokenizer
    from enc2dec.make import make_loader
    from enc2dec.memory import (
        CustomModel,
        EpochMemory,
        ModelSpec,
        check_measurement,
        cost_model,
        measure_memory,
        predict_memory,
    )
    from enc2dec.packs import Pack, open_pack
    from enc2dec.pipeline import Pipeline
    from enc2dec.planning import plan_training
    from enc2dec.planning.verify import verify_plan
    from enc2dec.scale.packing import pack_corpus
    from enc2dec.tokenization import Tokenizer, load_tokenizer, train_tokenizer
    from enc2dec.tokenization.custom import CustomTokenizer
else:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"enc2dec.{module}"), name)
        raise AttributeError(f"module 'enc2dec' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *__all__]

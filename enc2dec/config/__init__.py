"""The one set of settings behind the app, the command line and the library."""

from enc2dec.config.batching import BatchSettings, Order, Overflow
from enc2dec.config.blocks import BlockSettings
from enc2dec.config.corpus import CorpusSettings
from enc2dec.config.document import Config
from enc2dec.config.kinds import Kind
from enc2dec.config.memory import MemorySettings
from enc2dec.config.model import ModelSettings
from enc2dec.config.sampling import SamplingSettings
from enc2dec.config.tokenizer import TokenizerSettings

__all__ = [
    "BatchSettings",
    "BlockSettings",
    "Config",
    "CorpusSettings",
    "Kind",
    "MemorySettings",
    "ModelSettings",
    "Order",
    "Overflow",
    "SamplingSettings",
    "TokenizerSettings",
]

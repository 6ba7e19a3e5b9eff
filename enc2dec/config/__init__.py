"""The one set of settings behind the app, the command line and the library."""

from enc2dec.config.document import Config
from enc2dec.config.sections import (
    BatchSettings,
    CorpusSettings,
    Kind,
    ModelSettings,
    Order,
    Overflow,
    TokenizerSettings,
)

__all__ = [
    "BatchSettings",
    "Config",
    "CorpusSettings",
    "Kind",
    "ModelSettings",
    "Order",
    "Overflow",
    "TokenizerSettings",
]

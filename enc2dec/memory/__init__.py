"""What a training step on a batch costs in memory."""

from enc2dec.memory.cost import CostModel, cost_model, predict_memory
from enc2dec.memory.epoch import EpochMemory
from enc2dec.memory.figure import MemoryFigure
from enc2dec.memory.spec import PRESETS, ModelSpec

__all__ = [
    "PRESETS",
    "CostModel",
    "EpochMemory",
    "MemoryFigure",
    "ModelSpec",
    "cost_model",
    "predict_memory",
]

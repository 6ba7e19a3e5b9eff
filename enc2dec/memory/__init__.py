"""What a training step on a batch costs in memory."""

from enc2dec.memory.estimate import EpochMemory, MemoryFigure, predict_memory
from enc2dec.memory.spec import PRESETS, ModelSpec

__all__ = ["PRESETS", "EpochMemory", "MemoryFigure", "ModelSpec", "predict_memory"]

"""What a training step on a batch costs in memory."""

from enc2dec.memory.cost import CostModel, cost_model, predict_memory
from enc2dec.memory.custom import CustomModel
from enc2dec.memory.epoch import EpochMemory
from enc2dec.memory.figure import MemoryFigure
from enc2dec.memory.measure import MeasurementCheck, check_measurement, measure_memory
from enc2dec.memory.spec import PRESETS, ModelSpec

__all__ = [
    "PRESETS",
    "CostModel",
    "CustomModel",
    "EpochMemory",
    "MeasurementCheck",
    "MemoryFigure",
    "ModelSpec",
    "check_measurement",
    "cost_model",
    "measure_memory",
    "predict_memory",
]

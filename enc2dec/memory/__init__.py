"""What a training step on a batch costs in memory. Start with `predict.py`.

paper/        a built-in model's step (spec.py), worked out without torch
tracing/      any other model's step (custom.py), run on fake tensors
timeline.py   what both give: the live bytes at each moment, for any shape. update.py completes it
cost.py       a timeline -> the figure.py of one batch, or those of an epoch.py
measure.py    the same figure from a real step (probe.py), if available.py says that it fits
"""

from enc2dec.memory.cost import CostModel
from enc2dec.memory.custom import CustomModel
from enc2dec.memory.epoch import EpochMemory
from enc2dec.memory.figure import MemoryFigure
from enc2dec.memory.measure import MeasurementCheck, check_measurement, measure_memory
from enc2dec.memory.predict import cost_model, predict_memory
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

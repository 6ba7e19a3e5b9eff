"""From a corpus, a model and a device's memory to batch settings that are sure to fit."""

from enc2dec.planning.alternatives import Alternative, DoesNotFit
from enc2dec.planning.curve import CurvePoint
from enc2dec.planning.planner import plan_training
from enc2dec.planning.records import By, Choice, TrainingPlan

__all__ = [
    "Alternative",
    "By",
    "Choice",
    "CurvePoint",
    "DoesNotFit",
    "TrainingPlan",
    "plan_training",
]

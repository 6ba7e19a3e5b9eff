"""A run as a job. Its process imports this, so it imports no Streamlit."""

from collections.abc import Iterator

from enc2dec.lab.records import Run
from enc2dec.lab.settings import LabSettings
from enc2dec.lab.tasks import Task
from enc2dec.progress import Progress


def train_on_one_core(task: Task, settings: LabSettings, progress: Progress) -> Iterator[Run]:
    progress("Loading PyTorch", 0)
    import torch

    from enc2dec.lab.training import training

    torch.set_num_threads(1)
    yield from training(task, settings)

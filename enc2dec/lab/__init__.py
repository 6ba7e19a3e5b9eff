"""Tiny training runs, small enough to watch. Importing this package does not load torch.

tasks.py      pairs to learn, from generators.py or a corpus, numbered by a codebook.py
faults.py     what each fault does to a batch, and checking.py what the batch check says of it
training.py   a task and its settings.py -> a run (records.py), whose answers decoding.py spells out
verdict.py    a faulty run against its healthy twin, with one of probes.py

language_model.py is the decoder-only counterpart, which learns from blocks, and writing.py gives
its text. Both kinds choose tokens by sampling.py, from the scores of forward.py.

The names below are public. Each is imported when it is first used, since some need torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "LabSettings": "settings",
    "check_first_batch": "checking",
    "corpus_task": "tasks",
    "decode": "decoding",
    "judge": "verdict",
    "make_task": "tasks",
    "train": "training",
    "train_language_model": "language_model",
}
__all__ = [
    "LabSettings",
    "check_first_batch",
    "corpus_task",
    "decode",
    "judge",
    "make_task",
    "train",
    "train_language_model",
]

if TYPE_CHECKING:
    from enc2dec.lab.checking import check_first_batch
    from enc2dec.lab.decoding import decode
    from enc2dec.lab.language_model import train_language_model
    from enc2dec.lab.settings import LabSettings
    from enc2dec.lab.tasks import corpus_task, make_task
    from enc2dec.lab.training import train
    from enc2dec.lab.verdict import judge
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'enc2dec.lab' has no attribute {name!r}")
        return getattr(import_module(f"enc2dec.lab.{_HOMES[name]}"), name)

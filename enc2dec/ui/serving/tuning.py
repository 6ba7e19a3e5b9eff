"""Readying the server's process for a class: its heap, its collector and its imports."""

import gc
import pkgutil
from functools import cache
from importlib import import_module

from enc2dec import ui
from enc2dec.ui.serving import sending, shortcuts
from enc2dec.ui.work import heap

YOUNG_OBJECTS = 5_000
"""More than a run holds at once, so that the collector finds them dead instead of ageing them."""


@cache
def tune() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    heap.share_one_heap()
    shortcuts.install()
    sending.install()


def preload() -> None:
    """Load now what a class would ask for all at once, and spare the collector from walking it.

    What is frozen is never freed, so this must come before the first visitor.
    """
    from enc2dec.lab.tasks import GENERATORS, make_task
    from enc2dec.tokenization.word import ask_nltk

    ask_nltk("")
    for module in pkgutil.walk_packages(ui.__path__, f"{ui.__name__}."):
        import_module(module.name)
    for name in GENERATORS:
        make_task(name)
    gc.collect()
    gc.freeze()

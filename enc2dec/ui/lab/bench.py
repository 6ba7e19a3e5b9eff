"""One visitor's experiment, and its two runs as far as they have come."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from enc2dec.charts.lab import feed_view
from enc2dec.charts.view import View
from enc2dec.errors import Enc2DecError
from enc2dec.lab.checking import check_feed
from enc2dec.lab.faults import Experiment
from enc2dec.lab.records import Run
from enc2dec.lab.settings import FaultName, LabSettings
from enc2dec.lab.tasks import Task, encoded_task, make_task
from enc2dec.ui.draw import Packed
from enc2dec.ui.lab.work import train_on_one_core
from enc2dec.ui.state import visitor
from enc2dec.ui.work import background

OWN = "corpus"


@dataclass
class Choices:
    task: str = "numbers"
    settings: LabSettings = field(default_factory=lambda: LabSettings(fault="no-shift"))
    typed: dict[Hashable, str] = field(default_factory=dict)
    """The text to decode, for each task."""

    def change(self, name: str, value: Any) -> None:
        self.settings = self.settings.replace(**{name: value})

    def open_task(self) -> Task:
        if self.task != OWN:
            return make_task(self.task)
        pipe = visitor().pipe
        corpus, sides = pipe.corpus, (pipe.side("src"), pipe.side("trg"))
        key = ("lab", corpus.digest, *(side.tok.fingerprint for side in sides))
        return background.remember(key, partial(encoded_task, corpus, *sides))


def choices() -> Choices:
    chosen: Choices = st.session_state.setdefault("lab", Choices())
    return chosen


class Bench:
    """Nothing trains until Train is pressed. From then until Stop, every change trains anew."""

    def __init__(self, task: Task, settings: LabSettings) -> None:
        self.experiment = Experiment(task, settings.with_fault(settings.fault))
        faults: tuple[FaultName, ...] = ("none", settings.fault)
        self.twins = {fault: settings.with_fault(fault) for fault in faults}
        self.watcher = background.watcher()
        self.error: Enc2DecError | None = None
        if self.watcher.jobs and set(self.watcher.jobs) != set(map(self._key, self.twins)):
            self.start()

    def start(self) -> None:
        run = partial(train_on_one_core, self.experiment.task)
        try:
            self.watcher.start({self._key(f): partial(run, self.twins[f]) for f in self.twins})
        except Enc2DecError as error:
            self.error = error

    def runs(self) -> dict[FaultName, Run | None]:
        runs: dict[FaultName, Run | None] = dict.fromkeys(self.twins)
        for fault in runs:
            try:
                runs[fault] = self.watcher.latest(self._key(fault))
            except Enc2DecError as error:
                self.error = error
        return runs

    def feed_view(self) -> Packed:
        """The first batch, with what the batch check finds in it."""

        def make() -> View:
            feed = self.experiment.first_batch()
            return feed_view(self.experiment, feed, check_feed(feed))

        key = ("feed", self.experiment.task.key, self.experiment.settings)
        return background.remember_view(key, make)

    def _key(self, fault: FaultName) -> Hashable:
        return self.experiment.task.key, self.twins[fault]

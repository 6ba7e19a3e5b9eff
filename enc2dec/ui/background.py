"""Work that only one page needs. It runs a job at a time, and the page fills in as each one ends.

Results are kept under keys that describe their content, so visitors share them.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

import streamlit as st

from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress, silent
from enc2dec.stages import Stages
from enc2dec.ui import draw
from enc2dec.ui.jobs import Job
from enc2dec.ui.shared_jobs import Watcher
from enc2dec.ui.visitor import INLINE_CHARACTERS

T = TypeVar("T")

_results = Stages(recent=48)


@dataclass(frozen=True)
class Task(Generic[T]):
    key: Hashable
    run: Callable[[Progress], T]
    """It must be picklable."""


@dataclass(frozen=True, eq=False)
class _Outcome:
    """A result, or an error in its place."""

    value: Any


@dataclass
class _Desk:
    """What one visitor has asked for."""

    wanted: tuple[Hashable, ...] = ()
    held: list[_Outcome] = field(default_factory=list)
    """Keeps the page's results alive, however many other visitors push through the cache."""
    job: Job | None = None
    job_key: Hashable = None
    failed: dict[Hashable, _Outcome] = field(default_factory=dict)
    paused: bool = False
    watcher: Watcher = field(default_factory=Watcher)

    def halt(self, pause: bool = False) -> None:
        if self.job:
            self.job.stop()
        self.job, self.job_key, self.paused = None, None, pause

    def advance(self, task: Task[Any]) -> _Outcome | None:
        """Start the task's job, or collect it if it has ended."""
        if self.job is None or self.job_key != task.key:
            self.halt()
            self.job, self.job_key = Job(task.run), task.key
        if not self.job.finished.is_set():
            return None
        outcome = _attempt(self.job.result)
        self.halt()
        if isinstance(outcome.value, Enc2DecError):
            # A job can also die for lack of memory, so its error is not for other visitors.
            self.failed[task.key] = outcome
            return outcome
        return _results.get(task.key, lambda: outcome)


def gather(
    tasks: Mapping[str, Task[T]], corpus: Corpus | None, retry: bool = False
) -> dict[str, T | Enc2DecError]:
    """The named tasks that are done so far. While any is not, this draws progress and Stop.

    Work on a small `corpus` is done on the spot. With None for it, work is always a job.
    `retry` starts again whatever failed or was stopped.
    """
    desk, wanted = _desk(), tuple(task.key for task in tasks.values())
    if wanted != desk.wanted or retry:
        desk.wanted, desk.paused = wanted, False
        desk.failed = {key: desk.failed[key] for key in wanted if key in desk.failed and not retry}
    inline = corpus is not None and corpus.characters < INLINE_CHARACTERS

    done: dict[str, _Outcome] = {}
    running = ""
    # A job that is already under way goes first, or a newly added task would kill it.
    for name, task in sorted(tasks.items(), key=lambda item: item[1].key != desk.job_key):
        outcome = _results.find(task.key) or desk.failed.get(task.key)
        if outcome is None and inline:
            with st.spinner(f"Working on {len(done) + 1} of {len(tasks)}"):
                outcome = _results.get(task.key, partial(_attempt, task.run, silent))
        elif outcome is None and not (running or desk.paused):
            outcome = desk.advance(task)
            running = "" if outcome else name
        if outcome is not None:
            done[name] = outcome
    desk.held = list(done.values())
    if not running:
        desk.halt(desk.paused)

    if running:
        _progress(running + f" ({len(done) + 1} of {len(tasks)})" * (len(tasks) > 1))
    elif len(done) < len(tasks):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Resume", on_click=desk.halt, icon=":material/play_circle:")
            draw.say("Stopped. What was finished is kept.")
    return {name: done[name].value for name in tasks if name in done}


def remember(key: Hashable, make: Callable[[], T]) -> T:
    """Work that is quick enough to do on the spot, but not worth doing twice."""
    value: T = _results.get(key, lambda: _Outcome(make())).value
    return value


def find(key: Hashable) -> Any:
    """What a task with this key gave, if that is still known."""
    outcome = _results.find(key)
    return outcome and outcome.value


def watcher() -> Watcher:
    """This visitor's hold on jobs that others may be watching too."""
    return _desk().watcher


def stop() -> None:
    """End this visitor's jobs, because what they were for is no longer on screen."""
    _desk().halt()
    watcher().stop()


def _desk() -> _Desk:
    desk: _Desk = st.session_state.setdefault("background", _Desk())
    return desk


def _attempt(run: Callable[..., Any], *arguments: Any) -> _Outcome:
    try:
        return _Outcome(run(*arguments))
    except Enc2DecError as error:
        return _Outcome(error)


@st.fragment(run_every=0.3)
def _progress(name: str) -> None:
    desk = _desk()
    if desk.job is None or desk.job.finished.is_set():
        st.rerun()
    task, done = desk.job.status
    with st.container(horizontal=True, vertical_alignment="center"):
        halt = partial(desk.halt, pause=True)
        st.button("Stop", key="stop_background", on_click=halt, icon=":material/stop_circle:")
        with st.container(gap="xxsmall"):
            draw.say(f"{name}. {task}…", "progress")
            st.progress(min(max(done, 0.0), 1.0))

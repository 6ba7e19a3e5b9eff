"""Work that only one page needs. It runs a job at a time, and the page fills in as each one ends.

Results are kept under keys that describe their content, so visitors share them.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

import streamlit as st

from enc2dec.charts.view import View
from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress, silent
from enc2dec.ui import draw
from enc2dec.ui.serving.hosting import is_local, poll_seconds
from enc2dec.ui.serving.sessions import admit
from enc2dec.ui.wishes import INLINE_CHARACTERS
from enc2dec.ui.work.cache import results
from enc2dec.ui.work.jobs import Job
from enc2dec.ui.work.shared_jobs import Watcher, Working, chores, torch_chores

T = TypeVar("T")


@dataclass(frozen=True)
class Task(Generic[T]):
    key: Hashable
    run: Callable[[Progress], T]
    """It must be picklable."""
    torch: bool = False
    """Whether it loads PyTorch. If so, it goes to the lab's workers, which have it already."""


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
    failed: dict[Hashable, _Outcome] = field(default_factory=dict)
    """An error may name a file, or come of a full server, so it is not for other visitors."""
    steps: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)
    paused: bool = False
    chore: Watcher = field(default_factory=lambda: Watcher(chores))
    watcher: Watcher = field(default_factory=Watcher)

    @property
    def job(self) -> Job | None:
        return self.chore.job

    def halt(self, pause: bool = False) -> None:
        self.chore.stop()
        self.paused = pause

    def advance(self, task: Task[Any], inline: bool) -> _Outcome | None:
        """Do the task, or start its job, or collect that if it has ended."""
        try:
            if inline:
                return results.get(task.key, lambda: _Outcome(task.run(silent)))
            self.chore.turn_to(torch_chores if task.torch else chores)
            value = self.chore.result(task.key, task.run)
            if isinstance(value, Corpus):  # a visitor's own file, which nobody else will ask for
                return _Outcome(admit(value))
            return results.get(task.key, lambda: _Outcome(value))
        except Working:
            return None
        except Enc2DecError as error:
            return self.failed.setdefault(task.key, _Outcome(error.with_traceback(None)))


def gather(
    tasks: Mapping[str, Task[T]], corpus: Corpus | None, retry: bool = False
) -> dict[str, T | Enc2DecError]:
    """The named tasks that are done so far. While any is not, this draws progress and Stop.

    Work on a small `corpus` is done on the spot. With None, or for a guest, it is always a job.
    `retry` starts again whatever failed or was stopped.
    """
    desk, wanted = _desk(), tuple(task.key for task in tasks.values())
    if wanted != desk.wanted or retry:
        desk.wanted, desk.paused = wanted, False
        desk.failed = {key: desk.failed[key] for key in wanted if key in desk.failed and not retry}
    inline = corpus is not None and corpus.characters < INLINE_CHARACTERS and is_local()

    done: dict[str, _Outcome] = {}
    running = ""
    # A job that is already under way goes first, or a newly added task would kill it.
    for name, task in sorted(tasks.items(), key=lambda item: item[1].key not in desk.chore.jobs):
        outcome = results.find(task.key) or desk.failed.get(task.key)
        if outcome is None and inline:
            with st.spinner(f"Working on {len(done) + 1} of {len(tasks)}"):
                outcome = desk.advance(task, inline)
        elif outcome is None and not (running or desk.paused):
            outcome = desk.advance(task, inline)
            running = "" if outcome else name
        if outcome is not None:
            done[name] = outcome
    desk.held = list(done.values())
    if not running:
        desk.halt(desk.paused)

    if running:
        title = running + f" ({len(done) + 1} of {len(tasks)})" * (len(tasks) > 1)
        st.fragment(_progress, run_every=poll_seconds())(title)
    elif len(done) < len(tasks):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Resume", on_click=desk.halt, icon=":material/play_circle:")
            draw.say("Stopped. What was finished is kept.")
    return {name: done[name].value for name in tasks if name in done}


def remember(key: Hashable, make: Callable[[], T]) -> T:
    """Work that is quick enough to do on the spot, but not worth doing twice."""
    value: T = results.get(key, lambda: _Outcome(make())).value
    return value


def remember_view(key: Hashable, make: Callable[[], View]) -> draw.Packed:
    return remember(key, lambda: draw.Packed.of(make()))


def find(key: Hashable) -> Any:
    """What a task with this key gave, if that is still known."""
    outcome = results.find(key)
    return outcome and outcome.value


def watcher() -> Watcher:
    """This visitor's hold on jobs that others may be watching too."""
    return _desk().watcher


def stop() -> None:
    """End this visitor's jobs, because what they were for is no longer on screen."""
    _desk().halt()
    watcher().stop()


def steps() -> dict[str, tuple[Hashable, Any]]:
    """Where a page may keep a finished step, with its key, until the visitor leaves the page."""
    return _desk().steps


def leave_page() -> None:
    """A class visits every page, and what each kept would add up."""
    stop()
    desk = _desk()
    desk.held, desk.steps = [], {}
    desk.watcher.forget_unfinished()


def _desk() -> _Desk:
    desk: _Desk = st.session_state.setdefault("background", _Desk())
    return desk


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

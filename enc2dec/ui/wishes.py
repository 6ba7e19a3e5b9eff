"""A change that a visitor has asked for, and the work that it takes."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from enc2dec.config import Config
from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.pipeline import Pipeline
from enc2dec.progress import Progress
from enc2dec.tokenization import Tokenizer
from enc2dec.ui import opening
from enc2dec.ui.readers import FROM_THE_BROWSER
from enc2dec.ui.serving import caps
from enc2dec.ui.serving.hosting import is_local
from enc2dec.ui.serving.sessions import admit
from enc2dec.ui.work import cache
from enc2dec.ui.work.shared_jobs import Watcher

if TYPE_CHECKING:
    from enc2dec.ui.large.samples import Opened

T = TypeVar("T")
Reader = Callable[[Progress], "Corpus | Opened"]

INLINE_CHARACTERS = 100_000
"""Training on less is over before a process could start. But guests would all wait for it."""


@dataclass(frozen=True)
class Delivery:
    """A tokenizer on its way in."""

    sources: tuple[str, ...]
    """What `load_tokenizer` would take: the names of its files, or of its model."""
    read: Callable[[Progress], Tokenizer]
    sides: tuple[str, ...]


@dataclass(frozen=True)
class Wish:
    config: Config
    corpus: Corpus | Reader
    chosen: Mapping[str, str] = field(default_factory=dict)
    delivery: Delivery | None = None


def check(config: Config) -> None:
    if not is_local():
        caps.check_settings(config, opening.start().pipe.config)


def receive(watcher: Watcher, read: Callable[[Progress], T]) -> T:
    """What a reader gives. Its job is keyed by the reader itself, so no other visitor can join."""
    if not is_local() and getattr(read, "func", None) not in FROM_THE_BROWSER:
        cause = "this shared server opens no path and downloads nothing"
        raise Enc2DecError(cause, f"Upload the file, or {caps.AT_HOME}.")
    return admit(watcher.result(read, read))


def grant(
    watcher: Watcher, config: Config, corpus: Corpus, src: Tokenizer | None, trg: Tokenizer | None
) -> Pipeline:
    """The pipeline that was wished for, with an epoch planned. It may raise Working."""
    pipe = Pipeline(config, corpus=corpus, src_tok=src, trg_tok=trg, _stages=_InJobs(watcher))
    plan = pipe.plan()
    if not is_local():
        caps.check_plan(plan, opening.start().pipe.plan())
    return pipe


class _InJobs(cache.Shared):
    """Runs slow stages as jobs, which every visitor who needs them shares."""

    def __init__(self, watcher: Watcher) -> None:
        super().__init__()
        self._watcher = watcher

    def get_slow(self, key: Hashable, task: Callable[[Progress], T], characters: int) -> T:
        if characters < INLINE_CHARACTERS and is_local():
            return super().get_slow(key, task, characters)
        found: T = cache.trainings.find(key) or self._watcher.result(key, task)
        return cache.trainings.get(key, lambda: admit(found))

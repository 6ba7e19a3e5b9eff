"""One visitor's corpus and settings. A change is only a wish until the whole pipeline accepts it.

So bad input, or pressing Stop, leaves the visitor with exactly what they had.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from threading import Lock
from typing import Any, TypeVar

from enc2dec.config import Config, CorpusSettings
from enc2dec.config.tokenizer import SUBWORD_KINDS
from enc2dec.corpus import Corpus, sample_corpus
from enc2dec.errors import Enc2DecError
from enc2dec.pipeline import Pipeline
from enc2dec.progress import Progress
from enc2dec.stages import Stages
from enc2dec.tokenization import Tokenizer
from enc2dec.ui.jobs import Job

T = TypeVar("T")
Reader = Callable[[Progress], Corpus]

SAMPLE_VOCAB_SIZE = 800
"""The sample is so small that the usual 2,000 tokens would leave few words to split."""
OPENING = Config(tokenizer={"vocab_size": SAMPLE_VOCAB_SIZE}, batching={"batch_size": 32})
INLINE_CHARACTERS = 100_000
"""Training on less is over before a process could start."""
MAX_BROUGHT = 8

_shared = Stages(recent=48)
_sample = sample_corpus()
# The first paint waits for this one, so it trains no further than its own size.
_opening = Pipeline(OPENING, corpus=_sample, _stages=_shared, _train_ahead=False)
_warming = Lock()
OPENING_PAIR = (_sample.src[0], _sample.trg[0])


def warm_up() -> None:
    """Train on the sample, once. The server does it while the first browser is loading."""
    with _warming:
        _opening.plan()


class Working(Exception):
    """The answer is being worked out in a job. Ask again later."""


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


class _VisitorStages(Stages):
    """Shares results with every visitor, but runs slow stages as this visitor's job."""

    def __init__(self) -> None:
        self.job: Job | None = None
        self._job_key: Hashable = None

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        return _shared.get(key, make)

    def get_slow(self, key: Hashable, task: Callable[[Progress], T], characters: int) -> T:
        if characters < INLINE_CHARACTERS or _shared.find(key) is not None:
            return _shared.get_slow(key, task, characters)
        result = self.in_job(key, task)
        return _shared.get(key, lambda: result)

    def in_job(self, key: Hashable, task: Callable[[Progress], T]) -> T:
        if self.job is None or key != self._job_key:
            self.stop()
            self.job, self._job_key = Job(task), key
        if not self.job.finished.is_set():
            raise Working
        result: T = self.job.result()
        return result

    def stop(self) -> None:
        if self.job:
            self.job.stop()
        self.job = self._job_key = None


@dataclass
class Visitor:
    wish: Wish | None = None
    error: Enc2DecError | None = None
    pair: tuple[str, str] = OPENING_PAIR
    """What Home and Shifting follow, unless `line` names a line of the corpus."""
    line: int | None = None
    brought: dict[str, Tokenizer] = field(default_factory=dict)
    """The tokenizers that this visitor uploaded or fetched, by the name that the pages show."""
    sources: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Where each of those came from."""
    chosen: Mapping[str, str] = field(default_factory=dict)
    """Which of those `pipe` uses for "src" and for "trg", in place of training one."""
    _stages: _VisitorStages = field(default_factory=_VisitorStages)

    def __post_init__(self) -> None:
        warm_up()
        self.pipe = self.sample_pipe = _opening

    @property
    def config(self) -> Config:
        """What the controls should show: the wish, while there is one."""
        return self.wish.config if self.wish else self.pipe.config

    @property
    def _wanted(self) -> Wish:
        return self.wish or Wish(self.pipe.config, self.pipe.corpus, self.chosen)

    @property
    def job(self) -> Job | None:
        return self._stages.job

    def change(self, **sections: Any) -> None:
        """Wish for other settings, as `Config.replace` takes them."""
        try:
            config = self.config.replace(**sections)
            self.wish, self.error = replace(self._wanted, config=config), None
        except Enc2DecError as error:
            self.error = error

    def load(self, described: CorpusSettings, read: Reader | None) -> None:
        """Wish for another corpus, or with no reader, for the sample. The settings carry over."""
        config = self.config.replace(corpus=described)
        untouched = SAMPLE_VOCAB_SIZE if self.config.corpus == CorpusSettings() else None
        if config.tokenizer.kind in SUBWORD_KINDS and config.tokenizer.vocab_size == untouched:
            config = config.replace(tokenizer={"vocab_size": None if read else SAMPLE_VOCAB_SIZE})
        self.wish, self.error = replace(self._wanted, config=config, corpus=read or _sample), None

    def bring(self, delivery: Delivery) -> None:
        if len(self.brought) >= MAX_BROUGHT:
            cause = f"{MAX_BROUGHT} tokenizers have been brought, which is the most that are kept"
            self.error = Enc2DecError(cause, "Forget one first.")
        else:
            self.wish, self.error = replace(self._wanted, delivery=delivery), None

    def choose(self, name: str | None, *sides: str) -> None:
        """Wish for a brought tokenizer on these sides, or with no name, for trained ones."""
        chosen = {side: used for side, used in self._wanted.chosen.items() if side not in sides}
        chosen |= dict.fromkeys(sides, name) if name else {}
        cleared = {f"{side}_file": None for side in sides} | ({"shared": False} if chosen else {})
        config = self.config.replace(tokenizer=cleared)
        self.wish, self.error = replace(self._wanted, config=config, chosen=chosen), None

    def forget(self, name: str) -> None:
        if name not in (*self.chosen.values(), *self._wanted.chosen.values()):
            self.brought.pop(name, None)

    def settle(self) -> None:
        """Grant the wish, refuse it with an error, or leave it waiting for its job."""
        if self.wish is None:
            return
        try:
            if delivery := self.wish.delivery:
                self._receive(delivery)
            wish, corpus = self.wish, self.wish.corpus
            if not isinstance(corpus, Corpus):
                corpus = self._stages.in_job(corpus, corpus)
                self.wish = replace(wish, corpus=corpus)
            src, trg = (self.brought.get(wish.chosen.get(side, "")) for side in ("src", "trg"))
            pipe = Pipeline(
                wish.config, corpus=corpus, src_tok=src, trg_tok=trg, _stages=self._stages
            )
            pipe.plan()
        except Working:
            return
        except Enc2DecError as error:
            self.error = error
        else:
            another, self.pipe = corpus is not self.pipe.corpus, pipe
            self.chosen = wish.chosen
            if another and (self.line or self.pair == OPENING_PAIR):  # keep what was typed
                self.open_line(int(corpus.lines[corpus.blank.argmin()]))
        self.give_up()

    def _receive(self, delivery: Delivery) -> None:
        tok = self._stages.in_job(delivery, delivery.read)
        name = first = " + ".join(delivery.sources)
        for number in count(2):  # many a file is called tokenizer.json
            if self.brought.setdefault(name, tok)._fingerprint == tok._fingerprint:
                break
            name = f"{first} ({number})"
        self.sources[name], self.wish = delivery.sources, replace(self._wanted, delivery=None)
        self.choose(name, *delivery.sides)

    def give_up(self) -> None:
        self.wish = None
        self._stages.stop()

    def open_line(self, line: int) -> None:
        try:
            pair = self.pipe.corpus[self.pipe.corpus.row_of(line)]
        except Enc2DecError as error:
            self.error = error
        else:
            self.pair, self.line, self.error = (pair.src, pair.trg), line, None

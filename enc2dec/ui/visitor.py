"""One visitor's corpus and settings. A change is only a wish until the whole pipeline accepts it.

So bad input, or pressing Stop, leaves the visitor with exactly what they had.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TYPE_CHECKING, Any, Literal

from enc2dec.config import Config, CorpusSettings
from enc2dec.config.tokenizer import SUBWORD_KINDS
from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.tokenization import Tokenizer
from enc2dec.ui import opening, wishes
from enc2dec.ui.large.holding import Holding
from enc2dec.ui.opening import OPENING, OPENING_PAIR, SAMPLE
from enc2dec.ui.serving import caps
from enc2dec.ui.serving.hosting import is_local
from enc2dec.ui.wishes import Delivery, Reader, Wish
from enc2dec.ui.work.jobs import Job
from enc2dec.ui.work.shared_jobs import Watcher, Working, chores

if TYPE_CHECKING:
    from enc2dec.ui.large.samples import Sample
    from enc2dec.ui.large.source import Large

MAX_BROUGHT = 8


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
    _watcher: Watcher = field(default_factory=lambda: Watcher(chores))

    def __post_init__(self) -> None:
        start, self.sample_pipe = opening.start(), opening.sample_pipeline()
        self.pipe, self.opening_config = self.sample_pipe, start.pipe.config
        self.teachers = None if start.pipe.corpus is SAMPLE else start.pipe.corpus
        """The corpus that the app was started on, if it was."""
        self._accepted_pair, self._holding = self.pair, Holding(start.large)
        if self.wish is None and start.pipe is not self.sample_pipe:
            chosen = {side: self._shelve(*named) for side, named in start.tokenizers.items()}
            self.wish = Wish(start.pipe.config, start.pipe.corpus, chosen)
            self.use_packed()
            self._grant()

    @property
    def origin(self) -> Literal["sample", "teacher", "dataset", "own"]:
        if self.pipe.corpus is self.teachers or self._holding.is_teachers(self.pipe.corpus):
            return "teacher"
        described = self.pipe.config.corpus
        return "dataset" if described.dataset else "own" if described.paths else "sample"

    @property
    def large(self) -> "Large | None":
        """What `pipe.corpus` is a sample of, if it is one."""
        return self._holding.of(self.pipe.corpus)

    @property
    def sample(self) -> "Sample | None":
        return self.large.sample_of(self.pipe.corpus) if self.large else None

    @property
    def held_line(self) -> int | None:
        """`line`, unless it lies outside the sample. Its pair is then followed as if typed."""
        return None if self.large and self.line not in self.pipe.corpus.lines else self.line

    @property
    def last_line(self) -> int:
        return (self.large and self.large.last_line) or int(self.pipe.corpus.lines[-1])

    @property
    def config(self) -> Config:
        """What the controls should show: the wish, while there is one."""
        return self.wish.config if self.wish else self.pipe.config

    @property
    def _wanted(self) -> Wish:
        return self.wish or Wish(self.pipe.config, self.pipe.corpus, self.chosen)

    @property
    def job(self) -> Job | None:
        return self._watcher.job

    def change(self, **sections: Any) -> None:
        """Wish for other settings, as `Config.replace` takes them."""
        try:
            config = self.config.replace(**sections)
            self.wish, self.error = replace(self._wanted, config=config), None
        except Enc2DecError as error:
            self.error = error

    def load(self, described: CorpusSettings, read: Corpus | Reader | None) -> None:
        """Wish for another corpus, or with no reader, for the sample. The settings carry over."""
        config = self.config.replace(corpus=described)
        # The sample is so small that the usual 2,000 tokens would leave few words to split.
        small = OPENING.tokenizer.vocab_size
        untouched = small if self.config.corpus == CorpusSettings() else None
        if config.tokenizer.kind in SUBWORD_KINDS and config.tokenizer.vocab_size == untouched:
            config = config.replace(tokenizer={"vocab_size": None if read else small})
        chosen = {} if self.large and self.large.pack else self._wanted.chosen
        self.wish = replace(self._wanted, config=config, corpus=read or SAMPLE, chosen=chosen)
        self.error = None
        self.use_packed()

    def use_packed(self) -> None:
        """If the corpus is a pack, wish for its own tokenizers and their settings."""
        if (large := self._holding.of(self._wanted.corpus)) and large.pack:
            chosen = {side: self._shelve(*named) for side, named in large.tokenizers.items()}
            self.wish = replace(self._wanted, config=large.own_settings(self.config), chosen=chosen)
            folder = self.config.corpus.paths[0]
            self.sources |= {n: (f"{folder}/{side}.tokenizer.json",) for side, n in chosen.items()}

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
        self._check_pair()
        self.error = self._holding.unseen_error(self.pipe.corpus) or self.error
        if sample := self._holding.better((self.wish or self.pipe).corpus):
            self.wish = replace(self._wanted, corpus=sample)
        self._grant()

    def _grant(self) -> None:
        if self.wish is None:
            return
        try:
            wishes.check(self.wish.config)
            if delivery := self.wish.delivery:
                self._receive(delivery)
            if not isinstance(corpus := self.wish.corpus, Corpus):
                corpus = self._holding.corpus_of(wishes.receive(self._watcher, corpus))
                self.wish = replace(self.wish, corpus=corpus)
                self.use_packed()
            wish = self.wish
            src, trg = (self.brought.get(wish.chosen.get(side, "")) for side in ("src", "trg"))
            pipe = wishes.grant(self._watcher, wish.config, corpus, src, trg)
        except Working:
            return
        except Enc2DecError as error:
            self.error = error
        else:
            another = (self._holding.of(corpus) or corpus) is not (self.large or self.pipe.corpus)
            self.pipe, self.chosen = pipe, wish.chosen
            if another and (self.line or self.pair == OPENING_PAIR):  # keep what was typed
                self.open_line(int(corpus.lines[corpus.blank.argmin()]))
        self.give_up()

    def _check_pair(self) -> None:
        if not (self.line or self.pair == self._accepted_pair or is_local()):
            length, cap = max(map(len, self.pair)), caps.CAPS.typed_characters
            try:
                caps.check("the text", length, cap, "characters", "Shorten it")
            except Enc2DecError as error:
                self.pair, self.error = self._accepted_pair, error
        self._accepted_pair = self.pair

    def _receive(self, delivery: Delivery) -> None:
        tok = wishes.receive(self._watcher, delivery.read)
        name = self._shelve(" + ".join(delivery.sources), tok)
        self.sources[name], self.wish = delivery.sources, replace(self._wanted, delivery=None)
        self.choose(name, *delivery.sides)

    def _shelve(self, name: str, tok: Tokenizer) -> str:
        first = name
        for number in count(2):  # many a file is called tokenizer.json
            if self.brought.setdefault(name, tok).fingerprint == tok.fingerprint:
                break
            name = f"{first} ({number})"
        return name

    def give_up(self) -> None:
        self.wish = None
        self._watcher.stop()
        self._holding.keep(self.pipe)

    def open_line(self, line: int) -> None:
        try:
            corpus, large = self.pipe.corpus, self.large
            outside = large and line not in corpus.lines
            pair = large.pair_on(line) if large and outside else corpus[corpus.row_of(line)]
        except Enc2DecError as error:
            self.error = error
        else:
            self.pair, self.line, self.error = (pair.src, pair.trg), line, None

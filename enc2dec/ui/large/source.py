"""What the server keeps of a large corpus: samples, an index and summaries, but not its text."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from threading import Event, Lock, Thread

from enc2dec.config import Config
from enc2dec.corpus import Corpus, Pair
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.errors import Enc2DecError
from enc2dec.packs import Pack
from enc2dec.pipeline import Pipeline
from enc2dec.tokenization import Tokenizer
from enc2dec.ui.corpus.overview import Overview
from enc2dec.ui.large.counting import Epoch, Found, Question, count
from enc2dec.ui.large.samples import Opened, Sample
from enc2dec.ui.large.scratch import REMEDY, Scratch
from enc2dec.ui.serving.folders import Folders
from enc2dec.ui.work.jobs import Job
from enc2dec.ui.work.pool import Pool
from enc2dec.workers.local import count_cores

_passes = Pool(2, patient=True)


class Large:
    """The teacher's is shared by all visitors. With `for_guests`, it gives no folder away."""

    def __init__(self, opened: Opened, for_guests: bool = False) -> None:
        self._opened, self.pack = opened, opened.pack
        paths = [*opened.settings.paths, *opened.sample.corpus.paths]
        paths += [self.pack.name] if self.pack else [file.name for file in opened.files]
        self._folders = Folders(paths if for_guests else ())
        self.samples = [self._shown(opened.sample)]
        """The last is the best."""
        self.index: ShardedCorpus | Pack | None = self.pack
        self._last_packed = int(self.pack.lines[-1]) if self.pack else None
        self.tokenizers = self._of_pack(self.pack) if self.pack else {}
        """A pack's, by side, each with its name."""
        self.job: Job | None = None
        self.error: Enc2DecError | None = None
        self.idle, self.news = Event(), 0
        """`news` goes up whenever there is something else to show."""
        self._overviews: dict[Hashable, Overview] = {}
        self._epochs: dict[Hashable, Epoch] = {}
        self._page: tuple[range, Corpus] | None = None
        self._scratch: Scratch | None = None
        self.changed = self._copied = self._stopped = False
        self._lock = Lock()
        self.idle.set()

    def sample_of(self, corpus: object) -> Sample | None:
        return next((sample for sample in self.samples if sample.corpus is corpus), None)

    def own_settings(self, config: Config) -> Config:
        """A pack's tokenizer settings, beside which its tokenizers can be given."""
        if not self.pack:
            return config
        packed = self.pack.config.tokenizer.replace(src_file=None, trg_file=None, shared=False)
        return config.replace(tokenizer=packed)

    def figures(self, pipe: Pipeline) -> tuple[Overview | None, Epoch | None]:
        """Only those that hold for these very settings."""
        question = Question.of(pipe)
        return self._overviews.get(question.lengths_key), self._epochs.get(question.epoch_key)

    def can_count(self, pipe: Pipeline) -> bool:
        """A pack has the lengths of no tokenizers but its own."""
        own = [tok.fingerprint for _, tok in self.tokenizers.values()]
        return not own or own == [tok and tok.fingerprint for tok in Question.of(pipe).given]

    def start(self, pipe: Pipeline) -> None:
        with self._lock:
            if not (self.idle.is_set() and self.can_count(pipe)):
                return
            try:
                self._scratch = self._scratch or Scratch()
            except Enc2DecError as error:
                self.error = error
                return
            question, cores = Question.of(pipe), max(1, count_cores() - 1)  # one is the app's
            index = self.index if self.pack or self.samples[1:] else None  # a sample comes with it
            task = partial(count, self._opened, index, question, self._scratch.path, cores)
            self.idle.clear()
            self.job, self.error, self._stopped = Job(task, _passes, trusted=True), None, False
            Thread(target=self._follow, args=(self.job, question), daemon=True).start()

    def stop(self) -> None:
        """End the pass, and remove its files. `idle` is set once both are gone."""
        with self._lock:
            self._stopped = True
            if self.job:
                self.job.stop()
            else:
                self._tidy()

    def check(self) -> None:
        """Raise if the files have changed, and forget what was known of them."""
        try:
            self._opened.check()
        except Enc2DecError as error:
            self.stop()
            self.index, self._overviews, self._epochs = None, {}, {}
            if not (self.changed and self.error):
                self.changed, self.error = True, self._folders.error(error)
            raise self.error.with_traceback(None) from None

    @property
    def last_line(self) -> int | None:
        if isinstance(index := self.index, ShardedCorpus):
            return int(index.lines_of([len(index) - 1])[0])
        return None if index is None else self._last_packed

    def pair_on(self, line: int) -> Pair:
        self.check()
        if (index := self.index) is None:
            cause = f"line {line} is not in the sample, and the file has no index yet"
            raise Enc2DecError(cause, "Any line opens once the pass has found the lines.")
        try:
            return index[index.row_of(line)]
        except Enc2DecError as error:
            raise self._folders.error(error) from None

    def take(self, index: ShardedCorpus | Pack, rows: range) -> Corpus:
        try:
            if not ((page := self._page) and page[0] == rows):
                self._page = page = rows, index.take(rows)
        except Enc2DecError as error:
            raise self._folders.error(error) from None
        return page[1]

    def _follow(self, job: Job, question: Question) -> None:
        seen, ended = None, False
        while not ended:
            ended = job.finished.wait(0.1)
            if job.latest is not seen:
                self._learn(seen := job.latest, question)
        with self._lock:
            try:
                if job.failed and not self._stopped:
                    job.result()
            except Enc2DecError as error:
                remedy = REMEDY if "--scratch" in error.remedy else error.remedy
                told = Enc2DecError(error.cause, remedy, error.path, error.line)
                self.error = self._folders.error(told)
            if job.failed or self._stopped:
                self._tidy()
            self.job, self.news = None, self.news + 1
            self.idle.set()

    def _learn(self, found: Found, question: Question) -> None:
        hide = self._folders.hide
        if found.index and self.index is None:
            self.index, self._copied = found.index, found.copied
        if found.sample and len(self.samples) == 1:
            self.samples.append(self._shown(found.sample))
        if overview := found.overview:
            notes = tuple(map(hide, overview.notes))
            self._overviews[question.lengths_key] = replace(overview, notes=notes)
        if found.epoch:
            self._epochs[question.epoch_key] = found.epoch
        self.news += 1

    def _tidy(self) -> None:
        if self._copied:
            self.index, self._copied = None, False
        if self._scratch:
            self._scratch.remove()
        self._scratch = None

    def _of_pack(self, pack: Pack) -> dict[str, tuple[str, Tokenizer]]:
        toks, folder = {"src": pack.src_tok, "trg": pack.trg_tok}, pack.path.absolute().name
        for tok in toks.values():
            tok.notes = self._folders.notes(tok.notes)
        return {side: (f"{folder}/{side}.tokenizer.json", tok) for side, tok in toks.items()}

    def _shown(self, sample: Sample) -> Sample:
        return replace(sample, corpus=self._folders.corpus(sample.corpus))

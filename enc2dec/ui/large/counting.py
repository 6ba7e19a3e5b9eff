"""The pass over a whole corpus. It runs in a process of its own, and sends back only summaries."""

import hashlib
import os
import pickle
import signal
import tempfile
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Thread

from enc2dec.config import Config, CorpusSettings, TokenizerSettings
from enc2dec.corpus.shards import ShardedCorpus, open_shards
from enc2dec.errors import Note
from enc2dec.packs import Pack
from enc2dec.pipeline import Pipeline
from enc2dec.progress import Progress
from enc2dec.scale.lengths import Measured, measure
from enc2dec.tokenization import Tokenizer
from enc2dec.ui.corpus.overview import Overview
from enc2dec.ui.large.samples import Opened, Sample, spread_over
from enc2dec.workers import Workers, open_workers


@dataclass(frozen=True, eq=False)
class Question:
    """The settings that figures are for. Equal keys mean equal figures."""

    config: Config
    given: tuple[Tokenizer | None, Tokenizer | None]

    @staticmethod
    def of(pipe: Pipeline) -> "Question":
        src, trg = (side.tok if side.brought else None for side in map(pipe.side, ("src", "trg")))
        return Question(pipe.config, (src, trg))

    @property
    def lengths_key(self) -> Hashable:
        trained = self.config.tokenizer if None in self.given else None
        return trained, *(None if tok is None else tok.fingerprint for tok in self.given)

    @property
    def epoch_key(self) -> Hashable:
        config = self.config
        return self.lengths_key, config.batching, config.model, config.memory.device


@dataclass(frozen=True)
class Epoch:
    batches: int
    padding_share: float
    lost_share: float
    peak_bytes: int
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Found:
    """All that a pass has found so far."""

    index: ShardedCorpus | None = None
    sample: Sample | None = None
    copied: bool = False
    """Whether the index reads an unpacked copy, in the scratch folder."""
    overview: Overview | None = None
    epoch: Epoch | None = None


def count(
    opened: Opened,
    index: ShardedCorpus | Pack | None,
    question: Question,
    scratch: Path,
    cores: int,
    progress: Progress,
) -> Iterator[Found]:
    _settle_in(scratch)
    opened.check()
    found = Found()
    with open_workers(cores) as workers:
        if index is None:
            copies = Path(tempfile.mkdtemp())
            index = open_shards(opened.settings, scratch=copies, workers=workers, progress=progress)
            # A note lists its lines, and there may be millions.
            index = replace(index, notes=tuple(Note(n, n.code, n.path) for n in index.notes))
            opened.check()
            yield (found := Found(index, copied=any(copies.iterdir())))
            sample = spread_over(index, opened.most, workers, progress)
            yield (found := replace(found, sample=sample))
        if isinstance(index, Pack):
            whole: Pack | Measured = index
        else:
            whole = _measured(index, question, scratch, workers, progress)
    progress("Summing up the lengths", 0)
    overview = Overview.of(whole.src.lengths, whole.trg.lengths, whole.lines, whole.notes)
    yield (found := replace(found, overview=overview))
    progress("Planning the epoch", 0)
    config = question.config.replace(corpus=CorpusSettings(), tokenizer=TokenizerSettings())
    pipe = Pipeline(config, corpus=whole)
    plan, peak = pipe.plan(), int(pipe.memory().peak_bytes.max())
    losses = tuple(map(str, pipe.notes[len(whole.notes) :]))
    epoch = Epoch(len(plan), plan.padding_share, plan.losses.token_share, peak, losses)
    yield replace(found, epoch=epoch)


def _measured(
    big: ShardedCorpus, question: Question, scratch: Path, workers: Workers, progress: Progress
) -> Measured:
    """The last lengths are kept on disk, so that other batch settings read no text."""
    file = scratch / f"{hashlib.sha256(repr(question.lengths_key).encode()).hexdigest()}.lengths"
    with suppress(OSError, EOFError, pickle.UnpicklingError), file.open("rb") as stream:
        kept: Measured = pickle.load(stream)
        return kept
    for older in scratch.glob("*.lengths"):
        older.unlink()
    measured = measure(big, question.config.tokenizer, workers, question.given, progress)
    with suppress(OSError), file.open("wb") as stream:  # on a full disk, they are measured again
        pickle.dump(measured, stream, pickle.HIGHEST_PROTOCOL)
    return measured


def _settle_in(scratch: Path) -> None:
    """This process is killed, not asked to end, so all that it writes must be in one folder."""

    def end_with_the_server() -> None:
        os.read(0, 1)  # no other job follows on this pipe
        os._exit(1)

    tempfile.tempdir = str(scratch)
    os.environ["PYTHONWARNINGS"] = "ignore:resource_tracker"  # which tidies up after a kill, aloud
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    Thread(target=end_with_the_server, daemon=True).start()

"""Opening a path: whole if it is small, and else on a sample. It runs in a job."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from enc2dec.config import Config, CorpusSettings
from enc2dec.corpus import Corpus
from enc2dec.corpus.globs import expand_all
from enc2dec.corpus.opening import open_corpus
from enc2dec.corpus.shards import ShardedCorpus, head_of
from enc2dec.corpus.shards.spool import OnDisk, is_compressed
from enc2dec.errors import Enc2DecError
from enc2dec.packs import Pack, tokenised_for
from enc2dec.progress import Progress, silent
from enc2dec.text import byte_size, counted
from enc2dec.workers import Workers

LARGE_VARIABLE, LARGE_BYTES = "ENC2DEC_LARGE_BYTES", 2**27
SHRINKS = 4
"""About how many times smaller text is once it is compressed."""
SAMPLE_PAIRS, SAMPLE_CHARACTERS, SAMPLE_TOKENS = 10_000, 4_000_000, 1_000_000


@dataclass(frozen=True, eq=False)
class Sample:
    corpus: Corpus
    label: str
    """Which pairs these are, and of what."""
    setup: tuple[str, ...]
    """For "Show the code": the lines that make it from `config`, as `corpus`."""


@dataclass(frozen=True, eq=False)
class Opened:
    settings: CorpusSettings
    files: tuple[OnDisk, ...]
    sample: Sample
    most: int
    """The pairs that a later sample may have."""
    pack: Pack | None = None

    def check(self) -> None:
        """Refuse files that are no longer those that the sample came from."""
        for file in self.files:
            try:
                cause = "" if OnDisk.of(file.path, file.name) == file else "has changed"
            except OSError:
                cause = "has gone"
            if cause:
                remedy = "What you see is a sample of what it was. Load it again."
                raise Enc2DecError(f"the file {cause} since it was opened", remedy, file.name)


def open_path(settings: CorpusSettings, progress: Progress = silent) -> Corpus | Opened:
    if isinstance(pack := tokenised_for(Config(corpus=settings), None), Pack):
        progress("Decoding a sample", 0)
        return Opened(settings, _on_disk(list(pack.paths)), _of_pack(pack), SAMPLE_PAIRS, pack)
    files = _on_disk(expand_all(settings.paths))
    weight = sum(file.size * (SHRINKS if is_compressed(file) else 1) for file in files)
    if weight <= int(os.environ.get(LARGE_VARIABLE) or LARGE_BYTES):
        return open_corpus(settings, progress)
    progress("Reading the first lines", 0)
    head = head_of(settings, SAMPLE_PAIRS)
    if len(head) > SAMPLE_PAIRS and len(files) == len(settings.paths):
        return head  # its format cannot be streamed, so this is all of it
    size = byte_size(sum(file.size for file in files))
    setup = (
        "from enc2dec.corpus.shards import head_of",
        f"corpus = head_of(config.corpus, {SAMPLE_PAIRS})",
    )
    label = f"the first {counted(len(head), 'pair')} of {size}"
    return Opened(settings, files, Sample(head, label, setup), SAMPLE_PAIRS)


def spread_over(big: ShardedCorpus, most: int, workers: Workers, progress: Progress) -> Sample:
    count = _count(len(big), most, SAMPLE_CHARACTERS, sum(big.characters))
    corpus = big.sample(count, 0, workers, lambda _, done: progress("Drawing a sample", done))
    setup = (
        "from enc2dec.corpus.shards import open_shards",
        f"corpus = open_shards(config.corpus).sample({count}, seed=0)",
    )
    return Sample(corpus, f"{counted(count, 'random pair')} of {len(big):,}", setup)


def _of_pack(pack: Pack) -> Sample:
    count = _count(len(pack), SAMPLE_PAIRS, SAMPLE_TOKENS, len(pack.src.ids) + len(pack.trg.ids))
    rows = np.random.default_rng(0).choice(len(pack), count, replace=False)
    setup = (
        "from numpy.random import default_rng",
        "from enc2dec import open_pack",
        "pack = open_pack(config.corpus.paths[0])",
        f"corpus = pack.take(sorted(default_rng(0).choice(len(pack), {count}, replace=False)))",
    )
    label = f"{counted(count, 'random pair')} of {len(pack):,}, decoded from the pack's ids"
    return Sample(pack.take(np.sort(rows)), label, setup)


def _count(pairs: int, most: int, room: int, size: int) -> int:
    """Fewer pairs if they are long."""
    return max(1, min(pairs, most, pairs * room // max(1, size)))


def _on_disk(names: list[str]) -> tuple[OnDisk, ...]:
    """None if any is a pipe or is missing: the usual reader deals with those."""
    try:
        if all(Path(name).expanduser().is_file() for name in names):
            return tuple(OnDisk.of(name, name) for name in names)
    except (OSError, ValueError, RuntimeError):
        pass
    return ()

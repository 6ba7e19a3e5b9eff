"""From settings to a corpus: its files, a public dataset or the built-in sample."""

from enc2dec.config import CorpusSettings
from enc2dec.corpus.corpus import Corpus
from enc2dec.corpus.fetch import fetch_corpus
from enc2dec.corpus.read import read_corpus, sample_corpus
from enc2dec.progress import Progress, silent


def read_named(
    settings: CorpusSettings, progress: Progress = silent, *, uneven: bool = False
) -> Corpus:
    src, trg = settings.src, settings.trg
    if settings.dataset:
        src, trg = (None if code is None else str(code) for code in (src, trg))
        split = settings.split
        return fetch_corpus(settings.dataset, src=src, trg=trg, split=split, progress=progress)
    if settings.paths:
        return read_corpus(*settings.paths, **settings.reading, uneven=uneven, progress=progress)
    return sample_corpus()

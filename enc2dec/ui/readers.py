"""Reading what came through the browser. These run in a job, so they stay clear of Streamlit."""

from enc2dec.config import CorpusSettings
from enc2dec.corpus import Corpus, Upload, read_corpus
from enc2dec.progress import Progress


def read_uploads(uploads: list[Upload], settings: CorpusSettings, progress: Progress) -> Corpus:
    options = settings.model_dump(include={"src", "trg", "encoding", "header"})
    return read_corpus(*uploads, **options, progress=progress)


def read_pasted(texts: list[str], settings: CorpusSettings, progress: Progress) -> Corpus:
    return Corpus.from_text(*texts, src=settings.src, trg=settings.trg, header=settings.header)

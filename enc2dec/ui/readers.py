"""Reading what a visitor brings. These run in a job, so they stay clear of Streamlit."""

from typing import TYPE_CHECKING

from enc2dec.config import CorpusSettings
from enc2dec.corpus import Corpus, Upload, read_corpus
from enc2dec.errors import Note
from enc2dec.progress import Progress
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.imported.document import Document
from enc2dec.tokenization.imported.formats import read_tokenizer

if TYPE_CHECKING:
    from enc2dec.ui.large.samples import Opened


def read_path(settings: CorpusSettings, progress: Progress) -> "Corpus | Opened":
    from enc2dec.ui.large.samples import open_path

    return open_path(settings, progress)


def read_uploads(uploads: list[Upload], settings: CorpusSettings, progress: Progress) -> Corpus:
    return read_corpus(*uploads, **settings.reading, progress=progress)


def read_pasted(texts: list[str], settings: CorpusSettings, progress: Progress) -> Corpus:
    return Corpus.from_text(*texts, **settings.reading)


def read_uploaded_tokenizer(documents: list[Document], progress: Progress) -> Tokenizer:
    """From the bytes alone: an upload's name is never a path, a model or a module."""
    progress("Reading the tokenizer", 0)
    tok = read_tokenizer(documents)
    # Equal tokenizers stand in for each other in the cache, where a file's name must not go along.
    tok.notes = tuple(Note(note, note.code, lines=note.lines) for note in tok.notes)
    return tok


FROM_THE_BROWSER = (read_uploads, read_pasted, read_uploaded_tokenizer)
"""The only readers that a guest may use."""

"""The Audit page's long work. It runs in a job, so it stays clear of Streamlit."""

import zlib
from dataclasses import dataclass
from typing import Any

from enc2dec.audit import audit_corpus, clean_corpus
from enc2dec.audit.records import Report
from enc2dec.charts.cleaning import cleaning_view
from enc2dec.charts.view import View
from enc2dec.config import CorpusSettings
from enc2dec.corpus import Corpus, Upload, read_corpus
from enc2dec.errors import Enc2DecError
from enc2dec.export.cleaned import corpus_files, default_names
from enc2dec.export.rejects import rejects_text
from enc2dec.export.report_text import outcome
from enc2dec.export.spellings import Format, encoded
from enc2dec.progress import Progress

REJECTS = ("rejected.jsonl", "rejected.csv")


@dataclass(frozen=True)
class Cleaning:
    """What the page shows and offers. Many of these may be cached, so the files are compressed."""

    takeaway: str
    view: View
    notes: tuple[str, ...]
    packed: dict[str, bytes]
    settings: CorpusSettings | None
    """How to read the kept pairs' files. None if there are none, or if nothing has changed."""

    def file(self, name: str) -> bytes:
        return zlib.decompress(self.packed[name])


def read_uneven(uploads: list[Upload], settings: CorpusSettings, progress: Progress) -> Corpus:
    return read_corpus(*uploads, **settings.reading, uneven=True, progress=progress)


def audit(
    corpus: Corpus, against: list[Corpus], options: dict[str, Any], progress: Progress
) -> Report:
    return audit_corpus(corpus, against, **options, progress=progress)


def clean(
    corpus: Corpus, report: Report, rules: tuple[str, ...], format: Format, progress: Progress
) -> Cleaning:
    progress("Applying the rules", 0)
    cleaned = clean_corpus(corpus, report, rules)
    texts = {name: rejects_text(cleaned.rejected, name) for name in REJECTS}
    progress("Checking the new files", 0.5)
    notes: tuple[str, ...]
    settings = None
    try:
        kept = corpus_files(cleaned.kept, default_names(corpus, format))
        texts, notes = kept.texts | texts, kept.notes
        if cleaned.changes or cleaned.rejected:
            settings = CorpusSettings(paths=tuple(kept.texts), **kept.options)
    except Enc2DecError as error:  # the losses are still worth seeing
        notes = (f"There is no cleaned file: {error.cause}. {error.remedy}",)
    packed = {name: zlib.compress(encoded(text), 1) for name, text in texts.items()}
    view = cleaning_view(cleaned, report, corpus)
    return Cleaning(outcome(cleaned), view, notes, packed, settings)

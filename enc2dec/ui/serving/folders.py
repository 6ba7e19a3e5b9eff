"""Guests may learn what the teacher's files are called, but not where they are."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError, Note


class Folders:
    """Takes the folders of some paths out of whatever mentions them.

    >>> Folders(["/srv/de/a.tsv"]).hide("/srv/de/a.tsv has a header")
    'a.tsv has a header'
    """

    def __init__(self, paths: Iterable[str]) -> None:
        folders = set()
        for path in paths:
            above = Path(path).parents if Path(path).is_absolute() else ()  # as for a glob
            folders |= {each.removesuffix(Path(each).name) for each in (path, *map(str, above))}
        self._folders = sorted((f for f in folders if len(f) > 1), key=len, reverse=True)

    def hide(self, text: str) -> str:
        for folder in self._folders:
            text = text.replace(folder, "")
        return text

    def notes(self, notes: Iterable[Note]) -> tuple[Note, ...]:
        return tuple(
            Note(self.hide(n), n.code, n.path and self.hide(n.path), n.lines) for n in notes
        )

    def corpus(self, corpus: Corpus) -> Corpus:
        src, trg = map(self.hide, corpus.paths)
        notes = self.notes(corpus.notes)
        return replace(corpus, name=self.hide(corpus.name), paths=(src, trg), notes=notes)

    def error(self, error: Enc2DecError) -> Enc2DecError:
        path = error.path and self.hide(error.path)
        return Enc2DecError(self.hide(error.cause), self.hide(error.remedy), path, error.line)

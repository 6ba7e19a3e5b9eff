"""The large corpora that one visitor has open: the teacher's, their own, and one on its way in."""

from typing import TYPE_CHECKING

from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.pipeline import Pipeline
from enc2dec.ui.serving import sessions

if TYPE_CHECKING:  # a visitor who opens none never imports these
    from enc2dec.ui.large.samples import Opened
    from enc2dec.ui.large.source import Large


class Holding:
    def __init__(self, teachers: "Large | None") -> None:
        self.teachers = teachers
        self._own: list[Large] = []
        self._fresh: Large | None = None
        self._offered: object = None
        self._told: Enc2DecError | None = None

    def of(self, corpus: object) -> "Large | None":
        """The one that this is a sample of."""
        held = filter(None, [self.teachers, *self._own])
        return next((large for large in held if large.sample_of(corpus)), None)

    def is_teachers(self, corpus: Corpus) -> bool:
        return bool(self.teachers and self.teachers.sample_of(corpus))

    def corpus_of(self, opened: "Corpus | Opened") -> Corpus:
        """What a reader gave, or the sample that stands for it."""
        if isinstance(opened, Corpus):
            return opened
        from enc2dec.ui.large.source import Large

        self._fresh = large = Large(opened)
        self._own.append(large)
        if session := sessions.current():
            session.watchers.add(large)  # which are stopped when the visitor has left
        return large.samples[0].corpus

    def better(self, corpus: object) -> Corpus | None:
        """The sample to have in place of this one. It is offered once, since it may be refused."""
        large = self.of(corpus)
        if not large or corpus is large.samples[-1].corpus or corpus is self._offered:
            return None
        self._offered = corpus
        return large.samples[-1].corpus

    def unseen_error(self, corpus: Corpus) -> Enc2DecError | None:
        """Why the pass has failed, the first time that this is asked."""
        large = self.of(corpus)
        told, self._told = self._told, large.error if large else None
        return None if self._told is told else self._told

    def keep(self, pipe: Pipeline) -> None:
        """The visitor has this pipeline now. Start the pass of a new corpus, and end any other."""
        kept = self.of(pipe.corpus)
        for large in self._own:
            if large is not kept:
                large.stop()
        if kept and kept is self._fresh:
            kept.start(pipe)
        self._own, self._fresh = [large for large in self._own if large is kept], None
        if pipe.corpus is not self._offered:
            self._offered = None

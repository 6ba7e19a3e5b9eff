"""A corpus that has been through its tokenizers, and whose text is no longer at hand."""

from abc import ABC, abstractmethod

from enc2dec.batching.sequences import Markers, Sequences
from enc2dec.errors import Enc2DecError, Note
from enc2dec.tokenization import Tokenizer


class Tokenised(ABC):
    """A pack, or the lengths that a plan is made from. It stands in for a corpus and tokenizers."""

    name: str
    paths: tuple[str, ...]
    """The files that it was read from."""
    monolingual: bool

    def __init__(self) -> None:
        self._sequences: dict[Markers, Sequences] = {}

    @property
    @abstractmethod
    def src_tok(self) -> Tokenizer: ...

    @property
    @abstractmethod
    def trg_tok(self) -> Tokenizer: ...

    @property
    @abstractmethod
    def notes(self) -> tuple[Note, ...]:
        """All that was guessed, skipped or unknown, from the file to the ids."""

    @abstractmethod
    def _with_markers(self, markers: Markers) -> Sequences: ...

    def sequences(self, src_end: bool = False) -> Sequences:
        markers = Markers.of(self.src_tok, self.trg_tok, src_end)
        if markers not in self._sequences:
            self._sequences[markers] = self._with_markers(markers)
        return self._sequences[markers]

    def no_text(self) -> Enc2DecError:
        cause = "this holds ids and not text, so it serves only for planning and batching"
        return Enc2DecError(cause, "Name the text that it was made from.", self.name)

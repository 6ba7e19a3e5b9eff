"""A corpus as token ids, ready to be limited, ordered and padded."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from enc2dec.batching.documents import document_starts
from enc2dec.batching.histogram import Histogram, as_keys
from enc2dec.batching.mapped import by_name, is_mapped
from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.ragged import Bools, Ints, Ragged
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.records import Template

CHUNK = 2**18
"""Lengths are read this many at a time, so that a large corpus takes little memory."""


@dataclass(frozen=True)
class Markers:
    """The special ids that a batch needs. They belong to the tokenizers."""

    src_pad: int
    trg_pad: int
    start: int
    """What the decoder reads first. It need not be <start>: T5 uses <pad>, and BART </s>."""
    src: Template
    trg: Template

    @classmethod
    def of(cls, src_tok: Tokenizer, trg_tok: Tokenizer, src_end: bool = False) -> "Markers":
        start, trg = trg_tok.decoder_start_index, trg_tok.trg_template
        if start is None or not trg.after:
            cause = "the target vocabulary lacks <start> or <end>, so its targets cannot be shifted"
            raise Enc2DecError(cause, "Add both tokens to it, or use another tokenizer.")
        src = src_tok.src_template
        if src_end and not src.after:
            if src_tok.eos_index is None:
                cause = "the source vocabulary lacks <end>, so src_end cannot add it"
                raise Enc2DecError(cause, "Turn src_end off, or use another tokenizer.")
            src = Template(src.before, (src_tok.eos_index,))
        return cls(src_tok.fill_index, trg_tok.fill_index, start, src, trg)


@dataclass(frozen=True, eq=False)
class Sequences:
    """One example per pair, or per document."""

    src_tokens: Ragged
    """The text's own tokens, with no marker added yet."""
    trg_tokens: Ragged
    markers: Markers
    rows: Ints | None
    """Each example's row in the corpus, unless example i is row i. See `indices`."""
    lines: Ints
    """Each example's line in the file."""
    empty: Bools
    """Examples with nothing on one side. They keep their place, and join no batch."""
    unit: str = "pair"

    @classmethod
    def of(cls, corpus: Corpus, src: Ragged, trg: Ragged, markers: Markers) -> "Sequences":
        return cls(src, trg, markers, None, corpus.lines, is_empty(corpus.blank, src, trg))

    def __len__(self) -> int:
        return len(self.lines)

    def __reduce__(self) -> tuple[Any, ...]:
        """Mapped arrays go by name. Of all that was worked out, only the histogram goes along."""
        sides = (self.src_tokens, self.trg_tokens)
        src, trg = (Ragged(by_name(side.ids), by_name(side.offsets)) for side in sides)
        fields = (src, trg, self.markers, self.rows, by_name(self.lines), by_name(self.empty))
        return Sequences, (*fields, self.unit), {"histogram": self.histogram}

    @property
    def mapped(self) -> bool:
        """Whether the ids lie in files, which may be larger than memory."""
        return is_mapped(self.src_tokens.ids)

    @cached_property
    def indices(self) -> Ints:
        """Each example's row in the corpus. A document has the row of its first pair."""
        return np.arange(len(self)) if self.rows is None else self.rows

    def indices_of(self, examples: Ints) -> Ints:
        return examples.astype(np.int64) if self.rows is None else self.rows[examples]

    def line_of(self, example: int) -> int:
        return int(self.lines[example])

    @cached_property
    def histogram(self) -> Histogram:
        return Histogram.of(map(self._keys, self._chunks))

    @cached_property
    def bins(self) -> Ints:
        """Each example's bin in the histogram."""
        bins = np.empty(len(self), np.min_scalar_type(len(self.histogram)))
        for chunk in self._chunks:
            bins[chunk] = self.bins_of(chunk)
        return bins

    def bins_of(self, examples: Ints | slice) -> Ints:
        return self.histogram.bins(self._keys(examples))

    def _keys(self, examples: Ints | slice) -> Ints:
        src, trg = self.src_tokens.lengths_of(examples), self.trg_tokens.lengths_of(examples)
        return as_keys(src, trg, self.empty[examples])

    @property
    def _chunks(self) -> list[slice]:
        return [slice(start, start + CHUNK) for start in range(0, len(self), CHUNK)]

    @cached_property
    def src_cells(self) -> Ints:
        """The cells a whole source fills, with its markers."""
        return self.src_tokens.lengths_of(slice(None)) + len(self.markers.src)

    @cached_property
    def trg_cells(self) -> Ints:
        """The cells a whole target fills, with its markers. <start> and <end> count as one."""
        return self.trg_tokens.lengths_of(slice(None)) + len(self.markers.trg)

    def as_documents(self, width: int) -> "Sequences":
        """Join neighbouring pairs into documents that fill at most `width` cells on either side.

        No token is put between two sentences, so the ids stay where they are, even in a pack.
        """
        markers = len(self.markers.src), len(self.markers.trg)
        starts = document_starts(self.histogram, self.bins, width, markers)
        return replace(
            self,
            src_tokens=self.src_tokens.joined(starts),
            trg_tokens=self.trg_tokens.joined(starts),
            rows=self.indices_of(starts),
            lines=self.lines[starts],
            empty=self.empty[starts],
            unit="document",
        )


def is_empty(blank: Bools, src: Ragged, trg: Ragged) -> Bools:
    """A tokenizer may also leave nothing of a side that is not blank."""
    empty: Bools = blank | (src.lengths == 0) | (trg.lengths == 0)
    return empty

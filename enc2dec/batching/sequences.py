"""A corpus as token ids, ready to be limited, ordered and padded."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.ragged import Bools, Ints, Ragged
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.base import Template

GOLDEN = 0.6180339887
"""Its multiples spread evenly between whole numbers, so document sizes need no seed."""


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
        return cls(src_tok._fill, trg_tok._fill, start, src, trg)


@dataclass(frozen=True, eq=False)
class Sequences:
    """One example per pair, or per document."""

    src_tokens: Ragged
    """The text's own tokens, with no marker added yet."""
    trg_tokens: Ragged
    markers: Markers
    indices: Ints
    """Each example's row in the corpus. A document has the row of its first pair."""
    lines: Ints
    """Each example's line in the file."""
    empty: Bools
    """Examples with nothing on one side. They keep their place, and join no batch."""
    unit: str = "pair"

    @classmethod
    def of(cls, corpus: Corpus, src: Ragged, trg: Ragged, markers: Markers) -> "Sequences":
        empty = corpus.blank | (src.lengths == 0) | (trg.lengths == 0)
        return cls(src, trg, markers, np.arange(len(corpus)), corpus.lines, empty)

    def __len__(self) -> int:
        return len(self.indices)

    @cached_property
    def src(self) -> Ragged:
        """Each whole source, inside its tokenizer's template."""
        return _wrapped(self.src_tokens, self.markers.src)

    @cached_property
    def trg(self) -> Ragged:
        """Each whole target likewise, but for the last marker, which is its <end>."""
        template = self.markers.trg
        return _wrapped(self.trg_tokens, Template(template.before, template.after[:-1]))

    @cached_property
    def src_cells(self) -> Ints:
        """The cells a whole source fills, with its markers."""
        return self.src_tokens.lengths + len(self.markers.src)

    @cached_property
    def trg_cells(self) -> Ints:
        """The cells a whole target fills: those of `trg`, and one for <start> or <end>."""
        return self.trg_tokens.lengths + len(self.markers.trg)

    def as_documents(self, width: int) -> "Sequences":
        """Join neighbouring pairs into documents that fill at most `width` cells on either side.

        Real documents vary in length, so each gets its own size, from an eighth of the width up.
        A pair that is too long or has an empty side stays alone, to be counted as before.
        """
        starts: list[int] = []
        src_room = trg_room = -1
        sizes = zip(self.src_tokens.lengths.tolist(), self.trg_tokens.lengths.tolist(), strict=True)
        for row, ((src, trg), empty) in enumerate(zip(sizes, self.empty.tolist(), strict=True)):
            if empty or src > src_room or trg > trg_room:
                size = round(width * (1 - 7 / 8 * (len(starts) * GOLDEN % 1)))
                rooms = (size - len(self.markers.src), size - len(self.markers.trg))
                src_room, trg_room = (-1, -1) if empty else rooms
                starts.append(row)
            src_room, trg_room = src_room - src, trg_room - trg
        cuts = [*starts, len(self)]
        return replace(
            self,
            src_tokens=Ragged(self.src_tokens.ids, self.src_tokens.offsets[cuts]),
            trg_tokens=Ragged(self.trg_tokens.ids, self.trg_tokens.offsets[cuts]),
            indices=self.indices[starts],
            lines=self.lines[starts],
            empty=self.empty[starts],
            unit="document",
        )


def _wrapped(rows: Ragged, template: Template) -> Ragged:
    """
    >>> _wrapped(Ragged.from_lists([[7, 8], [9]]), Template((0,), (2,))).ids.tolist()
    [0, 7, 8, 2, 0, 9, 2]
    """
    if not template:
        return rows
    places = [rows.offsets[:-1]] * len(template.before) + [rows.offsets[1:]] * len(template.after)
    markers = np.tile([*template.before, *template.after], len(rows))
    ids = np.insert(rows.ids, np.stack(places, axis=1).ravel(), markers)
    return Ragged.from_lengths(ids, rows.lengths + len(template))

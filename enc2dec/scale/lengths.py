"""A sharded corpus as two lengths a pair, which is all that an epoch is planned from."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from enc2dec.batching.sequences import Markers, Sequences
from enc2dec.batching.tokenised import Tokenised
from enc2dec.config import TokenizerSettings
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.errors import Note
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Lengths, narrowed
from enc2dec.scale.encoding import EncodedShard, encode_shards
from enc2dec.scale.tokenizers import Given, device_notes, tokenizers_for
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.notes import Unknown, side_notes
from enc2dec.workers import INLINE, Workers


def measure(
    big: ShardedCorpus,
    settings: TokenizerSettings,
    workers: Workers = INLINE,
    given: Given = (None, None),
    progress: Progress = silent,
) -> "Measured":
    """Train or load the tokenizers, and encode every pair. Pass the result as a Pipeline's corpus.

    >>> from enc2dec.corpus import Corpus
    >>> big = ShardedCorpus.of(Corpus.from_pairs([("sun", "sol"), ("sea", "mares")]), 1)
    >>> measure(big, TokenizerSettings(kind="char")).trg.lengths.tolist()
    [3, 5]
    """
    toks = tokenizers_for(big, settings, workers, given, progress)
    shards = encode_shards(big, toks, settings, workers, progress, keep_ids=False)
    parts = [EncodedShard(s.ids, s.unknown, narrowed(s.lines), s.empty) for s in shards]
    return Measured(big, toks, settings, parts)


class Measured(Tokenised):
    """`src` and `trg` have `lengths`, and no ids. `unknown` holds the source's and the target's."""

    def __init__(
        self,
        big: ShardedCorpus,
        toks: tuple[Tokenizer, Tokenizer],
        settings: TokenizerSettings,
        parts: Sequence[EncodedShard],
    ) -> None:
        super().__init__()
        self.big, self._toks, self._settings = big, toks, settings
        self.name, self.paths, self.monolingual = big.name, big.files, big.monolingual
        self.lines = np.concatenate([part.lines for part in parts])
        self.empty = np.concatenate([part.empty for part in parts])
        self.src, self.trg = (
            Lengths(np.concatenate([part.ids[side].lengths for part in parts])) for side in (0, 1)
        )
        self.unknown = tuple(_total([part.unknown[side] for part in parts]) for side in (0, 1))

    @property
    def src_tok(self) -> Tokenizer:
        return self._toks[0]

    @property
    def trg_tok(self) -> Tokenizer:
        return self._toks[1]

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        notes = list(self.big.notes)
        for name, tok, unknown in zip(("Source", "Target"), self._toks, self.unknown, strict=True):
            notes += side_notes(name, tok.notes + device_notes(tok, self._settings), unknown)
        return tuple(notes)

    def _with_markers(self, markers: Markers) -> Sequences:
        return Sequences(self.src, self.trg, markers, None, self.lines, self.empty)


def _total(parts: Sequence[Unknown]) -> Unknown:
    lines = np.concatenate([part.lines for part in parts])
    return Unknown(sum(part.count for part in parts), sum(part.tokens for part in parts), lines)

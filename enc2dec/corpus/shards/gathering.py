"""From drafts to a sharded corpus, by way of the first pass."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from enc2dec.corpus.corpus import Corpus, refuse_empty
from enc2dec.corpus.read import name_of
from enc2dec.corpus.shards.draft import Draft
from enc2dec.corpus.shards.fingerprint import fingerprint_of
from enc2dec.corpus.shards.index import LineIndex
from enc2dec.corpus.shards.notes import Notes
from enc2dec.corpus.shards.one_file import refuse_widths
from enc2dec.corpus.shards.pieces import OddWidth, Rows
from enc2dec.corpus.shards.shard import Shard
from enc2dec.corpus.shards.sharded import Part, ShardedCorpus
from enc2dec.corpus.shards.survey import survey
from enc2dec.errors import Note
from enc2dec.progress import Progress
from enc2dec.workers import Workers


def gather(
    drafts: Sequence[Draft],
    paths: Sequence[str],
    told: Sequence[Note],
    workers: Workers,
    progress: Progress,
) -> ShardedCorpus:
    """`paths` are as they were given, and `told` are the notes about those."""
    blank, notes = _describe(drafts, paths), Notes(name_of(paths), paths)
    befores = list(accumulate((draft.lines for draft in drafts), initial=0))
    pieces = [piece for draft in drafts for piece in draft.pieces]
    found = workers.map(survey, pieces, progress=progress, task="Reading the corpus")
    shards, surveys, rows = [], [], 0
    for draft, before in zip(drafts, befores, strict=False):
        notes.turn_to(draft.names, before)
        for note in draft.notes:
            notes.add(note)
        for piece in draft.pieces:
            try:
                each = next(found)
            except OddWidth:
                assert isinstance(piece, Rows)
                spans = [other.span for other in draft.pieces if isinstance(other, Rows)]
                refuse_widths(spans, piece.dialect, piece.layout.top)
                raise
            for code, path, lines in each.listed:
                notes.add_lines(code, path, lines)
            if each.index.count:
                shards.append(Shard(rows, rows := rows + each.index.count, piece, blank, before))
                surveys.append(replace(each, listed=[]))
    for note in told:
        notes.add(note)
    refuse_empty(rows, notes.count("empty-side"), blank.name)
    placed = zip(surveys, shards, strict=True)
    index = LineIndex.joined((each.index, shard.lines_before) for each, shard in placed)
    parts = tuple(
        Part((draft.names[0], draft.names[-1]), before, draft.line_counts)
        for draft, before in zip(drafts, befores, strict=False)
    )
    src, trg = (sum(each.characters[side] for each in surveys) for side in (0, 1))
    fingerprint = fingerprint_of((each.remainders for each in surveys), index)
    big = ShardedCorpus(tuple(shards), index, (), parts, fingerprint, (src, trg))
    return replace(big, notes=notes.merged(big.locate))


def _describe(drafts: Sequence[Draft], paths: Sequence[str]) -> Corpus:
    counts = [draft.line_counts for draft in drafts if draft.line_counts]
    totals = sum(src for src, _ in counts), sum(trg for _, trg in counts)
    return Corpus(
        (),
        (),
        np.empty(0, np.int64),
        name=name_of(paths),
        paths=(paths[0], paths[-1]),
        line_counts=totals if counts else None,
        monolingual=drafts[0].monolingual,
    )

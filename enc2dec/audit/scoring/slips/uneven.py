"""Where two files of unequal length part.

The slips found from the words say it best. But they need the scores, and can fail, so
`parting.py` has a second try.
"""

from collections.abc import Sequence

import numpy as np

from enc2dec.audit.access import AnyCorpus
from enc2dec.audit.columns import rows_of
from enc2dec.audit.numbering import Numbering, Uneven
from enc2dec.audit.records import Finding, Slip
from enc2dec.audit.scoring.arrays import Floats
from enc2dec.audit.scoring.slips.parting import by_length, by_scores
from enc2dec.ragged import Ints
from enc2dec.text import counted

NEAR = 10
"""Rows. Faults as close as this cannot be told apart."""
_NAMED = 3  # pairs of files that a message spells out


def uneven_files(
    corpus: AnyCorpus, sizes: Sequence[Ints], slips: Sequence[Slip], scores: Floats
) -> tuple[Finding, tuple[Slip, ...]]:
    """The finding for files that differ in length, and the slips, with any that lengths add."""
    numbering, apart, said = Numbering.of(corpus), np.zeros(len(corpus), bool), []
    for files in numbering.uneven():
        inside = [s for s in slips if s.first_row < files.stop and s.last_row >= files.start]
        row, basis, tail = _for_good(corpus, files, sizes, inside, scores)
        if tail:
            slips = [s for s in slips if s.last_row < tail.first_row or s.first_row >= files.stop]
            slips = sorted([*slips, tail], key=lambda slip: slip.first_row)
        # Before they part for good, they may part and meet again. What is in step is not flagged.
        apart[row : files.stop] = True
        for slip in inside:
            if slip.first_row < row - NEAR:
                apart[max(files.start, _start(slip)) : slip.last_row + 1] = True
        first = files.start + int(apart[files.start : files.stop].argmax())
        where = "only where the shorter one ends, at" if first == min(files.ends) else "near"
        where += f" {numbering.name([first])}"
        again = f" They part for the last time near {numbering.name([row])}."
        verdict = (
            f"Judging by {basis}, which is a heuristic, they part {where}."
            + again * (not apart[first:row].all())
            if basis
            else "Line lengths do not show where they part, but the scores may."
        )
        (src, trg), (ours, theirs) = files.paths, files.line_counts
        said.append(f"{src} has {counted(ours, 'line')} but {trg} has {theirs:,}. {verdict}")
    more = f" In all, {len(said):,} pairs of files differ in length." * (len(said) > _NAMED)
    message = " ".join(said[:_NAMED]) + more
    remedy = "Find the missing, split or joined line: training needs equal line counts."
    found = Finding.at(corpus, {"both": rows_of(apart)}, "uneven", "error", message, remedy)
    return found, tuple(slips)


def _for_good(
    corpus: AnyCorpus, files: Uneven, sizes: Sequence[Ints], slips: Sequence[Slip], scores: Floats
) -> tuple[int, str, Slip | None]:
    """The row from which they stay apart, what shows it, and any slip that lengths propose."""
    start, (src, trg) = files.start, files.ends
    if slips and slips[-1].offset == trg - src and slips[-1].last_row >= src - NEAR:
        return max(start, _start_of_last_run(slips, scores)), "their words", None
    if found := by_length(sizes[0][start:src], sizes[1][start:trg]):
        row, rejoined = found
        tail = None if rejoined is None else Slip.of(corpus, start + rejoined, src - 1, trg - src)
        return start + row, "line lengths", tail
    basis = "the scores" if len(scores) else ""
    return start + by_scores(scores[start : min(src, trg)]), basis, None


def _start_of_last_run(slips: Sequence[Slip], scores: Floats) -> int:
    """Each lost line starts a new slip, so the files part where the first of the chain starts."""
    at = len(slips) - 1
    while at and not _in_step(slips[at - 1], slips[at], scores):
        at -= 1
    return _start(slips[at])


def _in_step(slip: Slip, later: Slip, scores: Floats) -> bool:
    """Whether the files meet between two slips, where pairs then score better than slipped ones.

    Sources whose targets were lost lie between them too, and do not count.
    """
    between = scores[slip.last_row + 1 : later.first_row + min(0, later.offset - slip.offset)]
    slipped = scores[slip.first_row : slip.last_row + 1]
    return len(between) >= NEAR and bool(np.median(between) > np.quantile(slipped, 0.75))


def _start(slip: Slip) -> int:
    return slip.first_row + min(0, slip.offset)

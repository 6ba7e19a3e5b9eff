"""Working on bins of lengths gives what working on each pair would."""

import numpy as np
import pytest

from enc2dec.batching import documents, sequences
from enc2dec.batching.limits import apply_limits, count_losses
from enc2dec.batching.sequences import Markers, Sequences
from enc2dec.config import BatchSettings
from enc2dec.ragged import Lengths, narrowed
from enc2dec.tokenization.records import Template

MARKERS = Markers(0, 0, 1, Template(), Template((), (2,)))


def of_lengths(src, trg):
    lines, empty = np.arange(len(src)) + 1, (src == 0) | (trg == 0)
    return Sequences(Lengths(narrowed(src)), Lengths(narrowed(trg)), MARKERS, None, lines, empty)


@pytest.mark.parametrize(("count", "longest"), [(1, 2), (500, 6), (3000, 127), (70_000, 32_767)])
def test_each_pair_meets_its_own_fate(monkeypatch, count, longest):
    """The longest lengths fill their type, and the bins outgrow one byte and then two."""
    monkeypatch.setattr(sequences, "CHUNK", count // 3 + 1)
    src, trg = np.random.default_rng(count).integers(0, longest + 1, (2, count))
    src[0] = trg[0] = longest
    pairs, limit = of_lengths(src, trg), longest // 2 + 1
    fit = apply_limits(pairs, BatchSettings(src_max=limit))
    usable, losses = (src > 0) & (trg > 0), count_losses(pairs, fit)
    assert np.array_equal(fit.src_cells, np.minimum(src, limit) * usable)
    assert np.array_equal(fit.trg_cells, (trg + 1) * usable)
    assert np.array_equal(losses.cut, np.flatnonzero(usable & (src > limit)) + 1)
    assert losses.src_tokens == (src - limit).clip(0) @ usable
    assert np.array_equal(fit.take(np.arange(count)[::-2]).kept, usable[::-2])


def test_compiled_and_plain_code_join_the_same_documents(monkeypatch):
    pairs = of_lengths(*np.random.default_rng(0).integers(0, 40, (2, 5000)))
    plain = pairs.as_documents(300)
    monkeypatch.setattr(documents, "LARGE", 0)
    assert np.array_equal(pairs.as_documents(300).indices, plain.indices)
    assert 127 < plain.trg_cells.max() <= 300
    assert plain.src_cells.sum() == pairs.src_cells.sum()

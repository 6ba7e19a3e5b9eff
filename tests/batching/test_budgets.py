"""Filling batches to a number of tokens or of bytes."""

from itertools import pairwise

import hypothesis
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enc2dec import (
    Config,
    Corpus,
    Enc2DecError,
    Enc2DecWarning,
    ModelSpec,
    Pipeline,
    make_loader,
    measure_memory,
    train_tokenizer,
)
from enc2dec.batching import budget
from enc2dec.config import BatchSettings
from enc2dec.memory import PRESETS, cost_model

TOK = train_tokenizer(["abcd"], kind="char")
SIZES = {"d_model": 16, "heads": 2, "d_ff": 32, "encoder_layers": 1, "decoder_layers": 1}
SPEC = ModelSpec(**SIZES, src_vocab_size=len(TOK), trg_vocab_size=len(TOK))
COST = cost_model(SPEC)


def corpus_of(lengths):
    return Corpus.from_pairs([("a" * src, "b" * trg) for src, trg in lengths])


@hypothesis.settings(max_examples=50)
@given(
    shapes=st.lists(st.tuples(st.integers(1, 30), st.integers(1, 30)), min_size=1, max_size=60),
    rows=st.integers(1, 12),
    batch_size=st.none() | st.integers(1, 20),
    max_tokens=st.none() | st.integers(30, 300),
)
def test_a_batch_is_within_every_bound_and_has_no_room_left(shapes, rows, batch_size, max_tokens):
    (src, trg), most = np.array(shapes).T, int(COST.peak(rows, 30, 30))
    settings = BatchSettings(batch_size=batch_size, max_tokens=max_tokens, max_memory=most)

    def fits(start, stop):
        count, widths = stop - start, (src[start:stop].max(), trg[start:stop].max())
        small = count <= (batch_size or 99) and count * max(widths) <= (max_tokens or 9999)
        return small and COST.peak(count, *widths) <= most

    offsets = budget.batch_offsets(src, trg, settings, COST.max_rows).tolist()
    assert (offsets[0], offsets[-1]) == (0, len(shapes))
    for start, stop in pairwise(offsets):
        assert fits(start, stop)
        assert stop == len(shapes) or not fits(start, stop + 1)


@pytest.mark.filterwarnings("ignore::enc2dec.Enc2DecWarning")
@pytest.mark.parametrize("order", ["shuffle", "bucket"])
def test_with_very_many_widths_exactly_those_that_fit_are_kept(order, monkeypatch):
    lengths = np.random.default_rng(0).integers(1, 900, (1500, 2))
    alone = COST.peak(1, lengths[:, 0], lengths[:, 1] + 1)
    most = int(np.quantile(alone, 0.8))
    options = {"max_memory": most, "model": SPEC, "order": order}
    plan = make_loader(corpus_of(lengths), TOK, TOK, **options).plan
    assert sorted(plan.batches.ids) == np.flatnonzero(alone <= most).tolist()
    assert COST.peak(plan.rows, plan.src_width, plan.trg_width).max() <= most

    monkeypatch.setattr(budget, "LARGE", 0)
    compiled = make_loader(corpus_of(lengths), TOK, TOK, **options).plan
    assert compiled.batches.offsets.tolist() == plan.batches.offsets.tolist()


@pytest.mark.filterwarnings("ignore::enc2dec.Enc2DecWarning")
def test_a_real_step_on_the_worst_batch_fills_the_budget(sample):
    most = 3_000_000
    batching = {"max_memory": most, "order": "bucket", "pad_to_multiple_of": 8}
    pipe = Pipeline(
        Config(tokenizer={"kind": "char"}, model=SIZES, batching=batching), corpus=sample
    )
    memory = pipe.memory()
    batch = list(pipe.loader())[memory.worst]
    measured = measure_memory(pipe.spec, *batch.src.shape, batch.trg_in.shape[1]).peak_bytes
    assert 0.9 * most < measured <= 1.01 * most


def test_a_pair_over_max_memory_is_reported_by_line():
    corpus, most = corpus_of([(3, 3), (200, 200), (2, 2), (400, 1)]), int(COST.peak(8, 8, 8))
    with pytest.warns(Enc2DecWarning) as caught:
        loader = make_loader(corpus, TOK, TOK, max_tokens=300, max_memory=most, model=COST)
    notes = [(note.code, note.lines) for note in loader.notes]
    assert (notes, len(caught)) == ([("over-budget", (4,)), ("over-memory", (2,))], 2)
    assert [sorted(batch.indices.tolist()) for batch in loader] == [[0, 2]]

    config = Config(model=SIZES, batching={"max_memory": most})
    pipe = Pipeline(config, corpus=corpus, src_tok=TOK, trg_tok=TOK)
    assert "max_memory" in pipe.follow_line(2).left_out
    assert pipe.follow("a" * 15, "b" * 15).memory.peak_bytes <= most


def test_a_presets_name_takes_the_tokenizers_sizes():
    spec = ModelSpec(**dict(PRESETS["tiny"]), src_vocab_size=len(TOK), trg_vocab_size=len(TOK))
    most = int(cost_model(spec).peak(100, 20, 21))
    loader = make_loader(corpus_of([(20, 20)] * 250), TOK, TOK, max_memory=most, model="tiny")
    assert loader.plan.rows.tolist() == [100, 100, 50]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_memory": "1GiB"}, "max_memory needs a model"),
        ({"model": "base"}, "only used to fill max_memory"),
        ({"max_memory": "1GiB", "model": "huge"}, "no model .huge.*tiny"),
        ({"max_memory": "lots", "model": "base"}, "a size such as 8GiB"),
        ({"max_memory": "1MiB", "model": "base"}, "no pair fits max_memory.*smaller model.*line 1"),
        ({"max_tokens": 6, "pad_to_multiple_of": 8}, "no pair fits max_tokens.*8 wide"),
        ({"pad_to_multiple_of": 10**9}, "pad_to_multiple_of cannot be.*4096"),
        ({"left_pad": True}, "'none', 'src', 'trg' or 'both'"),
    ],
)
def test_impossible_budgets(options, message):
    with pytest.raises(Enc2DecError, match=message):
        make_loader(corpus_of([(3, 3)]), TOK, TOK, **options)


def test_bucketed_multi30k_is_under_3_percent_padding_in_125_batches(multi30k):
    config = Config(
        tokenizer={"vocab_size": 8000}, batching={"max_tokens": 4096, "order": "bucket"}
    )
    loader, orders = Pipeline(config, corpus=multi30k).loader(), []
    for _ in range(2):
        batches = list(loader)
        tensors = [tensor for batch in batches for tensor in (batch.src, batch.trg_out)]
        cells = [tensor.numel() for tensor in tensors]
        assert sum(int((tensor == 0).sum()) for tensor in tensors) < 0.03 * sum(cells)
        assert len(batches) <= 125
        assert max(cells) <= 4096
        orders.append([row for batch in batches for row in batch.indices.tolist()])
        widths = [batch.src.shape[1] for batch in batches]
        assert abs(np.corrcoef(widths, range(len(widths)))[0, 1]) < 0.3
    assert orders[0] != orders[1]
    assert sorted(orders[0]) == sorted(orders[1]) == list(range(len(multi30k)))

"""What the memory page computes, checked against the batches that the loader really yields."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enc2dec import Config, Corpus, Enc2DecError, Pipeline, predict_memory

pytestmark = pytest.mark.filterwarnings("ignore::enc2dec.Enc2DecWarning")
LIMIT = st.none() | st.integers(2, 12)


@pytest.fixture(scope="module")
def pipe():
    return Pipeline(Config(tokenizer={"vocab_size": 800}, batching={"batch_size": 32}))


def peaks_of(pipe):
    shapes = [(*batch.src.shape, batch.trg_in.shape[1]) for batch in pipe.loader()]
    return np.array([predict_memory(pipe.spec, *shape).peak_bytes for shape in shapes])


@settings(max_examples=40)
@given(
    lengths=st.lists(st.tuples(st.integers(0, 14), st.integers(1, 14)), max_size=12),
    limits=st.fixed_dictionaries({"src_max": LIMIT, "trg_max": LIMIT, "max_tokens": LIMIT}),
    src_end=st.booleans(),
)
def test_the_ledger_lists_exactly_what_the_loader_does_not_yield(lengths, limits, src_end):
    corpus = Corpus.from_pairs([("a", "b"), *(("a" * s, "b" * t) for s, t in lengths)])
    config = Config(tokenizer={"kind": "char"}, batching={**limits, "src_end": src_end})
    pipe = Pipeline(config, corpus=corpus)
    ledger, (a, b) = pipe.ledger(), (pipe.src_tok.vocab["a"], pipe.trg_tok.vocab["b"])
    for mode in ("cut", "cut-keep-end", "drop"):
        missing = {pair.line: [len(pair.src), len(pair.trg)] for pair in corpus if pair.src}
        ends = len(missing)
        for batch in pipe.replace(batching={"overflow": mode}).loader():
            ends -= int((batch.trg_out == pipe.trg_tok.eos_index).sum())
            for row, src, trg in zip(batch.indices.tolist(), batch.src, batch.trg_out, strict=True):
                missing[row + 1][0] -= int((src == a).sum())
                missing[row + 1][1] -= int((trg == b).sum())
        entries = ledger.under(mode)
        listed = [r for e in entries for r in zip(e.lines, e.src_tokens, e.trg_tokens, strict=True)]
        assert sorted(row for row in listed if any(row[1:])) == [
            (line, *lost) for line, lost in missing.items() if any(lost)
        ]
        assert sum(entry.ends for entry in entries) == ends


def test_the_ledger_names_each_cause_and_counts_early_ends():
    pairs = [("aaaaa", "b"), ("a", "bbbbb"), ("aaaaa", "bbbbb"), ("a", "b")]
    config = Config(tokenizer={"kind": "char"}, batching={"src_max": 3, "trg_max": 3})
    entries = Pipeline(config, corpus=Corpus.from_pairs(pairs)).ledger().under("cut-keep-end")
    assert [(e.cause, e.lines.tolist(), e.early_ends) for e in entries] == [
        ("src_max", [1], 0),
        ("trg_max", [2], 1),
        ("both limits", [3], 1),
    ]


def test_the_first_overflow_is_the_loaders_and_its_culprits_cause_it(pipe):
    pipe = pipe.replace(memory={"capacity": "8GiB"})
    overflow, budget = pipe.overflow(), pipe.cost.tensor_budget(8 << 30)
    over = np.flatnonzero(peaks_of(pipe) > budget)
    assert (overflow.batch, overflow.count) == (over[0], len(over))

    batch = list(pipe.loader())[overflow.batch]

    def without(culprits):
        rest = ~np.isin(batch.indices.numpy(), culprits)
        widths = int(batch.src_lengths[rest].max()), int(batch.trg_lengths[rest].max())
        return predict_memory(pipe.spec, len(rest), *widths).peak_bytes

    assert without(overflow.culprits) <= budget < without(overflow.culprits[:-1])


def test_an_overflow_may_be_absent_or_nobodys_fault(pipe):
    assert pipe.replace(memory={"capacity": "80GiB"}).overflow() is None
    hopeless = pipe.replace(memory={"capacity": "600MiB"}).overflow()
    assert (hopeless.batch, len(hopeless.culprits), hopeless.rows_that_fit) == (0, 0, 0)
    with pytest.raises(Enc2DecError, match="capacity"):
        pipe.overflow()


@pytest.mark.parametrize("batching", [{}, {"overflow": "drop", "max_tokens": 300}])
def test_each_square_of_the_map_is_the_epoch_under_its_limits(pipe, batching):
    cells = pipe.replace(batching=batching).limit_map().cells
    assert len(cells) == 36
    for (src_max, trg_max), cell in list(cells.items())[::7]:
        limited = pipe.replace(batching={**batching, "src_max": src_max, "trg_max": trg_max})
        assert cell.peak_bytes == peaks_of(limited).max()
        assert cell.token_share == limited.plan().losses.token_share


def test_attention_takes_over_where_the_prediction_says(pipe):
    def leader(length):
        parts = predict_memory(pipe.spec, 32, length, length).parts
        return max(parts, key=parts.get)

    takeover = pipe.growth(rows=32).takeover
    assert (leader(takeover - 1), leader(takeover)) == ("activations", "attention")
    assert pipe.replace(model={"arch": "gru"}).growth(rows=32).takeover != takeover


def test_moving_a_limit_does_not_sweep_the_limits_again(pipe):
    assert pipe.replace(batching={"src_max": 30}).tradeoff() is pipe.tradeoff()
    assert pipe.replace(model={"d_ff": 64}).tradeoff() is not pipe.tradeoff()

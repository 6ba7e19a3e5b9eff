import warnings
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import assume, given
from hypothesis import strategies as st

from enc2dec import Corpus, Enc2DecError, Enc2DecWarning, make_loader, train_tokenizer
from enc2dec.config import ModelSettings
from enc2dec.tokenization.char import CharTokenizer
from enc2dec.vocab import Vocabulary

TOK = train_tokenizer(["abcd"], kind="char")
A, B, C, D = 4, 5, 6, 7
PAD, START, END = 0, 1, 2


def loader_of(targets, **options):
    corpus = Corpus.from_pairs([(text, text) for text in targets])
    return make_loader(corpus, TOK, TOK, **{"order": "file", **options})


def test_the_shift_and_the_padding():
    loader = loader_of(["a", "ab"])
    (batch,) = loader
    assert isinstance(loader, torch.utils.data.DataLoader)
    assert batch.src.tolist() == [[A, PAD], [A, B]]
    assert batch.trg_in.tolist() == [[START, A, PAD], [START, A, B]]
    assert batch.trg_out.tolist() == [[A, END, PAD], [A, B, END]]
    assert (batch.src_lengths.tolist(), batch.trg_lengths.tolist()) == ([1, 2], [2, 3])
    assert {tensor.dtype for tensor in vars(batch).values()} == {torch.int64}


@pytest.mark.parametrize(
    ("overflow", "trg_out", "lost_tokens", "codes"),
    [
        ("cut", [A, B, C], 1, ["cut", "no-end"]),
        ("cut-keep-end", [A, B, END], 2, ["cut"]),
        ("drop", None, 4, ["dropped"]),
    ],
)
def test_overflow(overflow, trg_out, lost_tokens, codes):
    loader = loader_of(["a", "abcd"], trg_max=3, overflow=overflow)
    (batch,) = loader
    assert batch.trg_in[1:].tolist() == ([[START, A, B]] if trg_out else [])
    assert batch.trg_out[1:].tolist() == ([trg_out] if trg_out else [])
    assert loader.plan.losses.trg_tokens == lost_tokens
    assert [(note.code, note.lines) for note in loader.notes] == [(code, (2,)) for code in codes]


def slowly(src, trg, src_max, trg_max, overflow):
    """One pair's three rows, from the definitions, with lists."""
    src, trg = TOK.encode(src), TOK.encode(trg)
    rows = src[:src_max], [START, *trg][:trg_max], [*trg, END][:trg_max]
    if not (src and trg) or (overflow == "drop" and (rows[0], rows[2]) != (src, [*trg, END])):
        return None
    return (*rows[:2], [*rows[2][:-1], END]) if overflow == "cut-keep-end" else rows


@given(
    pairs=st.lists(st.tuples(*[st.text("abcd", max_size=9)] * 2), min_size=1, max_size=25),
    src_max=st.none() | st.integers(1, 9),
    trg_max=st.none() | st.integers(2, 9),
    overflow=st.sampled_from(["cut", "cut-keep-end", "drop"]),
    order=st.sampled_from(["file", "shuffle", "sorted", "bucket"]),
    batch_size=st.none() | st.integers(1, 6),
    max_tokens=st.none() | st.integers(4, 30),
)
def test_every_pair_is_in_one_batch_or_accounted_for(
    pairs, order, batch_size, max_tokens, **limits
):
    wanted = {row: slowly(*pair, **limits) for row, pair in enumerate(pairs)}
    wanted = {row: r for row, r in wanted.items() if r and max(map(len, r)) <= (max_tokens or 99)}
    assume(wanted)
    with warnings.catch_warnings(action="ignore"):
        loader = make_loader(
            Corpus.from_pairs(pairs), TOK, TOK, batch_size, max_tokens, order=order, **limits
        )
    plan, batches, seen, pads = loader.plan, list(loader), [], 0
    assert len(batches) == len(plan)
    for number, batch in enumerate(batches):
        tensors, rows = (batch.src, batch.trg_in, batch.trg_out), batch.indices.tolist()
        for which, tensor in enumerate(tensors):
            lists = [torch.tensor(wanted[row][which]) for row in rows]
            assert torch.equal(tensor, torch.nn.utils.rnn.pad_sequence(lists, batch_first=True))
        assert plan.shape(number) == (*batch.src.shape, batch.trg_in.shape[1])
        assert len(rows) <= (batch_size or 64)
        assert max(tensor.numel() for tensor in tensors) <= (max_tokens or 9999)
        seen += rows
        pads += int((batch.src == PAD).sum() + (batch.trg_out == PAD).sum())
    assert sorted(seen) == list(wanted)
    assert pads == plan.pad_cells.sum()

    losses = plan.losses
    left_out = np.concatenate([losses.empty, losses.dropped, losses.over_budget]) - 1
    assert sorted([*seen, *left_out]) == list(range(len(pairs)))
    fed = sum(len(src) + len(out) - (END in out) for src, _, out in wanted.values())
    assert losses.total_tokens - losses.src_tokens - losses.trg_tokens == fed


def test_pairs_with_an_empty_side_are_left_out_by_line():
    corpus = Corpus.from_pairs([("a", "a"), (" ", "b"), ("c", "")])
    with pytest.warns(Enc2DecWarning, match=r"empty side \(lines 2, 3\)"):
        assert [batch.indices.tolist() for batch in make_loader(corpus, TOK, TOK)] == [[0]]


def test_a_pair_wider_than_the_budget_is_reported():
    with pytest.warns(Enc2DecWarning, match=r"max_tokens \(line 2\)"):
        loader = loader_of(["aaa", "a" * 9, "aa"], max_tokens=8)
    assert [batch.indices.tolist() for batch in loader] == [[0, 2]]


def test_buckets_need_no_padding():
    assert loader_of(["a", "a" * 9] * 2, batch_size=2, order="bucket").plan.padding_share == 0


def test_end_is_scored_when_it_is_also_the_padding():
    tok = CharTokenizer(Vocabulary({"<start>": 0, "<end>": 1, "a": 2}))
    (batch,) = make_loader(Corpus.from_pairs([("a", "a"), ("aa", "aa")]), tok, tok, order="file")
    assert batch.trg_out.tolist() == [[2, 1, 1], [2, 2, 1]]
    assert batch.for_transformers()["labels"].tolist() == [[2, 1, -100], [2, 2, 1]]


@pytest.mark.parametrize("order", ["shuffle", "bucket"])
def test_each_pass_is_the_next_epoch_and_can_be_repeated(order):
    def one_pass(loader):
        promised, rows = len(loader), [batch.indices.tolist() for batch in loader]
        assert promised == len(rows)
        return rows

    texts = ["a" * (1 + n * 7 % 11) for n in range(60)]
    loader, twin = (loader_of(texts, order=order, max_tokens=40) for _ in range(2))
    before = torch.get_rng_state()
    first, second = one_pass(loader), one_pass(loader)
    twin.set_epoch(1)
    assert first != second == one_pass(twin)
    assert first != one_pass(loader_of(texts, order=order, max_tokens=40, seed=1))
    assert torch.equal(before, torch.get_rng_state())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": "random"}, "'file', 'shuffle', 'sorted' or 'bucket'"),
        ({"batch_size": 0}, "batch_size cannot be 0"),
        ({"max_tokens": 2}, "no pair fits max_tokens.*line 1"),
        ({"src_max": 1, "overflow": "drop"}, "no pair fits src_max"),
        ({"device": "cuda:63"}, "finds no device cuda:63"),
    ],
)
def test_impossible_settings(options, message):
    with pytest.raises(Enc2DecError, match=message):
        loader_of(["abc"], **options)


def test_one_text_alone_is_warned_of_at_the_callers_line():
    corpus = replace(Corpus.from_pairs([("ab", "ab")]), monolingual=True)
    with pytest.warns(Enc2DecWarning, match="learn only to copy") as caught:
        make_loader(corpus, TOK, TOK)
    assert [warning.filename for warning in caught] == [__file__]


def test_a_models_settings_fill_a_memory_budget_as_its_name_does():
    named, described = (
        loader_of(["abcd" * 20] * 50, max_memory="1GiB", model=model).plan.rows.tolist()
        for model in ("base", ModelSettings())
    )
    assert named == described
    assert len(named) > 1

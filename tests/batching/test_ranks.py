import json
import os
import subprocess
import sys
import warnings
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enc2dec import Corpus, Enc2DecError, Enc2DecWarning, Pipeline, make_loader, train_tokenizer

TOK = train_tokenizer(["a"], kind="char")
FIXTURES = Path(__file__).parent.parent / "fixtures"


def loader_of(widths, **options):
    corpus = Corpus.from_pairs([("a" * width, "a" * max(1, width - 1)) for width in widths])
    return make_loader(corpus, TOK, TOK, **options)


def rows(batches):
    return [batch.indices.tolist() for batch in batches]


@given(
    st.lists(st.integers(2, 12), min_size=1, max_size=40),
    st.integers(1, 6),
    st.sampled_from(["file", "shuffle", "sorted", "bucket"]),
    st.sampled_from([{"batch_size": 1}, {"batch_size": 4}, {"max_tokens": 12}, {"max_tokens": 40}]),
)
def test_ranks_take_equal_steps_and_lose_no_pair(widths, ranks, order, budget):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        loaders = [
            loader_of(widths, order=order, rank=rank, world_size=ranks, **budget)
            for rank in range(ranks)
        ]
    assert len(caught) == ranks * bool(loaders[0].repeats)
    for _epoch in range(2):
        (steps,), (repeats,) = set(map(len, loaders)), {loader.repeats for loader in loaders}
        passes = [list(loader) for loader in loaders]
        assert {len(batches) for batches in passes} == {steps}
        batches = [batch for batches in passes for batch in batches]
        seen = Counter(row for batch in rows(batches) for row in batch)
        assert sorted(seen) == list(range(len(widths)))
        assert seen.total() == len(widths) + repeats
        assert repeats < ranks
        assert not repeats or len(batches) == seen.total()  # only when no batch can be halved
        for batch in batches:
            assert 0 < len(batch.src) <= budget.get("batch_size", 99)
            assert batch.src.numel() <= budget.get("max_tokens", 999)


def test_long_and_short_pairs_by_turns_on_two_ranks():
    options = {"max_tokens": 8, "order": "sorted", "world_size": 2}
    first, second = (loader_of([8, 1, 8, 1, 8, 1], rank=rank, **options) for rank in (0, 1))
    assert len(first) == len(second) == len(list(first)) == len(list(second)) == 2


def test_a_repeat_is_named_by_its_line():
    with pytest.warns(Enc2DecWarning, match=r"repeats 1 pair \(line 1\)"):
        loader = loader_of([2, 3, 4], batch_size=1, order="file", rank=0, world_size=2)
    assert [(note.code, note.lines) for note in loader.notes] == [("repeated", (1,))]


@pytest.mark.parametrize("order", ["file", "shuffle", "sorted", "bucket"])
def test_ranks_have_similar_costs(order):
    widths = np.random.default_rng(0).lognormal(3, 0.6, 6000).astype(int) + 2
    options = {"batch_size": 16, "order": order, "world_size": 4}
    costs = np.array([loader_of(widths, rank=rank, **options).plan.cells for rank in range(4)])
    totals = costs.sum(axis=1)
    assert totals.max() < 1.05 * totals.min()
    if order != "file":
        assert costs.max(axis=0).sum() < 1.05 * totals.mean()  # little waiting for the slowest
    if order in ("shuffle", "bucket"):
        assert abs(np.corrcoef(costs[0], np.arange(costs.shape[1]))[0, 1]) < 0.3


@pytest.mark.parametrize(
    "options",
    [{}, {"resident": True}, {"num_workers": 1, "persistent_workers": True}, {"num_workers": 1}],
)
def test_a_state_resumes_on_the_very_next_batch(options):
    def fresh():
        return loader_of(range(2, 30), max_tokens=90, rank=1, world_size=2, **options)

    loader, states, seen = fresh(), [], []
    for _epoch in range(4):
        for batch in loader:
            states.append(json.loads(json.dumps(loader.state_dict())))
            seen += rows([batch])
    resumed = fresh()
    for done, state in enumerate(states, 1):
        if state["epoch"] < 2:
            resumed.load_state_dict(state)
            assert resumed.state_dict() == state
            rest = rows(resumed) + rows(islice(resumed, 1))
            assert rest == seen[done : done + len(rest)]


def test_a_state_outlives_a_break_and_set_epoch():
    loader, expected = (loader_of(range(2, 12), batch_size=2) for _ in range(2))
    first, second = rows(expected), rows(expected)
    assert expected.state_dict() | {"signature": ""} == loader.state_dict() | {
        "epoch": 2,
        "signature": "",
    }
    assert rows(islice(loader, 2)) == first[:2]
    state = loader.state_dict()
    for step, epoch, rest in [(2, 0, first[2:]), (2, 1, second), (5, 0, [])]:
        loader.load_state_dict(state | {"step": step})
        loader.set_epoch(epoch)
        assert rows(loader) == rest
    assert rows(loader) == second


def test_a_stored_state_still_resumes():
    stored = json.loads((FIXTURES / "loader-state-v1.json").read_text())
    loader = loader_of(range(2, 30), max_tokens=90, order="bucket", seed=5, rank=1, world_size=2)
    loader.load_state_dict(stored["state"])
    assert rows(loader) == stored["rest"]


@pytest.mark.parametrize(
    ("options", "change", "words"),
    [
        ({"seed": 1}, {}, "other batches"),
        ({"src_max": 3}, {}, "other batches"),
        ({"rank": 0, "world_size": 2}, {}, "on 1 rank, not 2"),
        ({}, {"step": 6}, "step 6 of an epoch of 5"),
        ({}, {"epoch": -1}, "epoch cannot be -1"),
        ({}, {"signature": None}, "signature cannot be"),
        ({}, {"version": 2}, "format version 2"),
    ],
)
def test_a_state_from_elsewhere_is_refused(options, change, words):
    state = loader_of(range(2, 12), batch_size=2).state_dict() | change
    with pytest.raises(Enc2DecError, match=words):
        loader_of(range(2, 12), batch_size=2, **options).load_state_dict(state)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"distributed": True}, "init_process_group"),
        ({"rank": 1}, "world_size cannot be"),
        ({"rank": 2, "world_size": 2}, "from 0 to 1"),
    ],
)
def test_an_impossible_rank_is_refused(options, words):
    with pytest.raises(Enc2DecError, match=words):
        Pipeline().loader(**options)


@pytest.mark.skipif(sys.platform != "linux", reason="it names Linux's loopback interface")
def test_two_gloo_processes_train_and_resume(tmp_path, sample):
    script = Path(__file__).with_name("rank.py")
    env = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    ranks = [subprocess.Popen([sys.executable, script, tmp_path, r], env=env) for r in "01"]
    try:
        assert [process.wait(timeout=300) for process in ranks] == [0, 0]
    finally:
        for process in ranks:
            process.kill()
    results = [json.loads((tmp_path / f"{rank}.json").read_text()) for rank in "01"]
    for (seen, weights), (rest, resumed_weights), warned in results:
        assert rest == seen[5:]
        assert resumed_weights == weights == results[0][0][1]
        assert ["distributed=True" in message for message in warned] == [True]
    for epoch in range(2):
        taken = [[batch for at, batch in result[0][0] if at == epoch] for result in results]
        assert len(taken[0]) == len(taken[1])
        assert sorted(np.concatenate(taken[0] + taken[1])) == list(range(len(sample)))

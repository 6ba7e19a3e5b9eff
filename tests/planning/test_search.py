"""The planner's promises, checked against planned epochs and against trying everything."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enc2dec import Config, Corpus, Enc2DecError, Pipeline
from enc2dec.batching.limits import apply_limits
from enc2dec.batching.plan import plan_epoch
from enc2dec.memory import EpochMemory
from enc2dec.planning import DoesNotFit, plan_training
from tests.planning.cases import MICRO, device_for, pipe_of, room_for

length = st.one_of(st.integers(1, 12), st.integers(1, 300))


def reason(plan, code):
    return next(note for note in plan.reasons if note.code == code)


@settings(max_examples=20)
@given(
    lengths=st.lists(st.tuples(length, length), min_size=1, max_size=12),
    shape=st.tuples(st.integers(1, 6), st.integers(5, 200), st.integers(5, 200)),
    batching=st.fixed_dictionaries(
        {
            "overflow": st.sampled_from(["cut", "cut-keep-end", "drop"]),
            "pad_to_multiple_of": st.sampled_from([None, 8]),
            "src_max": st.sampled_from([None, 30]),
            "max_tokens": st.sampled_from([None, None, 100]),
            "src_end": st.booleans(),
        }
    ),
    device=st.sampled_from(["cpu", "cuda"]),
)
def test_no_order_seed_or_epoch_passes_the_ceiling(lengths, shape, batching, device):
    pipe = room_for(pipe_of([(1, 1), *lengths] * 3, device=device, **batching), *shape)
    if batching["pad_to_multiple_of"]:
        pipe = room_for(pipe, shape[0], shape[1] + 3, shape[2] + 3)
    plan = plan_training(pipe)
    for choice in plan.choices.values():
        assert choice.ceiling_bytes <= pipe.config.batching.max_memory
        assert not len(choice.losses.over_budget)
        share = plan.search.shapes.lost_share(choice.settings)
        assert share == pytest.approx(choice.losses.token_share)
        for order, seed in product(["shuffle", "bucket", "file"], range(3)):
            other = choice.settings.replace(order=order, seed=seed)
            epoch = plan_epoch(pipe.sequences, other, seed, pipe.cost.max_rows)
            assert EpochMemory(pipe.cost, epoch).peak_bytes.max() <= choice.ceiling_bytes
    assert {"room", "limits", "budget", "order"} <= {note.code for note in plan.reasons}


@pytest.mark.parametrize("overflow", ["cut", "drop"])
def test_no_other_limits_that_fit_lose_less(overflow):
    lengths = np.random.default_rng(0).integers(1, 30, (40, 2)).tolist()
    pipe = room_for(pipe_of(lengths, overflow=overflow), 1, 20, 20)
    room, kept = pipe.config.batching.max_memory, []
    for src_max, trg_max in product(range(1, 31), range(2, 32)):
        limits = Config(batching={"src_max": src_max, "trg_max": trg_max, "overflow": overflow})
        fit = apply_limits(pipe.sequences, limits.batching)
        if pipe.cost.peak(1, fit.src_cells.clip(1), fit.trg_cells.clip(1)).max() <= room:
            kept.append((fit.src_cells + fit.trg_cells).sum())
    fit = plan_training(pipe).choices["memory"].memory.plan.fit
    whole = (pipe.sequences.src_cells + pipe.sequences.trg_cells).sum()
    assert (fit.src_cells + fit.trg_cells).sum() == max(kept) < whole


def test_one_more_token_would_let_some_shuffle_overflow():
    # Long sources and long targets are apart in the file, so only a shuffle brings them together.
    pipe = room_for(pipe_of([(40, 2)] * 100 + [(2, 39)] * 100), 5, 40, 40)
    plan = plan_training(pipe, by="tokens", order="file")
    budget = plan.config.batching.max_tokens
    assert budget == 6 * 40 - 1
    for more, fits in ((0, True), (1, False)):
        shuffled = plan.pipe.replace(batching={"max_tokens": budget + more, "order": "shuffle"})
        assert (shuffled.memory().first_over(plan.tensor_bytes) is None) == fits


def test_a_memory_budget_keeps_a_long_source_that_a_token_budget_must_cut():
    model = {**MICRO, "attention": "efficient", "decoder_layers": 4}
    pipe = room_for(pipe_of([(10, 9)] * 500 + [(400, 2)], model), 1, 400, 3)
    plan = plan_training(pipe)
    tokens, memory = plan.choices["tokens"], plan.choices["memory"]
    assert (plan.by, memory.losses.token_share) == ("memory", 0)
    assert tokens.losses.cut.tolist() == [501]
    assert "loses 0% of the tokens in place of" in reason(plan, "memory-budget")
    assert plan.target_cost > 1


@pytest.mark.parametrize("overflow", ["cut", "drop"])
def test_one_giant_line_costs_only_itself(overflow):
    pipe = pipe_of([(10, 12)] * 300 + [(200_000, 150_000)] + [(8, 9)] * 300, overflow=overflow)
    plan = plan_training(pipe, device_for(pipe, 1, 500, 500))
    losses = plan.chosen.losses
    assert [*losses.cut, *losses.dropped] == [301]
    assert "(line 301)" in reason(plan, "limits")
    assert not plan.alternatives


def test_a_tiny_corpus_is_not_made_one_batch_without_a_word(sample):
    pipe = Pipeline(Config(tokenizer={"kind": "char"}), corpus=sample)
    plan = plan_training(pipe, "800GiB", model="tiny")
    assert plan.chosen.batches >= 10
    assert "Memory would allow the whole corpus in a single batch" in reason(plan, "batch-size")
    asked = plan_training(plan.asked.replace(batching={"max_tokens": 10**6}))
    assert asked.config.batching.max_tokens == 10**6
    one = plan_training(Corpus.from_pairs([("sun", "sol")]), "8GiB")
    assert "fits in a single batch" in reason(one, "batch-size")


def test_limits_and_budgets_that_were_set_are_kept_or_lowered_aloud(sample):
    given = {"src_max": 30, "max_tokens": 900, "batch_size": 20, "seed": 7}
    pipe = Pipeline(Config(tokenizer={"kind": "char"}, batching=given), corpus=sample)
    plan = plan_training(pipe, "8GiB")
    assert plan.config.batching.model_dump(include=set(given)) == given
    assert "Your limits (src_max 30) fit" in reason(plan, "limits")
    lowered = plan_training(
        pipe.replace(batching={"max_tokens": 90_000, "batch_size": None}), "2GiB"
    )
    assert lowered.choices["tokens"].settings.max_tokens < 90_000
    assert "your max_tokens of 90,000 is lowered" in reason(lowered, "budget")


def test_a_model_that_does_not_fit_names_changes_that_do(sample):
    pipe = Pipeline(Config(tokenizer={"vocab_size": 3000}), corpus=sample)
    least = device_for(pipe, 1, 1, 1)
    with pytest.raises(DoesNotFit, match="the model alone does not fit") as caught:
        plan_training(pipe, least - 2**25)
    found = caught.value.alternatives
    assert {"the small model", "SGD in place of Adam"} <= {one.name for one in found}
    assert {next(iter(one.changes)) for one in found} == {"model", "tokenizer", "memory"}
    for one in found:
        other = pipe.replace(memory={"capacity": least - 2**25}).replace(**one.changes)
        assert one.name in caught.value.remedy
        assert plan_training(other).chosen.losses.token_share < 0.05


def test_the_curve_agrees_with_a_plan_at_each_of_its_sizes():
    pipe = pipe_of(np.random.default_rng(1).integers(1, 900, (60, 2)).tolist())
    curve = plan_training(pipe, device_for(pipe, 1, 400, 400)).curve
    lost = [point.memory_lost_share for point in curve]
    assert lost == sorted(lost, reverse=True)
    assert lost[0] > 0 == lost[-1]
    for point in curve[:6]:
        tokens = plan_training(pipe, point.capacity).choices["tokens"]
        assert (tokens.settings.src_max, tokens.safe_tokens) == (point.src_max, point.max_tokens)
        assert tokens.losses.token_share == pytest.approx(point.lost_share)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "no memory to plan for"),
        ({"memory": "lots"}, "a size such as 8GiB"),
        ({"memory": 8}, "write 8GiB, not 8"),
        ({"memory": "8GiB", "model": "huge"}, "one of tiny, small"),
        ({"memory": "8GiB", "by": "rows"}, "by cannot be"),
        ({"memory": "8GiB", "order": "best"}, "order cannot be"),
        ({"memory": "8GiB", "device": "tpu"}, "device cannot be"),
    ],
)
def test_bad_arguments_say_what_would_do(arguments, message):
    with pytest.raises(Enc2DecError, match=message):
        plan_training(pipe_of([(3, 3)]), **arguments)


@pytest.mark.parametrize("batching", [{"src_max": 2}, {"max_tokens": 2}])
def test_given_limits_that_drop_everything_name_a_line(batching):
    with pytest.raises(Enc2DecError, match="the shortest pair, on line 2"):
        plan_training(pipe_of([(9, 9), (5, 5)], overflow="drop", **batching), "8GiB")

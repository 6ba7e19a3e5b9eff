"""Real training, kept short. benchmarks/lab.py has the full-length runs."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product
from unittest.mock import patch

import numpy as np
import pytest
import torch

from enc2dec import Corpus, Enc2DecError, train_tokenizer
from enc2dec.batching.loader import Loader
from enc2dec.config.sampling import SamplingSettings
from enc2dec.lab import check_first_batch
from enc2dec.lab.codebook import END, UNK
from enc2dec.lab.decoding import decode
from enc2dec.lab.faults import FAULTS, Experiment
from enc2dec.lab.probes import PROBES
from enc2dec.lab.records import Exam
from enc2dec.lab.sampling import choose
from enc2dec.lab.settings import LabSettings
from enc2dec.lab.tasks import GENERATORS, corpus_task, make_task
from enc2dec.lab.training import train, training
from enc2dec.lab.verdict import judge
from enc2dec.models import batch_loss, build_model

QUICK = LabSettings(steps=35, d_model=32, learning_rate=0.015)
LEARNT = 130


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@cache
def copying():
    """So easy that a second of training learns it."""
    words = ["".join(word) for size in (1, 2, 3, 4) for word in product("abcd", repeat=size)]
    tok = train_tokenizer(words, kind="char")
    return corpus_task(Corpus.from_pairs([(word, word) for word in words]), tok, tok)


@cache
def run(fault="none", **changes):
    with patch("enc2dec.lab.training.EXAMS", 1):  # they take as long as the steps
        return train(copying(), QUICK.replace(fault=fault, **changes))


def test_the_first_loss_is_that_of_the_plain_loader_and_training_step():
    task, state = copying(), torch.get_rng_state()
    batch = next(iter(Loader(task.train, Experiment(task, QUICK).batching)))
    model = build_model(QUICK.model, len(task.src), len(task.trg))
    assert run().losses[0] == pytest.approx(batch_loss(model, batch).item())
    assert Experiment(task, QUICK).first_batch().trg_in.tolist() == batch.trg_in.tolist()
    assert run(steps=LEARNT).exact_match > 0.8
    assert torch.equal(state, torch.get_rng_state())


def test_a_run_grows_step_by_step_and_its_seed_decides_it():
    settings = QUICK.replace(steps=12)
    *partials, last = training(copying(), settings)
    assert (last.finished, len(last.losses), last.exams[-1].step) == (True, 12, 12)
    assert len(partials) > 5
    assert all(not p.finished and last.losses[: len(p.losses)] == p.losses for p in partials)
    assert train(copying(), settings).losses == last.losses
    assert train(copying(), settings.replace(steps=1, seed=1)).losses[0] != last.losses[0]
    with pytest.raises(Enc2DecError, match="not twins"):
        judge(copying(), last, run("no-end"))


@pytest.mark.parametrize("fault", sorted(PROBES.keys() - {"pad-in-loss"}))
def test_each_probe_exposes_its_fault_and_not_the_twin(fault):
    experiment, probe = Experiment(copying(), run(fault).settings), PROBES[fault]
    assert probe.read(run(fault), experiment) > probe.read(run(), experiment) + probe.margin
    assert judge(copying(), run(), run(fault)).kind in ("harmful", "hidden")


def test_sound_masks_let_nothing_through():
    assert (run().readings.leak, run().readings.swayed) == (0, 0)


def test_heavy_padding_in_the_loss_flatters_it():
    healthy, faulty = (
        run(fault, pad_to=32, steps=15, batch_size=8) for fault in ("none", "pad-in-loss")
    )
    assert faulty.loss < healthy.loss / 2
    assert faulty.readings.real_loss > healthy.readings.real_loss + PROBES["pad-in-loss"].margin


@pytest.mark.parametrize(
    ("fault", "changes"),
    [("no-causal-mask", {"arch": "gru"}), ("truncation", {}), ("small-vocabulary", {})],
)
def test_a_fault_that_changes_nothing_is_called_harmless(fault, changes):
    keep = {} if changes else {"keep": 1}
    twins = run(steps=3, **changes), run(fault, steps=3, **changes, **keep)
    assert judge(copying(), *twins).kind == "harmless"


def test_light_padding_in_the_loss_is_harmless_and_untrained_twins_settle_nothing():
    assert judge(copying(), run(steps=LEARNT), run("pad-in-loss", steps=LEARNT)).kind == "harmless"
    twins = (run(fault, steps=1, learning_rate=1e-6) for fault in ("none", "pad-in-loss"))
    assert judge(copying(), *twins).kind == "unclear"


def test_writing_unk_is_never_right():
    pairs = [(f"s{n}", chr(0x4E00 + n)) for n in range(20)]
    tok = train_tokenizer([text for pair in pairs for text in pair], kind="char")
    task = corpus_task(Corpus.from_pairs(pairs), tok, tok)
    assert task.test.trg_tokens.ids.tolist() == [UNK] * 4
    assert Exam.marked(task, 1, [(UNK, END)] * 4).exact_match == 0


@pytest.mark.parametrize("name", GENERATORS)
@pytest.mark.parametrize("fault", FAULTS)
def test_the_batch_check_flags_every_fault_and_passes_the_twin(name, fault):
    for seed in range(3):
        settings = LabSettings(fault=fault, seed=seed, keep=0.25)
        found = check_first_batch(make_task(name), settings)
        serious = [finding for finding in found if finding.severity != "note"]
        # Every date is ten characters: there is no padding, and no <end> looks just like a cut.
        if fault == "none" or (name, fault) == ("dates", "pad-in-loss"):
            assert not serious
        elif fault == "truncation" or (name, fault) == ("dates", "no-end"):
            assert "cut-without-end" in [finding.code for finding in found]
        else:
            assert serious


def test_stepping_through_one_text_gives_the_exams_answer():
    for fault in ("none", "no-end", "small-vocabulary"):
        for (src, _), answer in zip(
            copying().held_out[:4], run(fault).exams[-1].answers, strict=False
        ):
            decoding = decode(copying(), run(fault), src)
            assert decoding.answer == answer == tuple(decoding.probabilities.argmax(axis=1))
            assert decoding.probabilities.sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_draws_follow_their_seed_even_in_threads_that_share_a_run():
    trained = run()

    def draw(seed):
        sampling = SamplingSettings(method="probability", temperature=10, seed=seed)
        return decode(copying(), trained, "abc", sampling).answer

    alone = [draw(seed) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw, range(8))) == alone
    assert len(set(alone)) > 4


@pytest.mark.parametrize(("temperature", "odds"), [(1, [1, 2, 7]), (0.5, [1, 4, 49])])
def test_tokens_are_drawn_as_often_as_their_probability(temperature, odds):
    sampling = SamplingSettings(method="probability", temperature=temperature)
    scores, rng = np.log([0.1, 0.2, 0.7]), np.random.default_rng(0)
    shares = np.bincount([choose(scores, sampling, rng) for _ in range(20_000)]) / 20_000
    assert shares == pytest.approx(np.divide(odds, sum(odds)), abs=0.01)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: decode(copying(), run(), ""), "no tokens"),
        (lambda: decode(copying(), run(), "a" * 32), "over 31 tokens"),
        (lambda: LabSettings(steps=10**6), "1600"),
        (lambda: LabSettings(batch_size=65), "64"),
        (lambda: LabSettings(fault="shift"), "no-shift"),
        (lambda: train("numbers"), "is not a task.*make_task"),
        (lambda: make_task(["x"]), "there is no task"),
        (lambda: make_task("sums"), "numbers, dates, reversal"),
        (lambda: SamplingSettings(method="probability", temperature=0), "temperature"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(Enc2DecError, match=message):
        call()

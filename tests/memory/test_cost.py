"""What planning relies on: arrays, order, and the inverse of the peak."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

from benchmarks.memory_accuracy import random_cases
from enc2dec import Config, ModelSpec, Pipeline, predict_memory
from enc2dec.memory import cost_model

SIZES = np.array([1, 2, 3, 4, 5, 8, 9, 33, 191, 192, 600, 768])
GRID = np.ix_(SIZES, SIZES, SIZES)


@pytest.fixture(params=[spec for _, spec, _ in random_cases(6, seed=2)], ids=lambda s: s.arch)
def spec(request):
    return request.param


@pytest.fixture(params=["cpu", "cuda"])
def cost(request, spec):
    return cost_model(spec, request.param)


def test_a_larger_batch_never_costs_less(cost):
    peaks = cost.peak(*GRID)
    assert min(np.diff(peaks, axis=axis).min() for axis in range(3)) >= 0


def test_parts_and_figures_agree_with_the_peak(cost):
    peaks, parts = cost.peak(*GRID), cost.parts(*GRID)
    assert (sum(parts.values()) == peaks).all()
    assert min(part.min() for part in parts.values()) >= 0
    for at in np.random.default_rng(0).integers(0, len(SIZES), (8, 3)):
        assert cost.figure(*SIZES[at]).peak_bytes == peaks[tuple(at)]


def test_max_rows_is_the_inverse_of_the_peak(cost):
    peaks, (rows, *widths) = cost.peak(*GRID), GRID
    assert (cost.max_rows(peaks, *widths) == rows).all()
    assert (cost.max_rows(peaks - 1, *widths) == rows - 1).all()


def test_it_can_be_sent_to_a_worker():
    cost = cost_model(ModelSpec(arch="gru"))
    assert pickle.loads(pickle.dumps(cost)).peak(8, 9, 9) == cost.peak(8, 9, 9)


def test_no_shapes_and_enormous_ones():
    cost = cost_model(ModelSpec())
    assert cost.peak([], [], []).shape == cost.max_rows(10**9, [], []).shape == (0,)
    assert cost.peak(*[2**31 - 1] * 3) > cost.peak(10**4, 10**4, 10**4) > 0
    assert cost.max_rows(0, 5, 5) == 0


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_a_tensor_budget_leaves_exactly_the_headroom(device):
    cost, capacity = cost_model(ModelSpec(), device), 8 << 30
    rows = int(cost.max_rows(cost.tensor_budget(capacity), 30, 30))
    fits, overflows = (cost.figure(n, 30, 30) for n in (rows, rows + 1))
    assert fits.peak_bytes + fits.headroom_bytes <= capacity
    assert overflows.peak_bytes + overflows.headroom_bytes > capacity
    assert cost.tensor_budget(1) == 0


def test_every_batch_of_an_epoch_has_its_figure():
    batching = {"order": "bucket", "batch_size": 4}
    pipe = Pipeline(Config(tokenizer={"kind": "char"}, batching=batching))
    memory = pipe.memory()
    shapes = [(*batch.src.shape, batch.trg_in.shape[1]) for batch in pipe.loader()]
    peaks = [predict_memory(pipe.spec, *shape).peak_bytes for shape in shapes]
    assert memory.peak_bytes.tolist() == peaks
    assert peaks[memory.worst] == memory[memory.worst].peak_bytes == max(peaks) > min(peaks)
    assert memory.first_over(max(peaks) - 1) == peaks.index(max(peaks))
    assert memory.first_over(max(peaks)) is None


def test_predicting_and_checking_load_no_torch():
    code = (
        "import sys; from enc2dec.memory import *; predict_memory(ModelSpec(), 8, 9, 9, 'cuda');"
        "check_measurement(ModelSpec(), 8, 9, 9); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"

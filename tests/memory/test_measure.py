import pytest
import torch

from enc2dec import Enc2DecError, ModelSpec, cost_model
from enc2dec.memory import available, check_measurement, measure_memory

TINY = ModelSpec(
    d_model=16, encoder_layers=1, decoder_layers=1, d_ff=16, src_vocab_size=1, trg_vocab_size=9
)


def test_a_measurement_is_itemised_repeatable_and_leaves_the_random_state():
    before = torch.get_rng_state()
    figure = measure_memory(TINY, 2, 3, 4)
    with torch.inference_mode():
        assert measure_memory(TINY, 2, 3, 4) == figure
    assert torch.equal(torch.get_rng_state(), before)
    update = figure.moments["update"]
    assert update["weights"] == update["gradients"] == 4 * TINY.parameter_count
    assert "measured" in str(figure)


def test_a_step_that_would_not_fit_is_refused_before_it_is_built(monkeypatch):
    monkeypatch.setattr("enc2dec.models.build_model", lambda *_, **__: pytest.fail("it was built"))
    with pytest.raises(Enc2DecError, match=r"needs about .* that is free"):
        measure_memory(ModelSpec(), 10**6, 1000, 1000)


def test_more_work_takes_longer():
    small, large = (check_measurement(ModelSpec(), rows, 30, 30) for rows in (1, 64))
    assert small.seconds < large.seconds
    assert small.needed_bytes < large.needed_bytes


@pytest.mark.parametrize(("limit", "refused"), [(str(600 << 20), True), ("max", False)])
def test_the_limit_of_a_container_or_a_job_counts(tmp_path, monkeypatch, limit, refused):
    (tmp_path / "job" / "step").mkdir(parents=True)
    (tmp_path / "cgroup").write_text("0::/job/step\n")
    files = {"max": limit, "current": str(300 << 20), "stat": f"inactive_file {100 << 20}\n"}
    for name, text in files.items():
        (tmp_path / "job" / f"memory.{name}").write_text(text)
    monkeypatch.setattr(available, "CGROUPS", tmp_path)
    monkeypatch.setattr(available, "MEMBERSHIP", tmp_path / "cgroup")
    assert ("the 400 MiB that is free" in check_measurement(TINY, 1, 1, 1).refusal) == refused


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_a_missing_gpu():
    with pytest.raises(Enc2DecError, match="no device cuda"):
        measure_memory(TINY, 1, 1, 1, device="cuda")


@pytest.mark.parametrize(("more", "refused"), [(1, False), (2, True)])
def test_a_step_that_fills_a_gpu_may_be_measured_on_it(monkeypatch, more, refused):
    """Of 8 GiB, the context has taken some. The step is the largest that a plan would allow."""
    monkeypatch.setattr("enc2dec.memory.measure.available_bytes", lambda _: int(7.4 * 2**30))
    cost = cost_model(ModelSpec(), "cuda")
    rows = int(cost.max_rows(cost.tensor_budget("8GiB"), 30, 30))
    refusal = check_measurement(ModelSpec(), rows * more, 30, 30, "cuda").refusal
    assert bool(refusal) == ("unverified" in refusal) == refused


@pytest.mark.parametrize(
    "shape", [(-1, 3, 3), (float("inf"), 3, 3), ("a", 3, 3), (2, None, 3), ([1, 2], [1, 2, 3], 3)]
)
def test_what_is_no_shape_has_no_cost(shape):
    with pytest.raises(Enc2DecError, match="not rows, widths and bytes"):
        cost_model(TINY).peak(*shape)

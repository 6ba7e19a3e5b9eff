"""Plans for a model that the settings do not describe."""

import runpy
import sys

import pytest
import torch
from torch import nn

from enc2dec import (
    Config,
    CustomModel,
    Enc2DecError,
    Pipeline,
    cost_model,
    export_plan,
    plan_training,
    verify_plan,
)
from enc2dec.planning import DoesNotFit
from enc2dec.planning.curve import capacity_for
from tests.planning.cases import pipe_of


def step(model, batch):
    logits = model(batch.trg_in) + model(batch.src).mean(1, keepdim=True)
    return nn.functional.cross_entropy(logits.flatten(0, 1), batch.trg_out.flatten())


OWN = CustomModel(lambda: nn.Embedding(300, 3000), step, optimiser="sgd")
PIPE = pipe_of([(3 + n % 17, 2 + n % 23) for n in range(400)], max_tokens=10**6)


@pytest.fixture(scope="module")
def cost():
    return cost_model(OWN)


@pytest.fixture
def capacity(cost):
    return capacity_for(cost, int(cost.peak(12, 20, 20)))


@pytest.mark.parametrize("by", ["tokens", "memory"])
def test_its_batches_fill_the_room_by_its_own_cost(cost, capacity, by):
    plan = plan_training(PIPE, capacity, model=cost, by=by)
    peaks = [cost.peak(*batch.src.shape, batch.trg_in.shape[1]) for batch in plan.loader()]
    assert len(peaks) == plan.chosen.batches > 5
    assert 0.8 * plan.tensor_bytes < max(peaks) <= plan.tensor_bytes


def test_a_real_step_bears_the_plan_out(capacity):
    plan = plan_training(PIPE, capacity, model=OWN)
    checked = verify_plan(plan)
    assert checked.fits
    assert abs(checked.error) < 0.02
    assert len(plan.pipe.loader()) == plan.chosen.batches


def test_its_folder_has_its_batches_and_trains_it(cost, capacity, tmp_path, monkeypatch, capsys):
    plan = plan_training(PIPE, capacity, model=cost)
    scripts = [path for path in export_plan(plan, tmp_path) if path.suffix == ".py"]
    assert [path.name for path in scripts] == ["train_own.py"]
    again = Pipeline(Config.load(tmp_path / "enc2dec.toml")).loader()
    assert [b.src.tolist() for b in again] == [b.src.tolist() for b in plan.loader()]

    def train(name):
        saved = str(tmp_path / "own.pt")
        monkeypatch.setattr(sys, "argv", ["train_own.py", name, "--steps", "2", "--save", saved])
        monkeypatch.setattr(sys, "path", list(sys.path))
        with torch.random.fork_rng(devices=[]):
            runpy.run_path(str(scripts[0]), run_name="__main__")
            torch.manual_seed(0)
            return torch.load(saved)["weight"], OWN.build().weight

    trained, untrained = train(f"{__name__}:OWN")
    assert "step 2: loss" in capsys.readouterr().out
    assert torch.allclose(trained, untrained, atol=0.01)
    assert not torch.equal(trained, untrained)
    with pytest.raises(SystemExit, match="2"):
        train(f"{__name__}:ABSENT")
    assert "ABSENT cannot be imported" in capsys.readouterr().err


def test_what_would_stand_for_another_model_is_refused(cost, capacity, tmp_path):
    with pytest.raises(Enc2DecError, match="cannot hold its memory budget"):
        export_plan(plan_training(PIPE, capacity, model=cost, by="memory"), tmp_path)
    assert not list(tmp_path.iterdir())
    with pytest.raises(Enc2DecError, match=r"plan\.loader"):
        plan_training(PIPE, capacity, model=cost, by="memory").pipe.loader()
    with pytest.raises(Enc2DecError, match="is for cpu"):
        plan_training(PIPE, capacity, model=cost, device="cuda:0")


def test_when_it_does_not_fit_more_memory_is_offered(cost):
    with pytest.raises(DoesNotFit) as raised:
        plan_training(PIPE, "513MiB", model=cost)
    (more,) = raised.value.alternatives
    assert plan_training(PIPE.replace(**more.changes), model=cost).chosen.batches

"""enc2dec plan."""

import json

import pytest
import torch

from enc2dec import Config, Pipeline
from enc2dec.memory import MemoryFigure

SMALL = ["--kind", "char", "--model", "tiny", "--encoder-layers", 1, "--decoder-layers", 1]


def test_the_json_describes_the_folder_that_is_written(cli, tmp_path):
    status, out, _ = cli("plan", *SMALL, "--memory", "600MiB", "--out", tmp_path, "--json")
    record, pipe = json.loads(out), Pipeline(Config.load(tmp_path / "enc2dec.toml"))
    assert status == 0
    assert (record["batches"], record["order"]) == (len(pipe.plan()), "bucket")
    assert record["peak_bytes"] == pipe.memory().peak_bytes.max() <= record["tensor_budget"]
    assert record["peak_bytes"] + record["headroom_bytes"] <= record["capacity"] == 600 << 20

    status, _, err = cli("plan", "--config", tmp_path / "enc2dec.toml", "--out", tmp_path)
    assert (status, "would overwrite" in err) == (2, True)


def test_every_cuda_figure_is_marked_and_an_order_is_obeyed(cli):
    status, out, _ = cli("plan", *SMALL, "--memory", "1GiB", "--device", "cuda", "--order", "file")
    assert status == 0
    assert "You asked for file order" in out
    assert "its tensors (CUDA estimate, unverified)" in out
    assert "its headroom" in out
    assert "(estimate)" not in out


def test_verify_measures_the_worst_batch(cli):
    arguments = ("plan", *SMALL, "--memory", "560MiB", "--verify")
    status, out, _ = cli(*arguments, "--json")
    record = json.loads(out)
    assert status == 0
    assert record["verify"]["shape"] == record["worst_shape"]
    assert record["verify"]["measured_bytes"] == pytest.approx(record["peak_bytes"], rel=0.01)
    assert f"{record['verify']['measured_bytes']:,}" in cli(*arguments)[1]


def test_a_measured_step_that_does_not_fit_fails_the_command(cli, monkeypatch):
    large = MemoryFigure({"loss": {"activations": 2**30}}, is_estimate=False)
    monkeypatch.setattr("enc2dec.planning.verify.measure_memory", lambda *_, **__: large)
    status, out, _ = cli("plan", *SMALL, "--memory", "560MiB", "--verify")
    assert (status, "does NOT fit 560 MiB" in out) == (1, True)


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")
def test_verify_refuses_a_missing_device_and_still_gives_the_plan(cli):
    status, out, err = cli("plan", *SMALL, "--memory", "8GiB", "--device", "cuda", "--verify")
    assert (status, "In 8.00 GiB" in out) == (2, True)
    assert "the plan was not verified" in err
    assert "no device cuda" in err


def test_verify_refuses_a_step_that_this_machine_cannot_hold(cli):
    huge = ["--kind", "char", "--d-model", 2**17, "--memory", "1000TiB"]
    status, out, err = cli("plan", *huge, "--verify", "--json")
    assert status == 2
    assert "the plan was not verified" in json.loads(out)["verify"]["refusal"] in err


def test_a_model_that_does_not_fit_is_bad_input(cli):
    status, out, err = cli("plan", "--kind", "char", "--model", "big", "--memory", "2GiB")
    assert (status, out) == (2, "")
    assert "Any one of these would make room: the base model" in err


@pytest.mark.parametrize("command", [["inspect"], ["batches"], ["batches", "--batch", 0]])
@pytest.mark.parametrize("form", [[], ["--json"]])
def test_other_commands_mark_a_cuda_figure_too(cli, command, form):
    assert "unverified" in cli(*command, *SMALL, *form, "--predict-for", "cuda")[1]
    assert "unverified" not in cli(*command, *SMALL, *form)[1]


def test_one_text_alone_is_remarked_on(cli, tmp_path):
    (path := tmp_path / "alone.txt").write_text("One sentence\nAnother one\nA third\n")
    assert "no translation" in cli("plan", path, *SMALL, "--memory", "1GiB")[1]

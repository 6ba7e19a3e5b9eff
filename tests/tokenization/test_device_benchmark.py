"""`python -m benchmarks.devices` must run on a machine that has little more than torch."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from importlib.metadata import packages_distributions

import pytest
import torch

from benchmarks import devices
from benchmarks.harness import ROOT
from enc2dec.tokenization.tensors.backend import TensorBackend

SMALL = ["--device", "cpu", "--pairs", "60", "--vocab-size", "330"]


def normal(name):
    return re.sub("[-_.]", "-", name).lower()


def test_it_needs_only_the_packages_that_the_docs_list_and_no_data(tmp_path):
    (listed,) = re.findall("pip install (torch.*)", (ROOT / "docs/scale.md").read_text("utf-8"))
    required = re.findall(r"^[\w.-]+", (ROOT / "requirements.txt").read_text("utf-8"), re.MULTILINE)
    spare = {*map(normal, required), "playwright", "transformers"} - set(listed.split())
    absent = [m for m, owners in packages_distributions().items() if spare & {*map(normal, owners)}]
    assert {"streamlit", "nltk", "plotly", "playwright"} <= set(absent)

    code = (
        f"import runpy, sys; sys.modules.update(dict.fromkeys({absent!r}))\n"
        "runpy.run_module('benchmarks.devices', run_name='__main__')"
    )
    env = {**os.environ, "ENC2DEC_DATA": str(tmp_path)}
    command = [sys.executable, "-c", code, *SMALL]
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert ("No GPU" in done.stdout, done.stdout.count("identical")) == (True, 4)


def test_on_cuda_a_missed_prediction_fails_it(monkeypatch):
    asked = []
    monkeypatch.setattr(devices, "check_accuracy", lambda name: bool(asked.append(name)))
    assert devices.check_prediction(torch.device("mps"))
    assert not devices.check_prediction(torch.device("cuda:1"))
    assert asked == ["cuda:1"]


def test_it_fails_when_a_device_gives_other_ids(monkeypatch, tmp_path, capsys):
    def reversed_ids(self, table, word_ids):
        right = table.expand(word_ids)
        return replace(right, ids=right.ids[::-1])

    monkeypatch.setattr(TensorBackend, "expand", reversed_ids)
    monkeypatch.setattr(devices, "DATA", tmp_path)
    with pytest.raises(SystemExit) as stop:
        devices.main(SMALL)
    assert stop.value.code == 1
    assert re.findall(r"(\w+) .*DIFFERENT", capsys.readouterr().out) == ["encode"]

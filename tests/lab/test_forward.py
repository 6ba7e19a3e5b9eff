"""The NumPy forward passes against torch's own."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
import torch

from enc2dec import Pipeline
from enc2dec.lab import make_task, train, train_language_model
from enc2dec.lab.forward import Weights, decoder_scores, gru_scores, transformer_scores
from enc2dec.lab.settings import LabSettings
from enc2dec.models import build_model
from enc2dec.models.decoder import DecoderModel

seeded = pytest.mark.parametrize("seed", range(6))


def shaken(model, seed):
    """Fresh biases are 0 and gains 1, which would hide a mix-up between them."""
    generator = torch.Generator().manual_seed(seed)
    for weights in model.eval().requires_grad_(False).parameters():
        weights += 0.2 * torch.randn(weights.shape, generator=generator)
    return model


@seeded
@pytest.mark.parametrize(
    ("arch", "score"), [("transformer", transformer_scores), ("gru", gru_scores)]
)
def test_an_encoder_decoder_gives_torchs_scores(arch, score, seed):
    rng = np.random.default_rng(seed)
    settings = LabSettings(arch=arch, d_model=(16, 48, 96)[seed % 3]).model
    model = shaken(build_model(settings.replace(encoder_layers=2, decoder_layers=2), 11, 13), seed)
    src, trg = rng.integers(11, size=1 + 5 * seed), rng.integers(13, size=(1, 9, 30)[seed // 2])
    may_read = np.tri(len(trg), dtype=bool) | bool(seed % 2)
    theirs = model(
        torch.tensor(src)[None], torch.tensor(trg)[None], tgt_mask=torch.tensor(~may_read)
    )
    ours = score(Weights.of(model), src, trg, may_read)
    assert ours == pytest.approx(theirs[0, -1].numpy(), abs=1e-3)


@seeded
def test_the_decoder_gives_torchs_scores_and_its_weights_load_again(seed):
    model, ids = (
        shaken(DecoderModel(17), seed),
        np.random.default_rng(seed).integers(17, size=3**seed),
    )
    weights = Weights.of(model)
    for each in (model, weights.load_into(DecoderModel(17, seed=9))):
        theirs = each(torch.tensor(ids)[None])[0, -1].detach().numpy()
        assert decoder_scores(weights, ids) == pytest.approx(theirs, abs=1e-3)


def test_a_server_decodes_and_writes_without_loading_torch():
    task, blocks = make_task("numbers"), Pipeline().replace(blocks={"block_size": 4}).blocks()
    trained = task, train(task, LabSettings(steps=1)), train_language_model(blocks, steps=1)
    code = """
import pickle, sys
from enc2dec.lab import decode
from enc2dec.ui.serving.tuning import preload
preload()
task, run, model = pickle.load(sys.stdin.buffer)
print(len(decode(task, run, "one").answer) > 0, len(model.generate("", 3).ids))
print("torch" in sys.modules)
"""
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, input=pickle.dumps(trained), capture_output=True)
    assert done.stdout.split() == [b"True", b"3", b"False"], done.stderr

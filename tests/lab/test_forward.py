"""The NumPy forward passes against torch's own."""

import numpy as np
import pytest
import torch

from enc2dec.lab.forward import Weights, decoder_scores, gru_scores, transformer_scores
from enc2dec.lab.settings import LabSettings
from enc2dec.models import build_model
from enc2dec.models.decoder import DecoderModel

pytestmark = pytest.mark.parametrize("seed", range(6))


def shaken(model, seed):
    """Fresh biases are 0 and gains 1, which would hide a mix-up between them."""
    generator = torch.Generator().manual_seed(seed)
    for weights in model.eval().requires_grad_(False).parameters():
        weights += 0.2 * torch.randn(weights.shape, generator=generator)
    return model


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


def test_the_decoder_gives_torchs_scores_and_its_weights_load_again(seed):
    model, ids = (
        shaken(DecoderModel(17), seed),
        np.random.default_rng(seed).integers(17, size=3**seed),
    )
    weights = Weights.of(model)
    for each in (model, weights.load_into(DecoderModel(17, seed=9))):
        theirs = each(torch.tensor(ids)[None])[0, -1].detach().numpy()
        assert decoder_scores(weights, ids) == pytest.approx(theirs, abs=1e-3)

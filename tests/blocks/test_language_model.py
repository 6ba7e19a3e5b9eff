"""A real model on the loader's windows, and the command that runs both."""

import json
import math

import pytest
import torch

from enc2dec import Config, Enc2DecError, Pipeline
from enc2dec.config import SamplingSettings
from enc2dec.lab.language_model import train_language_model
from enc2dec.models.decoder import DecoderModel

LINE = "a quick fox jumps"
CONFIG = Config(tokenizer={"kind": "char"}, blocks={"block_size": 8, "batch_size": 8})


def blocks_with(**changes):
    return Pipeline(CONFIG.replace(blocks=changes)).blocks([LINE] * 40)


@pytest.fixture(scope="module")
def model():
    return train_language_model(blocks_with(), steps=80)


@pytest.mark.parametrize("training", [True, False])
def test_no_score_depends_on_a_later_token(training):
    network = DecoderModel(9).train(training)
    with torch.no_grad():
        one, other = network(torch.tensor([[1, 2, 3, 4], [1, 2, 8, 4]]))
    assert torch.isclose(one, other, atol=1e-6).all(-1).tolist() == [True, True, False, False]


def test_it_learns_to_write_its_text(model):
    assert model.losses[0] == pytest.approx(math.log(len(model.known)), abs=0.4)
    assert model.test_losses[-1][1] < 0.3
    sample = model.generate("a qéu", 32)
    assert (sample.text, sample.prompt, sample.skipped) == (f"{LINE}\n" * 2, "a qu", 1)


def test_only_a_draw_depends_on_its_seed(model):
    def texts(**sampling):
        settings = [SamplingSettings(seed=seed, **sampling) for seed in (0, 0, 1)]
        return [model.generate("", 20, each).text for each in settings]

    first, again, other = texts(method="probability", temperature=3)
    assert first == again != other
    assert set(texts(method="probability", temperature=0.01)) == set(texts(method="argmax"))


def test_replaying_an_index_trains_the_same_model(tmp_path):
    state = torch.get_rng_state()
    first = train_language_model(blocks_with(index_file=tmp_path / "i"), steps=14)
    again = train_language_model(blocks_with(replay_file=tmp_path / "i", batch_size=3), steps=14)
    assert first.losses == again.losses
    assert torch.equal(state, torch.get_rng_state())


def test_transformers_gpt2_shifts_a_window_as_we_do():
    from transformers import GPT2Config, GPT2LMHeadModel

    blocks = blocks_with()
    x, y = next(iter(blocks.loader()))
    sizes = {"n_embd": 8, "n_head": 1, "n_layer": 1, "bos_token_id": 1, "eos_token_id": 2}
    gpt = GPT2LMHeadModel(GPT2Config(vocab_size=len(blocks.tok), **sizes)).eval()
    whole = torch.cat([x[:, :1], y], 1)
    ours = torch.nn.functional.cross_entropy(gpt(x).logits.transpose(1, 2), y)
    assert ours.item() == pytest.approx(gpt(whole, labels=whole).loss.item(), abs=1e-6)


def test_a_run_past_its_bounds_is_refused(model):
    with pytest.raises(Enc2DecError, match="at most 8,192 tokens in a batch"):
        train_language_model(blocks_with(batch_size=2000))
    with pytest.raises(Enc2DecError, match="steps cannot be"):
        train_language_model(blocks_with(), steps=10**6)
    with pytest.raises(Enc2DecError, match="length cannot be"):
        model.generate("a", 10**6)


def test_the_command_cuts_a_python_source_records_and_replays(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_foxes.py").write_text(f"TEXT = {LINE + chr(10)!r} * 40")
    command = ("blocks", "my_foxes:TEXT", "--kind", "char", "--block-size", 8, "--batch", 2)
    status, out, _ = cli(*command, "--batch-size", 8, "--index-file", "i", "--json")
    x, y = list(blocks_with().loader())[2]
    assert (status, json.loads(out)["x"], json.loads(out)["y"]) == (0, x.tolist(), y.tolist())
    assert (
        json.loads(cli(*command, "--replay-file", "i", "--seed", 5, "--json")[1])["x"] == x.tolist()
    )
    assert "y[7] " in cli(*command, "--replay-file", "i")[1]
    status, _, error = cli(*command, "--replay-file", "i", "--vocab-size", 9)
    assert (status, "another tokenizer" in error) == (2, True)
    assert "No module named" in cli("blocks", "no_such_module:TEXT")[2]

    monkeypatch.setattr("enc2dec.lab.language_model.USUAL_STEPS", 60)
    assert LINE in cli(*command, "--batch-size", 8, "--generate", "a qu")[1].split("Generated:")[1]

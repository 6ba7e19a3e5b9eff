"""The user's own model, traced, against real steps."""

import pytest
import torch
from torch import nn

from benchmarks.memory_accuracy import transformers_configs
from enc2dec import Config, Enc2DecError, Enc2DecWarning, Pipeline, predict_memory
from enc2dec.memory import CustomModel, EpochMemory, cost_model, measure_memory


class Mixer(nn.Module):
    """Unlike either built-in model: a loop over time, a frozen table, and a tensor attribute."""

    def __init__(self, vocabulary=200):
        super().__init__()
        self.table = nn.Embedding(vocabulary, 32).requires_grad_(False)
        self.mix, self.output = nn.Linear(32, 32), nn.Linear(32, vocabulary)
        self.gain = torch.ones(32)

    def forward(self, src, trg):
        memory, state, states = self.mix(self.table(src)) * self.gain, 0, []
        for vectors in self.table(trg).unbind(1):
            states.append(state := self.output.bias[:32] * (vectors + state))
        return self.output((torch.stack(states, 1) @ memory.mT).softmax(-1) @ memory)


def step(model, batch):
    logits = model(batch.src, batch.trg_in)
    return nn.functional.cross_entropy(logits.flatten(0, 1), batch.trg_out.flatten())


@pytest.mark.parametrize(
    ("name", "options", "shape"),
    [
        ("T5", {"optimiser": "sgd"}, (2, 4, 3)),
        ("BART", {}, (8, 40, 20)),
        ("Marian", {"precision": "bf16"}, (1, 60, 30)),
    ],
)
def test_transformers_configs(name, options, shape):
    config = transformers_configs(32, 1, 300)[name]
    model = CustomModel(config, **options) if options else config
    real = measure_memory(model, *shape, check=False).peak_bytes
    assert predict_memory(model, *shape).peak_bytes == pytest.approx(real, rel=0.02)


def test_a_module_with_a_loop_drives_an_epoch_and_is_left_as_it_was():
    module = Mixer().eval()
    weights, state = module.mix.weight.clone(), torch.get_rng_state()
    model = CustomModel(module, step)
    cost = cost_model(model)
    for shape in [(1, 1, 1), (40, 9, 50), (3, 700, 60)]:
        real = measure_memory(model, *shape, check=False).peak_bytes
        assert cost.peak(*shape) == pytest.approx(real, rel=0.02)
    assert cost.parts(40, 9, 50)["logits"] == 3 * 4 * 40 * 50 * 200

    memory = EpochMemory(cost, Pipeline(Config(tokenizer={"kind": "char"})).plan())
    worst = measure_memory(model, *memory.plan.shape(memory.worst), check=False)
    assert memory.peak_bytes.max() == pytest.approx(worst.peak_bytes, rel=0.02)
    assert torch.equal(module.mix.weight, weights)
    assert torch.equal(torch.get_rng_state(), state)
    assert module.mix.weight.grad is None
    assert not module.training


def test_transposed_logits_are_copied_inside_the_loss():
    def transposed(model, batch):
        return nn.functional.cross_entropy(model(batch.src, batch.trg_in).mT, batch.trg_out)

    model = CustomModel(Mixer(), transposed, precision="bf16")
    real = measure_memory(model, 200, 2, 2).peak_bytes
    assert predict_memory(model, 200, 2, 2).peak_bytes == pytest.approx(real, rel=0.02)


def test_a_model_too_large_for_any_machine_is_traced_but_not_run():
    model = CustomModel(lambda: Mixer(10**11), step)
    assert predict_memory(model, 2, 3, 3).parts["weights"] == 4 * model.parameter_count > 10**13
    with pytest.raises(Enc2DecError, match="that is free"):
        measure_memory(model, 2, 3, 3)


def test_memory_that_no_formula_fits_is_refused():
    def cubic(model, batch):
        return (model.weight * torch.ones([batch.src.shape[1]] * 3)).exp().sum()

    with pytest.raises(Enc2DecError, match="Use predict_memory"):
        cost_model(CustomModel(nn.Linear(1, 1), cubic))


def test_an_lstm_on_cuda_comes_with_a_warning():
    model = CustomModel(nn.LSTM(1, 4), lambda lstm, batch: lstm(batch.src.float())[0].sum())
    with pytest.warns(Enc2DecWarning, match="cuDNN"):
        predict_memory(model, 2, 1, 1, "cuda")


def test_an_lstms_hidden_workspace_is_counted():
    def loss(layers, batch):
        return layers[1](layers[0](batch.src))[0].square().mean()

    layers = nn.ModuleList([nn.Embedding(9, 40), nn.LSTM(40, 64, 2, batch_first=True)])
    cost = cost_model(model := CustomModel(layers, loss))
    for shape in [(16, 50, 2), (60, 12, 2)]:
        real = measure_memory(model, *shape, check=False).peak_bytes
        assert cost.peak(*shape) == pytest.approx(real, rel=0.02)


@pytest.mark.parametrize(
    ("model", "loss", "cause"),
    [
        (Mixer, None, "no step function"),
        (dict, step, "not a model"),
        (Mixer, lambda model, batch: model(batch.src, batch.trg_in), "did not return a loss"),
        (Mixer, lambda model, batch: batch.source, "AttributeError"),
        (Mixer, lambda model, batch: int(batch.src_lengths.max()), "shapes but no values"),
    ],
)
def test_mistakes_are_named(model, loss, cause):
    with pytest.raises(Enc2DecError, match=cause):
        predict_memory(CustomModel(model, loss), 2, 2, 2)

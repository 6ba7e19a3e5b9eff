"""The paper step against real ones."""

import pytest
import torch
from torch import nn
from torch.profiler import ProfilerActivity, profile

from benchmarks.memory_accuracy import random_cases
from enc2dec import Enc2DecError, ModelSpec, predict_memory
from enc2dec.config import ModelSettings
from enc2dec.memory import PRESETS, measure_memory

SMALL = ModelSpec(
    d_model=32,
    heads=4,
    encoder_layers=1,
    decoder_layers=2,
    d_ff=128,
    src_vocab_size=300,
    trg_vocab_size=700,
)
FEW_WORDS = {"src_vocab_size": 4, "trg_vocab_size": 6}


@pytest.mark.parametrize(
    ("options", "shape", "moment"),
    [
        ({}, (1, 1, 1), "update"),
        ({}, (16, 10, 14), "loss"),
        ({"dropout": 0}, (1, 90, 5), "update"),
        (FEW_WORDS, (2, 120, 100), "forward pass"),
        (FEW_WORDS | {"attention": "efficient"}, (1, 250, 40), "backward pass"),
        (FEW_WORDS | {"precision": "bf16", "optimiser": "sgd"}, (2, 4, 50), "forward pass"),
        ({"tied_embeddings": True, "optimiser": "sgd"}, (2, 3, 2), "backward pass"),
        ({"arch": "gru", "precision": "fp16", "attention": "plain"}, (8, 1, 9), "loss"),
        (FEW_WORDS | {"arch": "gru", "dropout": 0}, (8, 20, 3), "backward pass"),
    ],
)
def test_a_peak_at_any_moment_is_within_a_hundredth(options, shape, moment):
    spec = SMALL.replace(**options)
    predicted, real = predict_memory(spec, *shape), measure_memory(spec, *shape)
    assert predicted.peak_bytes == pytest.approx(real.peak_bytes, rel=0.01)
    # Where a CPU has bf16 instructions, oneDNN's buffers can tip a near tie between two moments.
    with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):
        assert predicted.peak_moment == measure_memory(spec, *shape).peak_moment == moment


@pytest.mark.parametrize("case", list(random_cases(6, seed=1)), ids=lambda case: case[0])
def test_random_models_are_within_a_hundredth(case):
    _, spec, shape = case
    real = measure_memory(spec, *shape).peak_bytes
    assert predict_memory(spec, *shape).peak_bytes == pytest.approx(real, rel=0.01)


def test_a_textbook_loop_that_shares_no_code_with_ours():
    src_embedding, trg_embedding, transformer, output = model = nn.ModuleList(
        [
            nn.Embedding(300, 32),
            nn.Embedding(700, 32),
            nn.Transformer(32, 4, 1, 2, 128, batch_first=True),
            nn.Linear(32, 700),
        ]
    )
    optimiser = torch.optim.Adam(model.parameters())
    src, trg = torch.ones(16, 20, dtype=torch.int64), torch.ones(16, 25, dtype=torch.int64)

    def loss():
        states = transformer(
            nn.functional.dropout(src_embedding(src), 0.1),
            nn.functional.dropout(trg_embedding(trg), 0.1),
            tgt_mask=torch.ones(25, 25, dtype=torch.bool).triu(1),
            src_key_padding_mask=src == 0,
        )
        return nn.functional.cross_entropy(output(states).flatten(0, 1), trg.flatten())

    loss().backward()
    optimiser.step()
    optimiser.zero_grad()
    with profile(activities=[ProfilerActivity.CPU], profile_memory=True) as profiler:
        loss().backward()
        optimiser.step()
    events = sorted(profiler.profiler.kineto_results.events(), key=lambda e: e.start_ns())
    peak = torch.tensor([e.nbytes() for e in events if e.name() == "[memory]"]).cumsum(0).max()
    real = 3 * sum(weights.nbytes for weights in model.parameters()) + int(peak)
    assert predict_memory(SMALL, 16, 20, 25).peak_bytes == pytest.approx(real, rel=0.01)


def test_a_figure_is_itemised_and_labelled():
    figure = predict_memory(ModelSpec(), rows=64, src_len=30, trg_len=30)
    assert " ".join(figure.parts) == "weights gradients optimiser activations attention logits"
    assert figure.parts["weights"] == 4 * ModelSpec().parameter_count
    assert figure.parts["logits"] == 3 * 4 * 64 * 30 * 32000
    assert figure.parts["attention"] == 3 * 4 * 64 * 8 * 30 * 30 * 18
    assert "estimate" in str(figure)
    assert figure.verified


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_counts_the_weights_that_it_predicts(name):
    spec = ModelSpec(**dict(PRESETS[name]))
    update = predict_memory(spec, 2, 2, 2).moments["update"]
    assert update["weights"] == update["gradients"] == 4 * spec.parameter_count


@pytest.mark.parametrize("function", [predict_memory, measure_memory])
@pytest.mark.parametrize("wrong", [{"rows": 0}, {"src_len": 1.5}, {"device": "abacus"}])
def test_impossible_shapes(function, wrong):
    with pytest.raises(Enc2DecError, match=next(iter(wrong))):
        function(SMALL, **{"rows": 1, "src_len": 1, "trg_len": 1, **wrong})


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("base", "not a model"),
        (ModelSettings(), "vocabularies"),
        (ModelSpec(encoder_layers=10**9), "at most 200 layers"),
    ],
)
def test_impossible_models(model, cause):
    with pytest.raises(Enc2DecError, match=cause):
        predict_memory(model, 1, 1, 1)

import pytest
import torch

from benchmarks.memory_accuracy import preset
from enc2dec import ModelSpec, predict_memory
from enc2dec.memory import CustomModel, cost_model, measure_memory
from enc2dec.models import batch_loss, build_model

CASES = [
    ("transformer", {}),
    ("transformer", {"precision": "bf16", "attention": "plain"}),
    ("gru", {}),
    ("gru", {"precision": "fp16", "optimiser": "sgd"}),
]


def test_cuda_figures_say_that_they_are_unverified():
    figure, cost = predict_memory(ModelSpec(), 8, 9, 9, "cuda:0"), cost_model(ModelSpec(), "cuda")
    assert "unverified" in str(figure)
    assert "unverified" in cost.caveat
    assert not figure.verified
    assert not cost.verified
    assert not cost_model(ModelSpec()).caveat


@pytest.mark.parametrize(("arch", "options"), CASES)
def test_the_paper_step_agrees_with_a_trace_of_the_real_model(arch, options):
    """No GPU is needed, and none is vouched for: both take CUDA's kernels from PyTorch's source."""
    spec = preset("tiny", 100, arch=arch, encoder_layers=1, decoder_layers=1, **options)
    how = {"precision": spec.precision, "optimiser": spec.optimiser}
    model = CustomModel(build_model(spec, 100, 100), batch_loss, **how)
    paper, traced = (predict_memory(m, 4096, 8, 5, "cuda").peak_bytes for m in (spec, model))
    assert paper == pytest.approx(traced, rel=0.02)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
@pytest.mark.parametrize("shape", [(8, 10, 10), (64, 30, 30), (8, 200, 150)])
@pytest.mark.parametrize(("arch", "options"), CASES)
def test_on_a_real_gpu(arch, options, shape):
    spec, state = preset("base", 32000, arch=arch, **options), torch.cuda.get_rng_state()
    real = measure_memory(spec, *shape, "cuda").peak_bytes
    assert predict_memory(spec, *shape, "cuda").peak_bytes == pytest.approx(real, rel=0.05)
    assert torch.equal(torch.cuda.get_rng_state(), state)

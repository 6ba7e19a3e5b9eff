import pytest

from benchmarks.real_step import build, measure
from enc2dec import Config, Enc2DecError, ModelSpec, Pipeline, predict_memory

SMALL = ModelSpec(
    d_model=64,
    heads=4,
    encoder_layers=2,
    decoder_layers=3,
    d_ff=256,
    src_vocab_size=900,
    trg_vocab_size=2000,
)


def test_the_parameter_count_is_torchs():
    assert SMALL.parameter_count == sum(weights.numel() for weights in build(SMALL).parameters())


@pytest.mark.parametrize("dropout", [0.1, 0])
@pytest.mark.parametrize("shape", [(1, 4, 4), (32, 20, 25), (4, 150, 100), (16, 10, 60)])
def test_the_estimate_is_near_a_real_step(shape, dropout):
    spec = SMALL.replace(dropout=dropout)
    assert predict_memory(spec, *shape).peak_bytes == pytest.approx(measure(spec, *shape), rel=0.05)


def test_a_figure_is_itemised_and_labelled():
    figure = predict_memory(ModelSpec(), rows=64, src_len=30, trg_len=30)
    assert " ".join(figure.parts) == "weights gradients optimiser activations attention logits"
    assert sum(figure.parts.values()) == figure.peak_bytes
    assert "estimate" in str(figure)


def test_every_batch_of_an_epoch_has_its_figure():
    pipe = Pipeline(
        Config(tokenizer={"kind": "char"}, batching={"order": "bucket", "batch_size": 4})
    )
    memory = pipe.memory()
    shapes = [(*batch.src.shape, batch.trg_in.shape[1]) for batch in pipe.loader()]
    peaks = [predict_memory(pipe.spec, *shape).peak_bytes for shape in shapes]
    assert memory.peak_bytes.tolist() == peaks
    assert peaks[memory.worst] == max(peaks) > min(peaks)


@pytest.mark.parametrize("wrong", [{"rows": 0}, {"src_len": 1.5}, {"device": "abacus"}])
def test_impossible_shapes(wrong):
    with pytest.raises(Enc2DecError, match=next(iter(wrong))):
        predict_memory(SMALL, **{"rows": 1, "src_len": 1, "trg_len": 1, **wrong})

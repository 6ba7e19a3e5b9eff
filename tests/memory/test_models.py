"""The models are real ones: they learn, and they heed their masks."""

import pytest
import torch

from enc2dec import Corpus, ModelSpec, make_loader, train_tokenizer
from enc2dec.batching.batch import Batch
from enc2dec.models import Trainer, batch_loss, build_model


@pytest.fixture(params=["transformer", "gru"])
def spec(request):
    sizes = {"d_model": 32, "heads": 2, "encoder_layers": 1, "decoder_layers": 1, "d_ff": 48}
    return ModelSpec(arch=request.param, dropout=0, src_vocab_size=9, trg_vocab_size=11, **sizes)


def reversing(seed, rows=32):
    src = torch.randint(2, 9, (rows, 3), generator=torch.Generator().manual_seed(seed))
    trg_in = torch.cat([torch.ones(rows, 1).long(), src.flip(1)[:, :-1]], dim=1)
    lengths = torch.full((rows,), 3)
    return Batch(src, trg_in, src.flip(1), lengths, lengths, torch.arange(rows))


@pytest.mark.parametrize("tied", [False, True])
def test_the_parameter_count_is_torchs(spec, tied):
    spec = spec.replace(tied_embeddings=tied)
    assert spec.parameter_count == sum(p.numel() for p in build_model(spec, 9, 11).parameters())


def test_the_seed_alone_decides_the_weights(spec):
    state = torch.get_rng_state()
    first, again, other = (build_model(spec, 9, 11, seed=n).output.weight for n in (0, 0, 1))
    assert torch.equal(first, again)
    assert not torch.equal(first, other)
    assert torch.equal(torch.get_rng_state(), state)


def test_it_learns_to_reverse(spec):
    trainer = Trainer(build_model(spec, 9, 11), learning_rate=0.005)
    losses = [float(trainer.step(reversing(seed))) for seed in range(130)]
    assert losses[0] > 1.5
    assert batch_loss(trainer.model, reversing(99)) < 0.2


def test_neither_padding_nor_the_future_is_seen(spec):
    model, batch = build_model(spec, 9, 11), reversing(0, rows=2)
    before = model(batch.src, batch.trg_in, **batch.for_torch())
    wider = Batch(**vars(batch) | {"src": torch.cat([batch.src, batch.src], dim=1)})
    after = model(wider.src, batch.trg_in.index_fill(1, torch.tensor(2), 10), **wider.for_torch())
    assert torch.allclose(before[:, :2], after[:, :2], atol=1e-5)
    assert not torch.allclose(before[:, 2], after[:, 2], atol=1e-2)


def test_a_gru_gives_the_same_loss_on_whichever_side_the_padding_is():
    corpus = Corpus.from_pairs([("a", "b"), ("abba", "baabab"), ("bb", "aab")])
    tok = train_tokenizer(["ab"], kind="char")
    settings = ModelSpec(arch="gru", d_model=8, heads=1, decoder_layers=2, dropout=0)
    model = build_model(settings, len(tok), len(tok))
    right, left = (
        batch_loss(model, next(iter(make_loader(corpus, tok, tok, left_pad=side))))
        for side in ("none", "both")
    )
    assert torch.allclose(left, right, atol=1e-6)

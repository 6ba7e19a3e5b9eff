"""Our batches, fed to models and compared with collators that we did not write."""

import pytest
import torch
from torch import nn

from enc2dec import Corpus, make_loader, train_tokenizer


@pytest.fixture(scope="module")
def setting(sample):
    corpus = Corpus.from_pairs(list(sample)[:6])
    return corpus, train_tokenizer(corpus.src + corpus.trg, kind="char")


def test_masks_hide_padding_and_the_future_from_nn_transformer(setting):
    corpus, tok = setting
    torch.manual_seed(0)
    embed, model = nn.Embedding(len(tok), 16), nn.Transformer(16, 2, 1, 1, 32, 0, batch_first=True)

    def outputs(batch):
        return model(embed(batch.src), embed(batch.trg_in), **batch.for_torch())

    (batch,) = make_loader(corpus, tok, tok, order="file")
    together = outputs(batch)
    # Alone and cut short, a pair has neither padding nor future. Its outputs must not change.
    for row, alone in enumerate(make_loader(corpus, tok, tok, 1, trg_max=5, order="file")):
        torch.testing.assert_close(outputs(alone)[0], together[row, :5], atol=1e-5, rtol=1e-4)


def test_t5_takes_the_batch_and_shifts_labels_as_we_do(setting):
    from transformers import T5Config, T5ForConditionalGeneration

    corpus, tok = setting
    torch.manual_seed(0)
    sizes = {"d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 2}
    config = T5Config(vocab_size=len(tok), dropout_rate=0, decoder_start_token_id=1, **sizes)
    model = T5ForConditionalGeneration(config)
    optimiser = torch.optim.Adam(model.parameters(), 1e-2)
    arguments = next(iter(make_loader(corpus, tok, tok))).for_transformers()

    ours = model(**arguments).loss
    theirs = model(**{k: v for k, v in arguments.items() if not k.startswith("decoder")}).loss
    torch.testing.assert_close(ours, theirs)
    ours.backward()
    optimiser.step()
    assert model(**arguments).loss < ours

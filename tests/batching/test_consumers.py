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


@pytest.mark.filterwarnings("error", "ignore:.*(nested.tensor|nested tensors)")
@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("time_major", [False, True])
@pytest.mark.parametrize("left_pad", ["none", "src", "both"])
def test_nn_transformer_sees_the_same_in_any_layout(setting, left_pad, time_major, training):
    corpus, tok = setting
    torch.manual_seed(0)
    embed = nn.Embedding(len(tok), 16)
    model = nn.Transformer(16, 2, 2, 2, 32, 0, batch_first=not time_major).train(training)

    def scored(**options):
        for batch in make_loader(corpus, tok, tok, order="file", time_major=time_major, **options):
            with torch.set_grad_enabled(training):
                out = model(embed(batch.src), embed(batch.trg_in), **batch.for_torch())
            yield (out.transpose(0, 1) if time_major else out)[batch.batch_first.trg_mask]

    (together,) = scored(left_pad=left_pad, pad_to_multiple_of=8)
    torch.testing.assert_close(together, torch.cat([*scored(batch_size=1)]), atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("time_major", [False, True])
@pytest.mark.parametrize("multiple", [None, 8])
@pytest.mark.parametrize("side", ["right", "left"])
def test_labels_and_masks_equal_data_collator_for_seq2seq(sample, side, multiple, time_major):
    from tokenizers import Tokenizer, models
    from transformers import DataCollatorForSeq2Seq, PreTrainedTokenizerFast
    from transformers.models.bart.modeling_bart import shift_tokens_right

    tok = train_tokenizer(sample.src + sample.trg, kind="char")
    backend = Tokenizer(models.WordLevel(dict(tok.vocab), "<unk>"))
    theirs = PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="<pad>", padding_side=side)
    collator = DataCollatorForSeq2Seq(theirs, pad_to_multiple_of=multiple)
    layout = {"left_pad": "both" if side == "left" else "none", "time_major": time_major}
    loader = make_loader(sample, tok, tok, 200, src_end=True, pad_to_multiple_of=multiple, **layout)
    for batch in loader:
        ids = [
            [tok.encode(text, with_eos=True) for text in (sample.src[row], sample.trg[row])]
            for row in batch.indices.tolist()
        ]
        expected = collator([{"input_ids": src, "labels": trg} for src, trg in ids])
        ours, supervised = batch.for_transformers(), expected["labels"] != -100
        for name in ("input_ids", "attention_mask", "labels"):
            assert torch.equal(ours[name], expected[name])
        assert torch.equal(ours["decoder_attention_mask"].bool(), supervised)
        if side == "right":  # on the left, their shift leaves <start> behind, in column 0
            shifted = shift_tokens_right(expected["labels"], tok.padding_index, tok.bos_index)
            assert torch.equal(ours["decoder_input_ids"][supervised], shifted[supervised])

"""A correct batch raises no error or warning, whoever made it."""

import itertools
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader

from enc2dec import Corpus, Enc2DecError, make_loader
from enc2dec.checks import check_batch, check_loader
from enc2dec.checks.words import words_of
from tests.checks import batches
from tests.tokenization.imported.models import BART, BERT, GPT2, T5, model


def serious(findings):
    return [finding.code for finding in findings.at_least("warning")]


@pytest.mark.parametrize("family", batches.FAMILIES)
def test_each_convention_is_detected_or_named(family):
    for seed, rows in enumerate((1, 2, 5, 16)):
        batch = batches.real_batch(family, seed, rows)
        for findings in (check_batch(batch), check_batch(batch, convention=family)):
            assert (serious(findings), findings.convention) == ([], family)


@pytest.mark.parametrize("family", ["t5", "bart", "marian"])
def test_the_real_collator_under_its_options(family):
    tok = batches.transformers_parts(family)[0]
    words = words_of(tok)
    padded = {"padding": "max_length", "max_length": 128}
    for options in ({"limit": 6}, {"with_model": False}, {"pad_to_multiple_of": 8}, padded):
        batch = batches.collated(family, 0, **options)
        for told in ({}, {"tokenizer": words}, {"convention": "transformers"}):
            assert serious(check_batch(**batch, **told)) == []
    decoded = check_batch(batch, tokenizer=tok).decoded()["src"]
    assert decoded == [tok.convert_ids_to_tokens(row) for row in batch["input_ids"]]
    careless = batches.collated(family, 0, label_pad_token_id=tok.pad_token_id)
    assert serious(check_batch(careless)) == ["padding-in-loss"]


def test_a_named_convention_is_enforced():
    assert "missing-start" in serious(check_batch(batches.textbook(0), convention="t5"))


def test_mbart_moves_the_language_to_the_front():
    from transformers.models.mbart.modeling_mbart import shift_tokens_right

    labels = torch.tensor([[7, 8, 9, 2, 250004], [7, 2, 250004, -100, -100]])
    assert check_batch(labels=labels, decoder_input_ids=shift_tokens_right(labels, 1)) == []


@pytest.mark.parametrize("name", ["own", T5, BART, GPT2, BERT])
def test_our_own_batches_under_every_layout_and_overflow(name, sample):
    tok = batches.own_tokenizer() if name == "own" else model(name)
    words, corpus = (
        words_of(tok),
        Corpus.from_pairs([(sample[i].src, sample[i].trg) for i in range(9)]),
    )
    limits = [("cut", 12), ("cut-keep-end", 12), ("drop", 30)]
    layouts = itertools.product(limits, ("none", "src", "trg", "both"), (False, True))
    for number, ((overflow, limit), left_pad, time_major) in enumerate(layouts):
        loader = make_loader(
            *(corpus, tok, tok, 8),
            **{"src_max": limit, "trg_max": limit, "overflow": overflow, "left_pad": left_pad},
            **{"time_major": time_major, "src_end": number % 3 == 0},
            pad_to_multiple_of=8 if number % 5 == 0 else None,
        )
        batch = next(iter(loader))
        ids = {"src": batch.src, "trg_in": batch.trg_in, "trg_out": batch.trg_out}
        assert not serious(check_loader(loader))
        assert not serious(check_batch(batch.for_transformers(), tokenizer=words))
        lying = {"tokenizer": words, "batch_first": not time_major}
        assert not serious(check_batch(**ids, **batch.for_torch(), **lying))


def test_causal_masks_in_each_polarity_and_shape():
    batch = batches.textbook(0)
    steps = batch["trg_in"].shape[1]
    allowed, real = torch.ones(steps, steps).tril().bool(), (batch["trg_in"] != 0)[:, None]
    additive = torch.nn.Transformer.generate_square_subsequent_mask(steps)
    both = allowed & real
    for mask in (allowed, ~allowed, allowed.float(), additive, both, ~both, both[:, None]):
        for name in ("causal_mask", "tgt_mask", "trg_mask"):
            assert serious(check_batch(**batch, **{name: mask})) == []
    for mask in (allowed.T, additive.T, torch.zeros(steps, steps), real.expand(-1, steps, -1)):
        assert serious(check_batch(**batch, causal_mask=mask)) == ["causal-leak"]


@pytest.mark.parametrize("kind", ["triu", "tril", "float-tril", "additive"])
def test_a_leak_is_reported_exactly_when_torchs_own_attention_sees_the_future(kind):
    ones = torch.ones(4, 4)
    masks = {"triu": ones.triu(1).bool(), "tril": ones.tril().bool(), "float-tril": ones.tril()}
    mask = (masks | {"additive": ones.tril().log()})[kind]
    with torch.random.fork_rng():
        torch.manual_seed(0)
        attention, x = torch.nn.MultiheadAttention(4, 1), torch.randn(4, 4)
    changed = x + torch.tensor([0, 0, 0, 1.0])[:, None]
    first, second = (attention(v, v, v, attn_mask=mask)[0][0] for v in (x, changed))
    tensors = {"trg_in": [[1, 5, 6, 7]], "tgt_key_padding_mask": [[False] * 4], "tgt_mask": mask}
    assert serious(check_batch(**tensors)) == ["causal-leak"] * (not first.allclose(second))


def test_tensors_arrays_lists_and_objects_agree():
    batch = batches.textbook(0)
    batch["trg_in"] = batch["trg_out"]
    forms = [
        {name: f(ids) for name, ids in batch.items()}
        for f in (np.asarray, torch.Tensor.tolist, list)
    ]
    cells = check_batch(batch)[0].cells
    for form in (*forms, SimpleNamespace(**batch), tuple(batch.values())):
        assert [f.cells for f in check_batch(form).at_least("warning")] == [cells]


def test_torch_is_not_imported_for_lists():
    code = "import sys, enc2dec.checks as c; print(c.check_batch(trg_out=[[5, 0], [5, 2]])[0].code,"
    done = subprocess.run(
        [sys.executable, "-c", f"{code} 'torch' in sys.modules)"], capture_output=True
    )
    assert done.stdout.split() == [b"missing-end", b"False"]


def loader_of(collate, rows=4):
    return DataLoader(range(6), batch_size=None, collate_fn=lambda seed: collate(seed, rows))


def test_a_loader_of_tuples_or_dicts_reports_each_fault_once():
    def collate(seed, rows):
        b = batches.textbook(seed, rows)
        trg_in = b["trg_out"] if seed in (2, 5) else b["trg_in"]
        return b["src"], b["src_mask"].sum(1), trg_in, b["trg_out"], ["raw text"] * rows

    (found,) = check_loader(loader_of(collate)).at_least("warning")
    assert (found.code, found.batches) == ("no-shift", (2, 5))
    assert not serious(check_loader(loader_of(collate), batches=2))
    swapped = ("src", "src_lengths", "trg_out", "trg_in", None)
    assert serious(check_loader(loader_of(collate), 2, fields=swapped)) == ["reversed-shift"]
    assert not serious(check_loader(loader_of(batches.fairseq)))
    odd = loader_of(lambda *at: dict(zip("abcd", batches.textbook(*at).values(), strict=True)))
    assert serious(check_loader(odd, fields={"c": "trg_in", "b": "trg_out"})) == ["reversed-shift"]


def test_a_wrong_argument_is_named():
    batch = [[4, 5]], [[6, 2]]
    for fields in ("src", 3):
        with pytest.raises(Enc2DecError, match="fields cannot be"):
            check_loader([batch], fields=fields)
    with pytest.raises(Enc2DecError, match="error, warning, note"):
        check_batch(batch).at_least("warn")


def test_a_loader_shows_that_unpadded_rows_were_not_cut():
    def collate(seed, rows):
        batch = batches.textbook(seed, rows)
        return batch["src"], batch["trg_in"][:, :-1], batch["trg_out"][:, :-1]

    assert [f.code for f in check_batch(collate(0, 1))] == ["cut-without-end"]
    assert [f.code for f in check_loader(loader_of(collate, rows=1))] == ["missing-end"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "two or three tensors"),
        ({"src": [[1, 2], [3]]}, "different lengths"),
        ({"src": [["a"]]}, "not an array of numbers"),
        ({"src": []}, "no cells"),
        ({"src": np.zeros((2, 3, 4))}, "embeddings"),
        ({"src": torch.zeros(1).expand(10**5, 10**5)}, "over the limit"),
        ({"src": [torch.zeros(10**5)] * 10**5}, "over the limit"),
        ({"batch": [[[5, 6]]] * 201}, "over 200 entries"),
        ({"src": torch.zeros(2, 2, device="meta")}, "cannot be read"),
        ({"src": [[1]], "pad_index": 0}, "no option"),
        ({"src": [[1]], "eos_index": "</s>"}, "whole number"),
        ({"src": [[1]], "convention": "keras"}, "one of"),
        ({"src": [[1]], "tokenizer": 3}, "not a tokenizer"),
        ({"batch": [{"src": [1]}]}, "list of examples"),
    ],
)
def test_bad_input_is_explained(arguments, cause):
    with pytest.raises(Enc2DecError, match=cause):
        check_batch(**arguments)

"""Imported and custom tokenizers in batches, against transformers' own tokenizers and shifts."""

import json
from functools import cache

import pytest
import torch
from transformers import AutoTokenizer
from transformers.models.bart.modeling_bart import shift_tokens_right

from enc2dec import Config, Corpus, Enc2DecError, Pipeline, load_tokenizer, make_loader
from enc2dec.charts.pair import journey_view
from tests.tokenization.imported.models import BART, BERT, GPT2, MODELS, T5, XLMR, model, model_file


@cache
def theirs(name):
    model_file(name, "config.json")
    return AutoTokenizer.from_pretrained(model_file(name, "tokenizer.json").parent)


def first_batch(pairs, tok, **options):
    return next(iter(make_loader(Corpus.from_pairs(pairs), tok, tok, order="file", **options)))


@pytest.mark.parametrize("name", MODELS)
def test_special_ids_equal_transformers(name):
    ours, hf = model(name), theirs(name)
    names = {"padding": "pad", "bos": "bos", "eos": "eos", "unk": "unk", "mask": "mask"}
    for own, other in names.items():
        assert getattr(ours, f"{own}_index") == getattr(hf, f"{other}_token_id")


@pytest.mark.parametrize("limit", [None, 9])
@pytest.mark.parametrize(("name", "start"), [(T5, 0), (BART, 2), (XLMR, 2), (BERT, 101)])
def test_a_batch_equals_transformers(name, start, limit, sample):
    src, trg, hf = list(sample.src[:64]), list(sample.trg[:64]), theirs(name)
    options = {"src_max": limit, "trg_max": limit, "overflow": "cut-keep-end"}
    batch = first_batch(zip(src, trg, strict=True), model(name), **options)
    cut = {"truncation": bool(limit), "max_length": limit}
    expected = hf(src, text_target=trg, padding=True, return_tensors="pt", **cut)
    labels = expected.labels.masked_fill(expected.labels == hf.pad_token_id, -100)

    ours = batch.for_transformers()
    assert torch.equal(ours["input_ids"], expected.input_ids)
    assert torch.equal(ours["attention_mask"], expected.attention_mask)
    assert torch.equal(ours["labels"], labels)
    shifted = shift_tokens_right(labels, hf.pad_token_id, start)
    assert torch.equal(batch.trg_in[batch.trg_mask], shifted[batch.trg_mask])


def test_src_end_adds_nothing_to_a_source_that_its_tokenizer_closes():
    batch = first_batch([("a b", "c")], model(T5), src_end=True)
    assert batch.src.tolist() == [theirs(T5)("a b").input_ids]


def test_gpt2_pads_with_its_end_and_still_scores_it():
    tok = model(GPT2)
    (a, b), end = tok.encode("a b"), 50256
    batch = first_batch([("a", "a"), ("a b", "a b")], tok)
    assert batch.src.tolist() == [[a, end], [a, b]]
    assert batch.trg_in.tolist() == [[end, a, end], [end, a, b]]
    assert batch.for_transformers()["labels"].tolist() == [[a, end, -100], [a, b, end]]


@pytest.mark.parametrize(
    ("content", "src", "trg_in"),
    [
        ("a 2\nb 1\n", [[4, 2, 1], [4, 5, 2]], [[2, 4, 1], [2, 4, 5]]),
        ("</s>: 0\n<unk>: 1\na: 2\nb: 3\n", [[2, 0, 0], [2, 3, 0]], [[0, 2, 0], [0, 2, 3]]),
        ("</s>: 0\n<unk>: 1\na: 2\nb: 3\n<pad>: 4", [[2, 0, 4], [2, 3, 0]], [[4, 2, 4], [4, 2, 3]]),
    ],
    ids=["fairseq", "marian", "marian-with-pad"],
)
def test_toolkit_conventions(content, src, trg_in, tmp_path):
    (tmp_path / "vocab").write_text(content)
    batch = first_batch([("a", "a"), ("a b", "a b")], load_tokenizer(tmp_path / "vocab"))
    assert (batch.src.tolist(), batch.trg_in.tolist()) == (src, trg_in)


def bart_pipe(pairs, **batching):
    tok, config = model(BART), Config(batching={"order": "file", **batching})
    return Pipeline(config, corpus=Corpus.from_pairs(pairs), src_tok=tok, trg_tok=tok)


@pytest.mark.parametrize(
    ("overflow", "limit", "row", "lost"),
    [
        ("cut", 5, "<s> a Ġb Ġc </s>", 0),
        ("cut", 4, "<s> a Ġb Ġc", 0),
        ("cut", 3, "<s> a Ġb", 1),
        ("cut-keep-end", 3, "<s> a </s>", 2),
        ("cut-keep-end", 1, "</s>", 3),
    ],
)
def test_limits_count_the_markers_and_losses_do_not(overflow, limit, row, lost):
    pipe = bart_pipe([("a b c", "a b c")], src_max=limit, trg_max=limit, overflow=overflow)
    batch, losses, journey = pipe.batch(0), pipe.plan().losses, pipe.follow_line(1)
    for ids in (batch.src[0], batch.trg_out[0]):
        assert pipe.src_tok.ids_to_tokens(ids) == row.split()
    assert (losses.src_tokens, losses.trg_tokens, len(losses.cut)) == (lost, lost, limit < 5)
    assert journey.src.kept == journey.trg.kept == 3 - lost


def test_a_document_is_wrapped_once_and_fits_its_width():
    batch = bart_pipe([("a b", "c")] * 40, document_tokens=12).batch(0)
    assert batch.src.shape[1] == 12
    assert (batch.src == 0).sum(axis=1).tolist() == [1] * len(batch.src)


def test_a_tokens_key_leads_to_its_own_cell():
    pipe = bart_pipe([("a b", "c d")])
    view = journey_view(pipe.follow_line(1), pipe.src_tok, pipe.trg_tok).data
    for grid in view["tensors"].values():
        tokens = [group["tokens"][0]["id"] for group in view[grid["side"]]["groups"]]
        assert grid["ids"][0][grid["shift"] :][:2] == tokens


CUSTOM = """
class Letters:
    vocab = {"_": 0, "a": 1, "b": 2, "$": 3, "^": 4}
    padding_index, eos_index, bos_index = 0, 3, 4

    def encode(self, text):
        return [self.vocab.get(letter, 9) for letter in text]

    def decode(self, ids):
        return "".join(list(self.vocab)[index] for index in ids)
"""


@pytest.fixture
def letters(tmp_path, monkeypatch):
    (tmp_path / "my_letters.py").write_text(CUSTOM)
    (tmp_path / "pairs.tsv").write_text("ab\tba\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    return __import__("my_letters").Letters()


def test_a_custom_tokenizer_from_python(letters):
    batch = first_batch([("ab", "b"), ("a", "ba")], letters)
    assert batch.src.tolist() == [[1, 2], [1, 0]]
    assert batch.trg_out.tolist() == [[2, 3, 0], [2, 1, 3]]
    pipe = Pipeline(corpus=Corpus.from_pairs([("x", "ba")]), trg_tok=letters)
    assert pipe.replace(batching={"trg_max": 2}).batch(0).trg_in.tolist() == [[4, 2]]
    with pytest.raises(Enc2DecError, match="cannot be saved"):
        pipe.trg_tok.save("letters.json")
    with pytest.raises(Enc2DecError, match=r'encode\("z"\) gave the id 9'):
        first_batch([("z", "a")], letters)
    with pytest.raises(Enc2DecError, match=r"not a tokenizer.*vocab"):
        first_batch([("a", "a")], "gpt2")


def test_a_custom_tokenizer_on_the_command_line_but_never_from_a_file(letters, cli, tmp_path):
    name = "my_letters:Letters"
    assert cli("encode", name, "--text", "ab", "--eos")[:2] == (0, "1 2 3\n")
    assert cli("decode", name, "--ids", "4 2 1 3")[:2] == (0, "ba\n")
    shown = json.loads(cli("show", "pairs.tsv", "--trg-tokenizer", name, "--json")[1])["shown"]
    assert shown[0]["decoder_input"] == [4, 2, 1]
    assert "no attribute 'Nothing'" in cli("encode", "my_letters:Nothing", "--text", "a")[2]

    (tmp_path / "c.toml").write_text(f'[tokenizer]\ntrg_file = "{name}"')
    status, _, error = cli("show", "pairs.tsv", "--config", "c.toml")
    assert (status, "no such file" in error) == (2, True)

"""The tokenizers adapter against the library itself. CI runs this file under both its versions."""

import json
import pickle
import shutil

import pytest
import tokenizers

from enc2dec import Enc2DecError, load_tokenizer
from enc2dec.tokenization.bpe.encoder import apply_merges
from tests.tokenization.imported.models import BART, BERT, GPT2, MODELS, T5, TEXTS, XLMR, model
from tests.tokenization.imported.models import model_file as file_of


def library(path):
    loaded = tokenizers.Tokenizer.from_file(str(path))
    return loaded.compile() if hasattr(loaded, "compile") else loaded


@pytest.mark.parametrize("name", MODELS)
def test_ids_pieces_and_decoding_equal_the_librarys(name, sample):
    tok, theirs = model(name), library(file_of(name, "tokenizer.json"))
    texts = [*TEXTS, *sample.trg[:200]]
    expected = [theirs.encode(text, add_special_tokens=False).ids for text in texts]
    assert [row.tolist() for row in tok.encode_all(texts)] == expected
    assert tok.vocab == theirs.get_vocab()
    for text, ids in zip(texts, expected, strict=True):
        assert tok.tokenize(text) == [theirs.id_to_token(index) for index in ids]
        assert tok.decode(ids) == theirs.decode(ids, skip_special_tokens=False)


@pytest.mark.parametrize("name", MODELS)
def test_a_special_token_in_the_text_stays_text(name):
    tok = model(name)
    text = "a </s> <s> <pad> <mask> [SEP] [CLS] [PAD] <|endoftext|> <extra_id_3> b"
    added = json.loads(file_of(name, "tokenizer.json").read_bytes())["added_tokens"]
    markers = {token["id"] for token in added if token["content"] != "<unk>"}
    assert markers.isdisjoint(tok.encode(text))
    assert "extra" in tok.decode(tok.encode(text))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (T5, ["Été", " 🦉", " is", " ﬁne"]),
        (XLMR, ["Été", " 🦉", " is", " ﬁne"]),
        (GPT2, ["Été", " 🦉", " is", " ﬁne"]),
        (BERT, ["Été", "🦉", "is", "ﬁne"]),
    ],
)
def test_spans_follow_the_text_through_normalisation(name, expected):
    text = "Été 🦉 is ﬁne"
    spans = sorted({(piece.start, piece.end) for piece in model(name).pieces(text)})
    assert "".join(text[start:end] for start, end in spans) == "".join(expected)
    edges = {text.index(word) + len(word) for word in expected}
    assert edges <= {end for _, end in spans}


def test_first_symbols_and_merges_rebuild_the_tokens():
    tok = model(GPT2)
    assert tok.first_symbols("Hi, é") == [["H", "i"], [","], ["Ġ", "Ã", "©"]]
    ranks = {pair: rank for rank, pair in enumerate(tok.merges)}
    for text in TEXTS:
        words = tok.first_symbols(text)
        assert [t for word in words for t in apply_merges(word, ranks)[0]] == tok.tokenize(text)
    assert not hasattr(model(T5), "merges")


@pytest.mark.parametrize("given", ["bpe-vocab.json", "bpe-merges.txt", ""])
def test_a_byte_level_pair_from_either_file_or_its_folder(given, tmp_path):
    for file in ("vocab.json", "merges.txt"):
        shutil.copy(file_of(BART, file), tmp_path / f"bpe-{file}")
    tok, whole = load_tokenizer(tmp_path / given), model(BART)
    assert tok.encode_all(TEXTS).ids.tolist() == whole.encode_all(TEXTS).ids.tolist()
    assert (tok.src_template, tok.decoder_start_index) == (whole.src_template, 2)


def test_a_char_bpe_pair(tmp_path):
    vocab = ["<unk>", "l", "o", "w", "w</w>", "!</w>", "lo", "low</w>"]
    (tmp_path / "vocab.json").write_text(json.dumps({t: i for i, t in enumerate(vocab)}))
    (tmp_path / "merges.txt").write_text("#version: 0.2\nl o\nlo w</w>\n")
    tok = load_tokenizer(tmp_path)
    assert tok.tokenize("low! Zoow") == ["low</w>", "!</w>", "<unk>", "o", "o", "w</w>"]
    assert tok.first_symbols("low!") == [["l", "o", "w</w>"], ["!</w>"]]
    assert (tok.unk_index, tok.padding_index, tok.eos_index) == (0, None, None)


@pytest.mark.parametrize("name", [T5, BART, BERT])
def test_a_bare_file_a_saved_copy_and_a_pickled_one_all_agree(name, tmp_path):
    tok = model(name)
    shutil.copy(file_of(name, "tokenizer.json"), tmp_path / "renamed.dat")
    tok.save(tmp_path / "saved.json")
    copies = [load_tokenizer(tmp_path / file) for file in ("renamed.dat", "saved.json")]
    for copy in (*copies, pickle.loads(pickle.dumps(tok))):
        assert copy.encode(" ".join(TEXTS)) == tok.encode(" ".join(TEXTS))
        assert copy.decoder_start_index == tok.decoder_start_index
        assert copy.src_template == tok.src_template


def tiny(**changes):
    bpe = {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 2, "?": 3}, "merges": ["a b"]}
    return {
        "version": "1.0",
        "model": {**bpe, "unk_token": "?", **changes.pop("bpe", {})},
    } | changes


def test_the_files_own_limits_and_dropout_are_left_out(tmp_path):
    cut = {"direction": "Right", "max_length": 2, "strategy": "LongestFirst", "stride": 0}
    (tmp_path / "t").write_text(json.dumps(tiny(truncation=cut, bpe={"dropout": 0.9})))
    assert load_tokenizer(tmp_path / "t").encode("ab" * 9) == [2] * 9


def test_settings_files_name_the_special_tokens(tmp_path):
    (tmp_path / "tokenizer.json").write_text(json.dumps(tiny()))
    (tmp_path / "tokenizer_config.json").write_text('{"eos_token": {"content": "ab"}}')
    (tmp_path / "config.json").write_text('{"decoder_start_token_id": 1}')
    tok = load_tokenizer(tmp_path)
    assert (tok.eos_index, tok.decoder_start_index, tok.encode("ab")) == (2, 1, [0, 1])


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (tiny(model=[]), 'field "model"'),
        (tiny(bpe={"vocab": 5}), 'field "model.vocab"'),
        (tiny(bpe={"merges": 5}), 'field "model.merges"'),
        (tiny(bpe={"end_of_word_suffix": 5}), 'field "model.end_of_word_suffix"'),
        (tiny(bpe={"merges": ["a b", "b a"]}), 'merge 2 needs "ba"'),
        (tiny(bpe={"merges": ["a"]}), 'merge 1 of "model.merges"'),
        (tiny(added_tokens=[{"id": 4}]), 'field "added_tokens"'),
        (tiny(normalizer={"type": "Nonsense"}), "(?i)normalizer"),
        (tiny(post_processor={"cls": ["x", 99], "sep": ["y", 1]}), 'field "post_processor"'),
    ],
)
def test_a_broken_field_is_named(fields, message, tmp_path):
    (tmp_path / "t.json").write_text(json.dumps(fields))
    with pytest.raises(Enc2DecError, match=message) as caught:
        load_tokenizer(tmp_path / "t.json")
    assert caught.value.path == str(tmp_path / "t.json")

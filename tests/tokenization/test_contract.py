"""What every kind of tokenizer must do."""

import pickle

import numpy as np
import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from enc2dec import Enc2DecError, load_tokenizer, train_tokenizer

AWKWARD = [
    "5\xa0kg",
    "नमस्ते cafe\u0301",
    "a\u200cb m² …",
    "go <end> now <0x41> <unk>",
    "up▁down x@@ y a</w>b",
    "#go #go ## ##",
    "a\u2028b\x85c\x0cd\r",
    'İstanbul said "hi" 🦉',
]
ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=30)
KINDS = {
    "bpe": {"kind": "bpe", "vocab_size": 600},
    "bpe-mask": {"kind": "bpe", "vocab_size": 600, "mask": True},
    "word": {"kind": "word"},
    "word-lower": {"kind": "word", "lowercase": True, "min_count": 2},
    "char": {"kind": "char"},
}


@pytest.fixture(scope="module")
def texts(sample):
    return [*sample.src[:200], *AWKWARD * 3]


@pytest.fixture(scope="module", params=KINDS)
def tok(request, texts):
    return train_tokenizer(texts, **KINDS[request.param])


def test_special_ids(tok):
    assert (tok.padding_index, tok.bos_index, tok.eos_index, tok.unk_index) == (0, 1, 2, 3)
    assert tok.ids_to_tokens(range(4)) == ["<pad>", "<start>", "<end>", "<unk>"]
    assert tok.mask_index == (4 if "<mask>" in tok.vocab else None)
    assert sorted(tok.vocab.values()) == list(range(tok.vocab_size)) == list(range(len(tok)))


@given(text=ANY_TEXT)
def test_tokens_ids_and_pieces_agree(tok, text):
    ids, pieces = tok.encode(text), tok.pieces(text)
    assert tok.tokens_to_ids(tok.tokenize(text)) == ids == [piece.id for piece in pieces]
    assert tok.encode_all(["", text])[1].tolist() == ids
    assert all(0 <= piece.start <= piece.end <= len(text) for piece in pieces)


def test_a_marker_in_the_text_is_only_text(tok):
    ids = tok.encode("go <end> <start> <pad> <mask> now", with_bos=True, with_eos=True)
    assert [at for at, i in enumerate(ids) if i in (0, 1, 2, tok.mask_index)] == [0, len(ids) - 1]


def test_the_unknown_never_vanishes(tok):
    assert tok.decode(tok.encode("a Ж b")) in ("a Ж b", "a <unk> b")


def test_saving_and_loading(tok, texts, tmp_path):
    tok.save(tmp_path / "tok.json")
    for again in (load_tokenizer(tmp_path / "tok.json"), pickle.loads(pickle.dumps(tok))):
        assert (again.vocab, again.mask_index) == (tok.vocab, tok.mask_index)
        np.testing.assert_array_equal(again.encode_all(texts).ids, tok.encode_all(texts).ids)


@pytest.mark.parametrize("dim", [0, 1])
def test_batch_encode_equals_pad_sequence(tok, texts, dim):
    rows = [tok.encode(text, as_tensor=True) for text in texts[:9]]
    padded, lengths = tok.batch_encode(texts[:9], dim=dim)
    assert torch.equal(padded, torch.nn.utils.rnn.pad_sequence(rows, batch_first=dim == 0))
    assert lengths.tolist() == [len(row) for row in rows]


def test_decoding_skips_or_shows_markers_and_ignored_labels(tok):
    ids = torch.tensor([*tok.encode("a", with_bos=True, with_eos=True), 0, -100])
    assert tok.decode(ids) == "a"
    assert tok.decode(ids, skip_special=False).replace(" ", "") == "<start>a<end><pad><ignored>"


@pytest.mark.parametrize("ids", [[-1], [10**6], [1.5], [[1, 2]]])
def test_a_wrong_id_is_an_error(tok, ids):
    with pytest.raises(Enc2DecError, match=r"\bid\b"):
        tok.decode(ids)


@pytest.mark.parametrize("kind", ["bpe", "word", "char"])
@pytest.mark.parametrize("texts", [[], ["", " "], "one string", [None]])
def test_nothing_to_train_on(kind, texts):
    with pytest.raises(Enc2DecError, match="text"):
        train_tokenizer(texts, kind=kind)


@given(training=st.lists(ANY_TEXT, max_size=5), text=ANY_TEXT)
@example(training=AWKWARD * 2, text=" ".join(AWKWARD))
@example(training=["\ud83d\ude00"] * 3, text="\ud83d\ude00 😀")
def test_the_default_bpe_is_lossless(training, text, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "lossless.json"
    train_tokenizer(["a", *training, text[::2]]).save(path)
    tok = load_tokenizer(path)
    assert tok.decode(tok.encode(text)) == text
    assert tok.unk_index not in tok.encode(text)

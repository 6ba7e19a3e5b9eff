"""What every kind of tokenizer must do."""

import pickle
import warnings
from types import MappingProxyType

import numpy as np
import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from enc2dec import Config, Corpus, Enc2DecError, Pipeline, load_tokenizer, train_tokenizer
from enc2dec.config import TokenizerSettings
from enc2dec.config.kinds import KINDS as TABLE
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.scale import tokenizers_for
from enc2dec.tokenization.bpe.sizing import BYTES
from enc2dec.tokenization.custom import as_tokenizer
from tests.tokenization.imported.models import BART, BERT, GPT2, T5, model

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
    "word-lower": {"kind": "word", "lowercase": True, "min_count": 2},
    **{
        style: {"style": style, "vocab_size": 500}
        for style in ("metaspace", "gpt2", "char-bpe", "subword-nmt")
    },
    "spm-unigram": {"kind": "sentencepiece", "vocab_size": 300},
    "spm-bpe": {"kind": "sentencepiece", "model_type": "bpe", "vocab_size": 300, "mask": True},
}
# Every other row of the table of kinds, so a new kind is held to all of this.
KINDS |= {kind: {"kind": kind} for kind in TABLE if kind not in ("bpe", "sentencepiece")}
FILES = [
    "sentencepiece/sp_regularization.model",
    "subword_nmt/bpe.ref",
    "subword_nmt/fr500",
    "fastbpe/codes",
    "fairseq/dict.de.txt",
    "marian/vocab.de.yml",
]


class Bytes:
    vocab = MappingProxyType({t: i for i, t in enumerate([*BYTES, "<pad>", "<start>", "<end>"])})

    def encode(self, text):
        return text.encode("utf-8", "replace")

    def decode(self, ids):
        tokens = list(self.vocab)
        return b"".join(bytes([i]) if i < 256 else tokens[i].encode() for i in ids).decode()


@pytest.fixture(scope="module")
def texts(sample):
    return [*sample.src[:200], *AWKWARD * 3]


@pytest.fixture(scope="module", params=[*KINDS, *FILES, T5, BART, GPT2, BERT, "custom"])
def tok(request, texts):
    if request.param in KINDS:
        return train_tokenizer(texts, **KINDS[request.param])
    if request.param in FILES:
        return load_tokenizer(request.getfixturevalue("data") / "tokenizers" / request.param)
    return as_tokenizer(Bytes()) if request.param == "custom" else model(request.param)


def specials(tok):
    return (tok.padding_index, tok.bos_index, tok.eos_index, tok.unk_index, tok.mask_index)


@pytest.mark.parametrize("kind", KINDS)
def test_special_ids_when_trained_here(kind, texts):
    tok = train_tokenizer(texts, **KINDS[kind])
    assert (tok.padding_index, tok.bos_index, tok.eos_index, tok.unk_index) == (0, 1, 2, 3)
    assert tok.ids_to_tokens(range(4)) == ["<pad>", "<start>", "<end>", "<unk>"]
    assert tok.mask_index == (4 if KINDS[kind].get("mask") else None)


def test_ids_have_no_gaps(tok):
    assert sorted(tok.vocab.values()) == list(range(tok.vocab_size)) == list(range(len(tok)))


@given(text=ANY_TEXT)
def test_tokens_ids_and_pieces_agree(tok, text):
    ids, pieces = tok.encode(text), tok.pieces(text)
    assert tok.tokens_to_ids(tok.tokenize(text)) == ids == [piece.id for piece in pieces]
    assert tok.encode_all(["", text])[1].tolist() == ids
    assert all(0 <= piece.start <= piece.end <= len(text) for piece in pieces)


def test_a_marker_in_the_text_is_only_text(tok):
    markers = {tok.padding_index, tok.bos_index, tok.eos_index, tok.mask_index} - {None}
    markers |= {*tok.src_template.before, *tok.src_template.after}
    assert markers.isdisjoint(tok.encode(f"go {' '.join(tok.ids_to_tokens(markers))} <mask> now"))
    if tok.bos_index is not None:
        expected = [tok.bos_index, *tok.encode("<end>"), tok.eos_index]
        assert tok.encode("<end>", with_bos=True, with_eos=True) == expected


def test_the_unknown_never_vanishes(tok):
    unknown = "Ж" if tok.unk_index is None else tok.id_to_token(tok.unk_index)
    right = ["in Ж in", f"in {unknown} in"]
    if tok.kind == "huggingface":  # BERT lower-cases
        right.append("in ж in")
    if "n</w>" in tok.vocab:  # </w> goes missing with the character that it was glued to
        right.append(f"in {unknown}in")
    assert tok.decode(tok.encode("in Ж in")) in right


def test_saving_and_loading(tok, texts, tmp_path):
    copies = [pickle.loads(pickle.dumps(tok))]
    if tok.kind == "custom":
        with pytest.raises(Enc2DecError, match="cannot be saved"):
            tok.save(tmp_path / "tok.json")
    else:
        tok.save(tmp_path / "tok.json")
        copies.append(load_tokenizer(tmp_path / "tok.json"))
    for again in copies:
        assert (again.vocab, specials(again)) == (tok.vocab, specials(tok))
        assert again.trg_template == tok.trg_template
        assert getattr(again, "merges", None) == getattr(tok, "merges", None)
        np.testing.assert_array_equal(again.encode_all(texts).ids, tok.encode_all(texts).ids)


@pytest.mark.parametrize("dim", [0, 1])
def test_batch_encode_equals_pad_sequence(tok, texts, dim):
    rows = [tok.encode(text, as_tensor=True) for text in texts[:9]]
    padded, lengths = tok.batch_encode(texts[:9], dim=dim)
    fill = tok.eos_index if tok.padding_index is None else tok.padding_index
    assert torch.equal(padded, torch.nn.utils.rnn.pad_sequence(rows, dim == 0, fill))
    assert lengths.tolist() == [len(row) for row in rows]


def test_decoding_skips_or_shows_markers_and_ignored_labels(tok):
    start, after = [tok.decoder_start_index], [*tok.trg_template.after, tok.padding_index]
    after = [index for index in after if index is not None]
    ids = torch.tensor([*start, *tok.encode("in"), *after, -100])
    assert tok.decode(ids) == "in"
    shown = "".join([*tok.ids_to_tokens(start), "in", *tok.ids_to_tokens(after), "<ignored>"])
    assert tok.decode(ids, skip_special=False).replace(" ", "") == shown


def test_a_pipeline_feeds_what_the_tokenizer_encodes(tok, texts):
    corpus, config = Corpus.from_pairs(zip(texts, texts, strict=True)), Config()
    pipe = Pipeline(config, corpus=corpus, src_tok=tok, trg_tok=tok)
    for row in (0, 7, len(texts) - 1):
        journey, around = pipe.follow_line(row + 1), tok.trg_template
        target = journey.batch.trg_out[journey.row, : journey.batch.trg_lengths[journey.row]]
        assert target.tolist() == [*around.before, *tok.encode(texts[row]), *around.after]
    assert pipe.coverage().token_counts.sum() == len(tok.encode_all(texts).ids)


@pytest.mark.parametrize("ids", [[-1], [10**6], [1.5], [[1, 2]]])
def test_a_wrong_id_is_an_error(tok, ids):
    with pytest.raises(Enc2DecError, match=r"\bid\b"):
        tok.decode(ids)


@pytest.mark.parametrize("one", [5, torch.tensor(5), np.array(5)])
def test_one_id_is_not_a_row(one):
    tok = train_tokenizer(["a b"], kind="char")
    for method in (tok.decode, tok.ids_to_tokens):
        with pytest.raises(Enc2DecError, match="not a list of ids"):
            method(one)


@pytest.mark.parametrize("kind", TABLE)
@pytest.mark.parametrize("texts", [[], ["", " "], "one string", [None]])
def test_nothing_to_train_on(kind, texts):
    with pytest.raises(Enc2DecError, match="text"):
        train_tokenizer(texts, kind=kind)


@pytest.mark.parametrize("kind", TABLE)
def test_every_way_of_training_gives_one_tokenizer_and_its_ids(kind, texts):
    texts, settings = texts[:30], TokenizerSettings(kind=kind, vocab_size=330)
    corpus = Corpus.from_pairs(zip(texts, texts, strict=True))
    side = Pipeline(Config(tokenizer=settings), corpus=corpus).side("src")
    by_shards, _ = tokenizers_for(ShardedCorpus.of(corpus, 99), settings)
    with warnings.catch_warnings(action="ignore"):  # that so few lines do not fill the size
        alone = train_tokenizer(texts, kind, 330)
    assert side.tok.kind == kind
    assert side.tok.fingerprint == by_shards.fingerprint == alone.fingerprint
    assert [row.tolist() for row in side.ids] == [alone.encode(text) for text in texts]


@given(training=st.lists(ANY_TEXT, max_size=5), text=ANY_TEXT)
@example(training=AWKWARD * 2, text=" ".join(AWKWARD))
@example(training=["\ud83d\ude00"] * 3, text="\ud83d\ude00 😀")
def test_the_default_bpe_is_lossless(training, text, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "lossless.json"
    train_tokenizer(["a", *training, text[::2]]).save(path)
    tok = load_tokenizer(path)
    assert tok.decode(tok.encode(text)) == text
    assert tok.unk_index not in tok.encode(text)

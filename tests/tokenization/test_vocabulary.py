import json
import socket
from collections import Counter
from types import SimpleNamespace

import pytest

from benchmarks.harness import ROOT
from enc2dec import Corpus, Enc2DecError, load_tokenizer, make_loader, train_tokenizer
from enc2dec.tokenization.word import split_words

TEXT = ["b a a c", "a c d"]
FIXTURES = ROOT / "tests" / "fixtures"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "acbd"),
        ({"order": "first-seen"}, "bacd"),
        ({"min_count": 2}, "ac"),
        ({"vocab_size": 7}, "acb"),
        ({"vocab_size": 6, "order": "first-seen"}, "ac"),
        ({"vocab_size": 6, "mask": True}, ["<mask>", "a"]),
    ],
)
def test_which_words_get_which_ids(options, words):
    assert list(train_tokenizer(TEXT, kind="word", **options).vocab)[4:] == list(words)


def test_unknown_words_are_counted():
    tok = train_tokenizer(TEXT, kind="word", min_count=3)
    assert tok.encode("a b zzz") == [4, 3, 3]
    assert "3 of 4 distinct words have no id, so 4 of the 7" in tok.notes[0]


def test_too_small_a_size():
    with pytest.raises(Enc2DecError, match="smallest vocab_size that works is 5"):
        train_tokenizer(TEXT, kind="word", vocab_size=4)


def test_counts_equal_a_plain_counter(sample):
    counts = Counter(word for text in sample.src for word in split_words(text, lowercase=True))
    tok = train_tokenizer(sample.src, kind="word", lowercase=True, vocab_size=104)
    assert list(tok.vocab)[4:] == [word for word, _ in counts.most_common(100)]


def test_words_need_no_network_and_no_nltk_data(monkeypatch):
    import nltk

    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it connected"))
    assert split_words("It's late. Go home.") == ["It", "'s", "late", ".", "Go", "home", "."]


def test_spans_survive_rewritten_quotes_and_lower_casing():
    text = 'İİ said "Hi"'
    pieces = train_tokenizer([text], kind="word", lowercase=True).pieces(text)
    assert [text[p.start : p.end] for p in pieces] == ["İİ", "said", '"', "Hi", '"']


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_word2id_both_ways(tmp_path, encoding):
    tok, path = train_tokenizer(["Été à Paris"], kind="word", lowercase=True), tmp_path / "w.json"
    tok.save_word2id(path)
    assert json.loads(path.read_text()) == tok.vocab
    path.write_text(json.dumps(tok.vocab, ensure_ascii=False), encoding)
    assert load_tokenizer(path).encode("PARIS été") == [6, 4]


def test_word2id_keeps_its_own_ids_and_case(tmp_path):
    path = tmp_path / "w.json"
    path.write_text('{"Sun": 0, "version": 1, "format": 2, "<end>": 7}')
    tok = load_tokenizer(path)
    assert (tok.encode("Sun", with_eos=True), tok.bos_index, len(tok)) == ([0, 7], None, 8)
    with pytest.raises(Enc2DecError, match='no <unk>, which is needed for "sun"'):
        tok.encode("sun")


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("bpe", [267, 268, 261, 119, 120]),
        ("word", [5, 3]),
        ("char", [4, 5, 6, 7, 4, 5, 6, 8, 3, 3]),
    ],
)
def test_format_version_1_still_opens(name, ids):
    assert load_tokenizer(FIXTURES / f"tokenizer-v1-{name}.json").encode("low lowest") == ids


SAVED = '{"format": "enc2dec-tokenizer", "version": 1, "mask": false, "alphabet": ["a", "b"], '


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"a": 0,\n"b": }', "line 2: this is not valid JSON"),
        (b"\x80\x04\x95pickle", "not UTF-8"),
        (b"[" * 100000, "too deep"),
        (b"{}", "not a vocabulary"),
        (b'{"a": 0, "b": 0}', '"a" and "b" both have the id 0'),
        (b'{"a": "0"}', 'the entry "a" has the id "0"'),
        (b'{"format": "enc2dec-tokenizer", "version": 99}', "version 99"),
        (SAVED.encode() + b'"kind": "x"}', "The valid ones are bpe, word, char"),
        (SAVED.encode() + b'"kind": "bpe"}', 'field "merges"'),
        (
            SAVED.encode() + b'"kind": "bpe", "rules": {}, "merges": [["a", "b"], ["a", "c"]]}',
            "merge 2",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_named(tmp_path, content, message):
    path = tmp_path / "broken.json"
    path.write_bytes(content)
    with pytest.raises(Enc2DecError, match=message) as caught:
        load_tokenizer(path)
    assert caught.value.path == str(path)


def test_a_custom_tokenizer_that_raises_is_named_with_its_input():
    broken = SimpleNamespace(vocab={"<start>": 0, "<end>": 1}, encode={}.__getitem__, decode=str)
    with pytest.raises(Enc2DecError, match=r'encode\("ab"\) raised KeyError'):
        make_loader(Corpus.from_pairs([("ab", "ab")]), broken, broken)

import itertools
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enc2dec import Enc2DecError, Enc2DecWarning, train_tokenizer
from enc2dec.config import TokenizerSettings
from enc2dec.tokenization.bpe.reference import train_reference
from enc2dec.tokenization.bpe.splitting import split_words
from enc2dec.tokenization.bpe.trainer import train_bpe
from enc2dec.tokenization.table import scan
from enc2dec.tokenization.training import learn

pytestmark = pytest.mark.filterwarnings("ignore::enc2dec.Enc2DecWarning")

# Few letters, so that ties, overlaps and repeats are the rule.
TEXTS = st.lists(st.text("aab c.é", max_size=40), min_size=1, max_size=8).filter(
    lambda texts: any(text.strip() for text in texts)
)
FIELDS = ("pairs", "counts", "replacements", "rivals", "swallowed_at")


def assert_same_trace(one, other):
    assert one.alphabet == other.alphabet
    for field in FIELDS:
        np.testing.assert_array_equal(getattr(one, field), getattr(other, field), err_msg=field)


@pytest.mark.parametrize("use_numba", [False, True])
@given(texts=TEXTS, merges=st.integers(0, 60), min_count=st.integers(1, 3))
def test_the_fast_trainer_gives_the_reference_trace(use_numba, texts, merges, min_count):
    table = scan(texts, split_words)
    fast = train_bpe(table, merges, min_count, use_numba=use_numba)
    assert_same_trace(fast, train_reference(table, merges, min_count))


def test_and_does_so_on_real_text(sample):
    table = scan(sample.trg[:150], split_words)
    assert_same_trace(train_bpe(table, 300, use_numba=True), train_reference(table, 300))


def test_merges_and_pieces_equal_those_of_the_tokenizers_library(multi30k):
    from tokenizers import Tokenizer, models, trainers

    # Given our words one by one, the library learns with the same counting and tie rule.
    theirs = Tokenizer(models.BPE())
    words = (word for text in multi30k.trg for word in split_words(text))
    theirs.train_from_iterator(
        words, trainers.BpeTrainer(vocab_size=8000 - 260, min_frequency=2, show_progress=False)
    )
    ours = train_tokenizer(multi30k.trg, vocab_size=8000)
    assert ours.merges == [tuple(pair) for pair in json.loads(theirs.to_str())["model"]["merges"]]
    for text in multi30k.trg[::100]:
        assert ours.tokenize(text) == [
            t for w in split_words(text) for t in theirs.encode(w).tokens
        ]


@given(texts=TEXTS, size=st.integers(260, 300), mask=st.booleans())
def test_a_smaller_size_is_the_same_run_stopped_earlier(texts, size, mask):
    size += mask
    large = train_tokenizer(texts, vocab_size=310, mask=mask)
    small = train_tokenizer(texts, vocab_size=size, mask=mask)
    assert large.at_size(size).to_json() == small.to_json()


@given(texts=TEXTS, size=st.integers(260, 300))
def test_ids_read_off_the_trace_equal_ids_encoded_afresh(texts, size):
    run = learn(texts, TokenizerSettings(vocab_size=400))
    tok = run.tokenizer(TokenizerSettings(vocab_size=size))
    replayed = run.table.expand(run.word_ids(tok))
    assert [row.tolist() for row in replayed] == [tok.encode(text) for text in texts]


def test_line_order_does_not_matter():
    orders = itertools.permutations(["ab ac", "ad ae", "ae ab", "ac ad"])
    assert len({train_tokenizer(lines, min_count=1).to_json() for lines in orders}) == 1


def test_overlaps_are_counted_but_replaced_from_the_left():
    trace = train_bpe(scan(["aaaaa aaaaa xy xy xy xy xy"], split_words), 1)
    assert (trace.merges, trace.counts[0], trace.replacements[0]) == ([("a", "a")], 8, 4)


def test_one_huge_word():
    word = "ab" * 35000
    tok = train_tokenizer([word])
    assert tok.merges[:2] == [("a", "b"), ("ab", "ab")]
    assert len(tok.encode(word)) < 20
    assert tok.decode(tok.encode(word)) == word


def test_too_small_a_size_names_the_smallest_that_works():
    with pytest.raises(Enc2DecError, match="smallest vocab_size that works is 260"):
        train_tokenizer(["abcdefg"], vocab_size=5)
    assert len(train_tokenizer(["abcdefg"], vocab_size=260)) == 260


def test_rare_characters_give_way_first():
    tok = train_tokenizer(["zzzyyx"], vocab_size=262)
    assert tok.tokenize("xyz") == ["<0x78>", "y", "z"]
    assert [note.code for note in tok.notes] == ["tight-alphabet"]


def test_stopping_early_says_asked_and_reached():
    with pytest.warns(Enc2DecWarning, match="Asked for 500 tokens and reached 264"):
        tok = train_tokenizer(["ab ab"], vocab_size=500)
    assert (len(tok), tok.merges) == (264, [("a", "b")])


def test_a_tokenizer_cannot_grow_past_its_training(sample):
    with pytest.raises(Enc2DecError, match="cannot grow"):
        train_tokenizer(sample.src[:50], vocab_size=350).at_size(351)


def test_zero_merges_is_a_tokenizer():
    tok = train_tokenizer(["a b c"])
    assert (tok.merges, tok.tokenize("a b")) == ([], ["a", " ", "b"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("5\xa0kg", ["5", "\xa0", "kg"]),
        ("नमस्ते cafe\u0301", ["नमस्ते", " cafe\u0301"]),
        ("a\u200cb m² …", ["a\u200cb", " m", "²", " …"]),
        ("a\t b  ", ["a", "\t", " b", "  "]),
    ],
)
def test_where_words_part(text, words):
    assert split_words(text) == words

import itertools
import json
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enc2dec import Enc2DecError, Enc2DecWarning, train_tokenizer
from enc2dec.config import TokenizerSettings
from enc2dec.config.styles import STYLES, BpeRules
from enc2dec.tokenization import gathering
from enc2dec.tokenization.bpe import bulk, scanning, trace
from enc2dec.tokenization.bpe.reference import train_reference
from enc2dec.tokenization.bpe.scanning import scan_words
from enc2dec.tokenization.bpe.spelling import spell, spell_word
from enc2dec.tokenization.bpe.splitting import split_words
from enc2dec.tokenization.bpe.trainer import train_bpe
from enc2dec.tokenization.training import learn

pytestmark = pytest.mark.filterwarnings("ignore::enc2dec.Enc2DecWarning")

# Few letters, so that ties, overlaps and repeats are the rule.
LINE = st.lists(st.sampled_from([*"aab c.é猫", "<end>"]), max_size=40).map("".join)
TEXTS = st.lists(LINE, min_size=1, max_size=8).filter(lambda texts: "".join(texts).strip())
CHOICES = ("normalise", "splitting", "marker", "alphabet", "tie")
OPTIONS = st.fixed_dictionaries(
    {
        **{
            key: st.sampled_from(get_args(BpeRules.model_fields[key].annotation)) for key in CHOICES
        },
        "min_count": st.integers(1, 3),
        "max_token_length": st.none() | st.integers(1, 5),
    }
)
DEFAULT = BpeRules()
FIELDS = ("pairs", "counts", "replacements", "rivals", "swallowed_at")


def assert_same_trace(one, other):
    assert one.alphabet == other.alphabet
    for field in FIELDS:
        np.testing.assert_array_equal(getattr(one, field), getattr(other, field), err_msg=field)


@pytest.mark.parametrize("compiled", [False, True])
@settings(max_examples=300)
@given(texts=TEXTS, merges=st.integers(0, 60), options=OPTIONS, limit=st.none() | st.integers(2, 6))
def test_the_fast_trainer_gives_the_reference_trace(compiled, texts, merges, options, limit):
    rules = BpeRules(**options, alphabet_limit=limit)
    table = scan_words(texts, rules)
    fast = train_bpe(table, merges, rules, large=compiled)
    assert_same_trace(fast, train_reference(table, merges, rules))


@pytest.mark.parametrize("tie", get_args(BpeRules.model_fields["tie"].annotation))
def test_and_does_so_on_real_text(sample, tie):
    rules = STYLES["subword-nmt"].replace(tie=tie)
    table = scan_words(sample.trg[:100], rules)
    assert_same_trace(train_bpe(table, 250, rules, large=True), train_reference(table, 250, rules))


AWKWARD = st.text("ab1²'stredvml.▁  \0\u3000\t\n\xa0\x1c\u0301\u200d\ud800猫🦉", max_size=25)


@settings(max_examples=600)
@given(texts=st.lists(AWKWARD | st.text(), min_size=1, max_size=6), options=OPTIONS)
def test_the_compiled_scan_and_spelling_equal_the_patterns(texts, options):
    rules = BpeRules(**options)
    fast, slow = scan_words(texts, rules, large=True), scan_words(texts, rules, large=False)
    assert [[fast.words[at] for at in line] for line in fast.lines] == [
        split_words(text, rules) for text in texts
    ]
    assert (fast.words, fast.counts.tolist()) == (slow.words, slow.counts.tolist())
    spelled = spell(fast, rules)
    assert [[spelled.alphabet[at] for at in word] for word in spelled.words] == [
        spell_word(word, rules) for word in fast.words
    ]


@given(texts=TEXTS, others=st.lists(LINE | AWKWARD, max_size=4), options=OPTIONS)
def test_the_compiled_encoder_equals_the_readable_one(texts, others, options):
    chosen = TokenizerSettings(vocab_size=600, **options)
    run = learn(texts, chosen)
    tok = run.tokenizer(chosen)
    with pytest.MonkeyPatch.context() as patch:
        for module in (bulk, gathering, trace):
            patch.setattr(module, "COMPILE_ABOVE", 0)
        encoded, lengths = tok.encode_all(texts + others), run.line_lengths(tok)
    assert [row.tolist() for row in encoded] == [tok.encode(text) for text in texts + others]
    assert lengths.tolist() == encoded.lengths[: len(texts)].tolist()


def test_and_does_so_on_a_large_text_with_a_huge_word(multi30k):
    texts = [*multi30k.src, *multi30k.trg, "Mann" * 100_000]
    tok = train_tokenizer(texts[:-1], vocab_size=4000)
    encoded = tok.encode_all(texts)
    for row in [*range(0, len(texts), 97), -1]:
        assert encoded[row].tolist() == tok.encode(texts[row])


def test_merges_and_pieces_equal_those_of_the_tokenizers_library(multi30k):
    from tokenizers import Tokenizer, models, trainers

    # Given our words one by one, the library learns with the same counting and tie rule.
    theirs = Tokenizer(models.BPE())
    words = (word for text in multi30k.trg for word in split_words(text, DEFAULT))
    theirs.train_from_iterator(
        words, trainers.BpeTrainer(vocab_size=8000 - 260, min_frequency=2, show_progress=False)
    )
    ours = train_tokenizer(multi30k.trg, vocab_size=8000)
    assert ours.merges == [tuple(pair) for pair in json.loads(theirs.to_str())["model"]["merges"]]
    for text in multi30k.trg[::100]:
        assert ours.tokenize(text) == [
            t for w in split_words(text, DEFAULT) for t in theirs.encode(w).tokens
        ]


def smallest_size(texts, options):
    tok = train_tokenizer(texts, vocab_size=900, **options)
    return len(tok._reserved) + len(tok.alphabet) * (options["alphabet"] != "fallback")


@given(texts=TEXTS, more=st.integers(0, 40), options=OPTIONS, mask=st.booleans())
def test_a_smaller_size_is_the_same_run_stopped_earlier(texts, more, options, mask):
    size = smallest_size(texts, options) + mask + more
    large = train_tokenizer(texts, vocab_size=900, mask=mask, **options)
    small = train_tokenizer(texts, vocab_size=size, mask=mask, **options)
    assert large.at_size(size).to_json() == small.to_json()


@settings(max_examples=300)
@given(texts=TEXTS, more=st.integers(0, 40), options=OPTIONS)
def test_ids_read_off_the_trace_equal_ids_encoded_afresh(texts, more, options):
    run = learn(texts, TokenizerSettings(vocab_size=900, **options))
    size = smallest_size(texts, options) + more
    tok = run.tokenizer(TokenizerSettings(vocab_size=size, **options))
    replayed = run.table.expand(run.word_ids(tok))
    assert [row.tolist() for row in replayed] == [tok.encode(text) for text in texts]
    assert run.line_lengths(tok).tolist() == replayed.lengths.tolist()
    assert tok.eos_index not in replayed.ids
    assert [piece.id for piece in tok.pieces(texts[0])] == replayed[0].tolist()


def test_line_order_does_not_matter():
    orders = itertools.permutations(["ab ac", "ad ae", "ae ab", "ac ad"])
    assert len({train_tokenizer(lines, min_count=1).to_json() for lines in orders}) == 1


def test_overlaps_are_counted_but_replaced_from_the_left():
    run = learn(["aaaaa aaaaa xy xy xy xy xy"], TokenizerSettings()).trace
    assert (run.merges[0], run.counts[0], run.replacements[0]) == (("a", "a"), 8, 4)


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
    assert split_words(text, DEFAULT) == words


@pytest.mark.parametrize("style", STYLES)
def test_the_compiled_scan_tells_long_lookalikes_apart_across_many_blocks(style, monkeypatch):
    monkeypatch.setattr(scanning, "BLOCK_LINES", 7)
    rng = np.random.default_rng(0)
    # One letter changed anywhere, in words on both sides of the lengths that a key holds whole.
    words = ["a" * at + odd + "a" * rest for at in range(20) for rest in range(20) for odd in "bé,"]
    texts = [" ".join(rng.choice(words, rng.integers(12))) for _ in range(600)]
    fast, slow = (scan_words(texts, STYLES[style], large=large) for large in (True, False))
    assert (fast.words, fast.counts.tolist()) == (slow.words, slow.counts.tolist())
    assert [line.tolist() for line in fast.lines] == [line.tolist() for line in slow.lines]

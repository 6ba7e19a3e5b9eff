"""The sweep never trains or encodes again, so here it is held against doing both."""

import warnings
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enc2dec import Config, Corpus, Enc2DecError, read_corpus, sweep_sizes, train_tokenizer
from enc2dec.config.styles import STYLES


def train(texts, size, **options):
    with warnings.catch_warnings(action="ignore"):  # that training ran out of pairs
        return train_tokenizer(texts, vocab_size=size, **options)


def assert_matches_real_training(corpus, sweep, size, **options):
    assert sweep.exact
    point, rows = sweep.at(size), []
    for name, curve in {"src": sweep.src, "trg": sweep.trg}.items():
        seen = [*corpus.src, *corpus.trg] if sweep.shared else getattr(corpus, name)
        tok = train(seen, size, **options)
        rows.append(len(tok))
        tokens = len(tok.encode_all(getattr(corpus, name)).ids)
        assert getattr(point, f"{name}_length") == pytest.approx(tokens / len(corpus), abs=1e-9)

        counts = np.bincount(tok.encode_all(seen).ids, minlength=len(tok))
        learnt = counts[len(tok) - len(tok.merges) :]
        used, step = learnt[learnt > 0], curve.steps(size)
        assert curve.in_use[step] == len(used)
        assert {bar: rare[step] for bar, rare in curve.rare.items()} == {
            bar: (used < bar).sum() for bar in (100, 10)
        }
    assert point.parameters == sweep.d_model * (rows[0] if sweep.shared else sum(rows))


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("style", STYLES)
def test_every_style_at_several_sizes(sample, style, shared):
    corpus = Corpus.from_pairs(list(sample)[:40])
    config = Config(tokenizer={"style": style, "shared": shared}, model={"d_model": 64})
    sweep = sweep_sizes(corpus, config)
    for size in (int(sweep.sizes[0]), 500, 9000):
        assert_matches_real_training(corpus, sweep, size, style=style)


@pytest.mark.parametrize("style", ["default", "gpt2", "subword-nmt"])
def test_a_script_with_a_large_alphabet(data, style):
    files = (data / f"ntrex/newstest2019-{name}.txt" for name in ("src.eng", "ref.zho-CN"))
    corpus = Corpus.from_pairs(list(read_corpus(*files))[:30])
    sweep = sweep_sizes(corpus, Config(tokenizer={"style": style, "mask": True}))
    assert_matches_real_training(corpus, sweep, int(sweep.sizes[0]) + 50, style=style, mask=True)


def test_a_style_that_deletes_rare_characters_is_marked_approximate():
    corpus = Corpus.from_pairs([(chr(0x4E00 + at), "a") for at in range(1100)])
    assert not sweep_sizes(corpus, Config(tokenizer={"style": "char-bpe"})).exact


def test_a_merge_that_spells_a_special_token_takes_no_id():
    corpus = Corpus.from_pairs([("a<unk> b<unk> c<unk>", "x")])
    sweep = sweep_sizes(corpus, Config(tokenizer={"style": "metaspace"}))
    tok = train(corpus.src, 500, style="metaspace")
    assert "<unk>" in map("".join, tok.merges)
    assert not sweep.exact
    for size in range(sweep.src.sizes[0], len(tok) + 1):
        assert sweep.src.steps(size) == len(train(corpus.src, size, style="metaspace").merges)


lines = st.text("aab é", min_size=1, max_size=30).filter(str.strip)


@settings(max_examples=30)
@given(st.lists(st.tuples(lines, lines), min_size=1, max_size=6), st.booleans(), st.integers(0, 12))
def test_any_small_corpus(pairs, shared, merges):
    corpus = Corpus.from_pairs(pairs * 4)
    sweep = sweep_sizes(corpus, Config(tokenizer={"shared": shared}))
    assert_matches_real_training(corpus, sweep, int(sweep.sizes[0]) + merges)


def last_pair_count(texts, size):
    """How often the pair of a tokenizer's last merge occurs, just before that merge."""
    tok = train(texts, size)
    tokens = tok.at_size(size - 1).tokenize("".join(texts))
    return Counter(pairwise(tokens))[tok.merges[-1]]


@pytest.mark.parametrize(("copies", "bar"), [(4, 10), (40, 100)])
def test_the_suggestion_is_the_last_size_before_a_rare_merge(sample, copies, bar):
    # Each line starts with a space, so that joining the lines makes no new pair.
    pairs = [(f" {pair.src}", f" {pair.trg}") for pair in list(sample)[:100]]
    corpus = Corpus.from_pairs(pairs * copies)
    best = sweep_sizes(corpus).suggestion
    at, after = (
        min(last_pair_count(side, size) for side in (corpus.src, corpus.trg))
        for size in (best.size, best.size + 1)
    )
    assert after < bar <= at
    assert f"at least {bar} times" in best.reason
    assert ("too small" in best.reason) == (bar == 10)


def test_a_tiny_corpus_is_told_that_it_is_too_small():
    sweep = sweep_sizes(Corpus.from_pairs([("a", "bc")]))
    assert sweep.suggestion.size == len(train(["bc"], 500))
    assert "too small for a real suggestion" in sweep.suggestion.reason
    with pytest.raises(Enc2DecError, match="does not reach a size of 100"):
        sweep.at(100)


def test_another_kind_gets_the_default_bpe(sample):
    corpus = Corpus.from_pairs(list(sample)[:40])
    words = sweep_sizes(corpus, Config(tokenizer={"kind": "word", "lowercase": True}))
    assert words.at(400) == sweep_sizes(corpus).at(400)


def test_the_size_for_some_parameters_is_the_largest_within_them(sample):
    sweep = sweep_sizes(Corpus.from_pairs(list(sample)[:40]), Config(tokenizer={"shared": True}))
    assert sweep.size_for(400 * 512 + 511) == 400
    assert sweep.size_for(512) is None

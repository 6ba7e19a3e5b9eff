import pytest
from hypothesis import given
from hypothesis import strategies as st

from enc2dec import Corpus, compare_tokenizers, train_tokenizer
from enc2dec.analysis import comparison
from enc2dec.charts.changes import MAX_CHARACTERS, marked_changes
from enc2dec.charts.comparison import pair_lengths_figure
from enc2dec.classroom.controls import CANDIDATES


@pytest.mark.parametrize("name", CANDIDATES)
def test_the_figures_are_those_of_encoding_line_by_line(sample, name):
    corpus = Corpus.from_pairs([*list(sample)[:120], ("two  spaces", " 5\xa0kg m²")])
    options = {**CANDIDATES[name], "vocab_size": 400}
    score = compare_tokenizers(corpus, {name: options}).scores[name]
    totals = []
    for side, texts in ((score.src, corpus.src), (score.trg, corpus.trg)):
        tok = train_tokenizer(texts, **options)
        rows = [tok.encode(text) for text in texts]
        ids = [index for row in rows for index in row]
        totals.append(len(ids))
        changed = [at + 1 for at, row in enumerate(rows) if tok.decode(row) != texts[at]]
        assert side.tokens_per_word == len(ids) / len(" ".join(texts).split())
        assert side.unk_rate == ids.count(tok.unk_index) / len(ids)
        assert side.changed == len(changed)
        assert [loss.line for loss in side.losses] == changed[: comparison.EXAMPLES]
    assert score.length_ratio == totals[1] / totals[0]


@pytest.mark.parametrize(
    ("text", "style"),
    [("up▁down", "metaspace"), ("x@@ y", "char-bpe"), ("a</w>b", "subword-nmt")],
)
def test_a_style_that_cannot_restore_a_text_is_reported(text, style):
    corpus = Corpus.from_pairs([("plain", "b"), *[(text, "b")] * 3])
    scores = compare_tokenizers(corpus, {"default": {}, style: {"style": style}}).scores
    assert scores["default"].src.losses == ()
    assert [(loss.line, loss.text) for loss in scores[style].src.losses] == [
        (line, text) for line in (2, 3, 4)
    ]


def test_one_candidate_that_fails_leaves_the_others():
    corpus = Corpus.from_pairs([("ab", "aZ")])
    tok = train_tokenizer(["ab"], kind="char")
    found = compare_tokenizers(corpus, {"tiny": {"vocab_size": 5}, "odd": 7, "given": tok})
    assert "smallest vocab_size" in str(found.errors["tiny"])
    assert "7 is not a tokenizer" in str(found.errors["odd"])
    given = found.scores["given"]
    assert (given.src.unk_rate, given.trg.unk_rate) == (0, 0.5)
    assert given.trg.losses == (comparison.Loss(1, "aZ", "a<unk>"),)


def test_a_large_corpus_is_checked_on_one_sample_of_pairs(monkeypatch):
    monkeypatch.setattr(comparison, "CHECKED_PAIRS", 20)
    corpus = Corpus.from_pairs([("a  b", "c  d")] * 200)
    score, again = compare_tokenizers(
        corpus, {name: {"kind": "word"} for name in "xy"}
    ).scores.values()
    lines = [loss.line for loss in score.src.losses]
    assert (score.src.checked, score.src.changed_share, score.src.tokens) == (20, 1, 400)
    assert lines == [loss.line for loss in again.trg.losses]
    assert lines[-1] > 100


def test_the_length_chart_counts_every_pair_where_it_belongs():
    corpus = Corpus.from_pairs([("ab", "abcde")] * 3 + [("abc", "a")])
    score = compare_tokenizers(corpus, {"char": {"kind": "char"}}).scores["char"]
    counts = pair_lengths_figure(score)["data"][0]["customdata"]
    assert (counts[5][2], counts[1][3], sum(map(sum, counts))) == (3, 1, 4)


@given(st.text("ab 中<>", max_size=50), st.text("ab 中<>", max_size=50))
def test_marked_changes_hold_both_texts(text, decoded):
    runs = marked_changes(text, decoded)
    for whole, without in ((text, "added"), (decoded, "lost")):
        assert "".join(part for kind, part in runs if kind != without).replace("␣", " ") == whole


def test_a_change_far_into_a_long_line_is_still_drawn():
    runs = marked_changes("a " * 9000 + "x" + " b" * 9000, "a " * 9000 + "y" + " b" * 9000)
    assert [run for run in runs if run[0] != "same"] == [("lost", "x"), ("added", "y")]
    assert runs[0] == runs[-1] == ("same", "…")
    assert sum(len(part) for _, part in runs) < MAX_CHARACTERS + 5


def test_a_failed_candidate_does_not_keep_its_training_alive():
    corpus = Corpus.from_pairs([("abcdefg", "x")])
    (error,) = compare_tokenizers(corpus, {"tiny": {"vocab_size": 5}}).errors.values()
    assert error.__traceback__ is None
    assert "smallest vocab_size" in error.remedy

"""Cleaning loses no sentence, and unequal files are put back together."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enc2dec import Corpus, Enc2DecError, read_corpus
from enc2dec.audit import CLEANING, Finding, Slip, audit_corpus, clean_corpus

PIECES = [
    "sun",
    "é",
    "7",
    "&am",
    "p;",
    "&amp;",
    "Ã©",
    "\t",
    "\u200b",
    "\u0301",
    " ",
    "@@ ",
    "\ufffd",
]
texts = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
corpora = st.lists(st.tuples(texts, texts), max_size=12).map(
    lambda pairs: Corpus.from_pairs([("sea", "mar"), *pairs])
)
spans = st.lists(st.tuples(st.integers(0, 12), st.integers(0, 6), st.integers(-5, 5)), max_size=3)


def with_slips(corpus, slips):
    slips = [Slip("trg", a + 1, a + n + 1, offset, a, a + n) for a, n, offset in slips]
    return replace(audit_corpus(corpus, scores=False), slips=tuple(slips))


@settings(max_examples=60)
@given(corpora, spans, st.sets(st.sampled_from(list(CLEANING))))
def test_kept_plus_rejected_is_the_input(corpus, slips, rules):
    """Even with slips that overlap or run off the end."""
    cleaned = clean_corpus(corpus, with_slips(corpus, slips), rules)
    rejected = [row.row for row in cleaned.rejected]
    assert sorted([*cleaned.kept_rows.tolist(), *rejected]) == list(range(len(corpus)))
    assert all(row.reasons and set(row.reasons) <= rules for row in cleaned.rejected)
    changed = {change.row: change for change in cleaned.changes}
    for row, pair in zip(cleaned.kept_rows.tolist(), cleaned.kept, strict=True):
        assert pair == (changed[row].after if row in changed else corpus[row])
    for effect in cleaned.effects:
        assert effect.rejected == sum(effect.name in row.reasons for row in cleaned.rejected)
        assert effect.only == sum(row.reasons == (effect.name,) for row in cleaned.rejected)
        assert effect.changed == sum(effect.name in change.rules for change in cleaned.changes)


@settings(max_examples=60)
@given(corpora, spans)
def test_repairing_slips_loses_no_sentence(corpus, slips):
    rules = ["slip", *(name for name, rule in CLEANING.items() if rule.kind == "filter")]
    cleaned = clean_corpus(corpus, with_slips(corpus, slips), rules)
    rows = [*cleaned.kept, *cleaned.rejected]
    assert Counter(row.src for row in rows) == Counter(corpus.src)
    assert Counter(row.trg for row in rows) == Counter(corpus.trg)
    assert all(row.trg == corpus.trg[row.trg_line - 1] for row in cleaned.rejected)


@settings(max_examples=60)
@given(corpora)
def test_what_was_cleaned_has_none_of_the_faults_left(corpus):
    kept = clean_corpus(corpus, audit_corpus(corpus, scores=False)).kept
    left = {finding.code for finding in audit_corpus(kept, scores=False).findings}
    # Length ratios are judged against the corpus, which cleaning has changed.
    assert [name for name in left - {"length-ratio"} if CLEANING[name].default] == []


def test_no_rules_change_nothing():
    corpus = Corpus.from_pairs([("a&amp;b ", ""), ("x", "x"), ("x", "x")])
    cleaned = clean_corpus(corpus, audit_corpus(corpus, scores=False), [])
    assert (cleaned.kept.digest, cleaned.rejected, cleaned.changes) == (corpus.digest, (), ())


def test_filters_see_the_repaired_text():
    corpus = Corpus.from_pairs(
        [("the tea", "le thÃ©"), ("the sea", "la mer"), ("the\tsea", "la mer")]
    )
    report = audit_corpus(corpus, [Corpus.from_pairs([("the tea", "le thé")])], scores=False)
    rejected = clean_corpus(corpus, report).rejected
    assert [(row.src, row.trg, row.reasons) for row in rejected] == [
        ("the tea", "le thÃ©", ("overlap",)),
        ("the\tsea", "la mer", ("duplicate",)),
    ]


def test_the_first_duplicate_that_survives_is_kept():
    corpus = Corpus.from_pairs([("<s> sun", "sol"), ("s sun", "sol")])
    report = audit_corpus(corpus, scores=False)
    assert clean_corpus(corpus, report, ["special-token", "near-duplicate"]).kept.src == ("s sun",)


def test_a_verdict_on_a_pair_lapses_when_it_is_mended_and_one_on_a_sentence_follows_it():
    corpus = Corpus.from_pairs(zip("abcdZ", "xABCz", strict=True))
    found = [
        Finding.at(corpus, rows, code, "warning", "", "")
        for code, rows in {
            "bad-translation": {"both": [0, 1, 2, 4]},
            "wrong-language": {"trg": [2]},
            "swapped-sides": {"both": [4]},
        }.items()
    ]
    report = replace(with_slips(corpus, [(0, 2, 1)]), findings=tuple(found))
    cleaned = clean_corpus(corpus, report, ["slip", *(finding.code for finding in found)])
    assert [pair.src + pair.trg for pair in cleaned.kept] == ["aA", "cC", "zZ"]
    assert [(r.src + r.trg, r.reasons) for r in cleaned.rejected] == [
        ("bB", ("wrong-language",)),
        ("dx", ("slip",)),
    ]


def test_mistakes_are_named(sample):
    report = audit_corpus(sample, scores=False)
    with pytest.raises(Enc2DecError, match="Did you mean duplicate"):
        clean_corpus(sample, report, ["duplicates"])
    for rules in (5, [["empty"]]):
        with pytest.raises(Enc2DecError, match="no cleaning rule"):
            clean_corpus(sample, report, rules)
    with pytest.raises(Enc2DecError, match="is not a report"):
        clean_corpus(sample, ["empty"])
    with pytest.raises(Enc2DecError, match="workers cannot be 0"):
        clean_corpus(sample, report, workers=0)
    with pytest.raises(Enc2DecError, match="another corpus"):
        clean_corpus(Corpus.from_pairs([("sun", "sol")]), report)


def uneven(tmp_path, corpus, side, lost):
    for name in ("src", "trg"):
        lines = [
            x for row, x in enumerate(getattr(corpus, name)) if name != side or row not in lost
        ]
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return read_corpus(tmp_path / "src", tmp_path / "trg", uneven=True)


@pytest.mark.parametrize("scores", [True, False])
@pytest.mark.parametrize("side", ["src", "trg"])
@pytest.mark.parametrize("lost", [[300], [200, 500], range(400, 440), range(730, 748)], ids=str)
def test_unequal_files_part_where_lines_were_lost(tmp_path, sample, side, lost, scores):
    corpus = uneven(tmp_path, sample, side, lost)
    report = audit_corpus(corpus, scores=scores)
    (found,) = (finding for finding in report.findings if finding.code == "uneven")
    assert found.severity == "error"
    if "their words" in found.message:
        assert abs(found.rows[0] - lost[0]) <= 5
    else:  # lengths give the start of a stretch that should hold the fault
        assert lost[0] - 15 <= found.rows[0] <= lost[0] + 5
    assert f"line {found.lines[0]}." in found.message
    assert "empty" not in [finding.code for finding in report.findings]

    kept, true = clean_corpus(corpus, report).kept, set(zip(sample.src, sample.trg, strict=True))
    right = sum((pair.src, pair.trg) in true for pair in kept)
    assert len(kept) - right <= 5
    between = lost[-1] - lost[0] if len(lost) == 2 and not scores else 0
    assert right >= len(sample) - len(lost) - between - 20


def test_lengths_that_cannot_tell_say_so(tmp_path):
    alike = Corpus.from_pairs([(f"a{row:03}", f"b{row:03}") for row in range(200)])
    corpus = uneven(tmp_path, alike, "trg", [90])
    report = audit_corpus(corpus, scores=False)
    assert "do not show where" in report.findings[0].message
    assert report.slips == ()
    with pytest.raises(Enc2DecError, match="every pair would be rejected"):
        clean_corpus(corpus, report)
    assert len(clean_corpus(corpus, report, ["empty"]).kept) == 199


def test_a_sorted_corpus_that_is_cut_short_loses_only_its_end(tmp_path, data):
    pairs = list(read_corpus(data / "tatoeba/hin.txt"))[::-1]
    corpus = uneven(tmp_path, Corpus.from_pairs(pairs), "trg", range(len(pairs) - 7, len(pairs)))
    assert len(clean_corpus(corpus, audit_corpus(corpus), ["uneven"]).rejected) == 7

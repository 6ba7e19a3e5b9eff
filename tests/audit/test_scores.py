"""Scores, bad translations and languages. benchmarks/audit_accuracy.py has the full grids."""

import math
from collections import Counter, defaultdict
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import audit_faults as faults
from benchmarks.audit_accuracy import NOT_TRANSLATIONS, PARACRAWL, flagged
from benchmarks.audit_faults import ntrex, paired
from enc2dec.audit.scoring import lexicon, links
from enc2dec.audit.scoring.judge import judge
from enc2dec.audit.scoring.stems import MAX_STEMS, Stems
from enc2dec.ragged import Ragged


def test_multi30k_has_a_short_report_with_its_non_translations_worst(multi30k):
    judgement = judge(multi30k)
    assert set(NOT_TRANSLATIONS - 1) <= set(judgement.scores.argsort()[:15])
    assert not judgement.slips
    assert sum(finding.count for finding in judgement.findings) < 20
    assert all(f.heuristic and f.severity == "note" for f in judgement.findings)
    (bad,) = (finding for finding in judgement.findings if finding.code == "bad-translation")
    assert [example.row for example in bad.examples] == sorted(
        bad.rows, key=judgement.scores.__getitem__
    )[:5]


def test_scores_agree_with_paracrawls_evaluators(data):
    aucs = []
    for corpus, labels in map(faults.paracrawl, PARACRAWL):
        scores = judge(corpus).scores
        aucs.append(faults.auc(scores[labels == "V"], scores[np.isin(labels, ["A", "L"])]))
    assert np.mean(aucs) >= 0.8


@pytest.mark.parametrize("language", ["fin", "zho-CN", "tha"])
def test_swapped_targets_score_lowest_and_are_flagged(data, language):
    rows = faults.some_rows(1997, 0.05)
    judgement = judge(faults.with_swapped_targets(ntrex("eng"), ntrex(language), rows))
    assert faults.auc(np.delete(judgement.scores, rows), judgement.scores[rows]) >= 0.99
    bad = flagged(judgement, "bad-translation")
    assert len(bad & set(rows)) >= 0.7 * max(len(rows), len(bad))
    assert not judgement.slips


def test_copies_of_a_bad_pair_do_not_vouch_for_it(data):
    src, trg = ntrex("eng")[:1000], ntrex("deu")[:1000]
    judgement = judge(paired([*src, *[src[3]] * 20], [*trg, *[trg[700]] * 20]))
    assert set(range(1000, 1020)) <= flagged(judgement, "bad-translation")


@pytest.mark.parametrize(("language", "third"), [("deu", "fin"), ("zho-CN", "rus")])
def test_wrong_languages_and_swapped_sides_are_told_apart(data, language, third):
    src, trg = ntrex("eng"), ntrex(language)
    rows = faults.some_rows(len(src), 0.03)
    turned, english, foreign = rows[:20], rows[20:40], rows[40:]
    changed = faults.replaced(faults.replaced(trg, src, turned), src[::-1], english)
    judgement = judge(
        paired(faults.replaced(src, trg, turned), faults.replaced(changed, ntrex(third), foreign))
    )
    swapped, wrong = flagged(judgement, "swapped-sides"), flagged(judgement, "wrong-language")
    assert swapped <= set(turned)
    assert len(swapped) >= 18
    assert len(wrong & set(english)) >= 18
    assert len(wrong & set(foreign)) >= 12
    assert len(wrong - set(rows)) <= 3
    (finding,) = (found for found in judgement.findings if found.code == "wrong-language")
    assert {at.side for at in finding.locations if at.line - 1 in rows} == {"trg"}


@pytest.mark.parametrize("count", [200, 1000])
def test_a_side_that_was_shuffled_alone_gets_one_finding(data, count):
    judgement = judge(paired(ntrex("eng")[:count], Random(0).sample(ntrex("deu")[:count], count)))
    assert [finding.code for finding in judgement.findings] == ["unrelated-sides"]


def test_the_sample_is_clean_and_needs_no_compiler(sample, monkeypatch):
    monkeypatch.setattr("enc2dec.jit._compile", lambda kernel: pytest.fail("numba was asked for"))
    assert judge(sample).findings == ()
    assert judge(faults.uneven(sample.src, sample.trg[:300] + sample.trg[301:])).slips


def test_a_large_corpus_learns_from_a_sample_and_says_so(data, monkeypatch):
    monkeypatch.setattr(lexicon, "MAX_MEETINGS", 400_000)
    rows = faults.some_rows(1997, 0.05)
    judgement = judge(faults.with_swapped_targets(ntrex("eng"), ntrex("fra"), rows))
    assert faults.auc(np.delete(judgement.scores, rows), judgement.scores[rows]) >= 0.99
    assert any("learnt from a sample of" in finding.message for finding in judgement.findings)


@pytest.mark.parametrize(
    "shape",
    [
        lambda src, trg: (src[:1], trg[:1]),
        lambda src, trg: (src[:20], trg[:20]),
        lambda src, trg: (src[:5] * 200, trg[:5] * 200),
        lambda src, trg: (src, src),
        lambda src, trg: (src, [line.upper() for line in src]),
        lambda src, trg: (src, [trg[0]] + [""] * (len(src) - 1)),
        lambda src, trg: ([" ".join(src) * 20, *src], [" ".join(trg) * 20, *trg]),
    ],
    ids=["one", "twenty", "repeats", "monolingual", "one language", "one side", "long"],
)
def test_unusual_corpora_raise_no_alarm(sample, shape):
    corpus = paired(*shape(sample.src, sample.trg))
    judgement = judge(corpus)
    assert (judgement.findings, judgement.slips) == ((), ())
    assert np.isfinite(judgement.scores).sum() == len(corpus)


TEXT = st.text(
    st.sampled_from("aAb 1.?\0\ud800é\u0301中ก\u0e31한🦉ß") | st.characters(), max_size=12
)


@settings(max_examples=40)
@given(st.lists(st.tuples(TEXT, TEXT), max_size=40))
@pytest.mark.filterwarnings("error")
def test_any_text_gets_the_same_finite_scores_with_empty_sides_last(pairs):
    corpus = paired(*zip(("sun", "sol"), *pairs, strict=True))
    scores = judge(corpus).scores
    assert np.isfinite(scores).sum() == len(corpus)
    assert scores.tolist() == judge(corpus).scores.tolist()
    assert scores[corpus.blank].max(initial=-np.inf) < scores[~corpus.blank].min()


@pytest.mark.parametrize(
    ("text", "same", "count"),
    [
        ("Étudiants, ÉTUDIANTE", "etud", 1),
        ("２０２０ ٢٠٢٠", "2020", 1),
        ("中文中", "文 中", 2),
        ("a\u0301b", "A\u0301B", 1),
    ],
)
def test_stems_fold_case_accents_and_digits(text, same, count):
    stems = Stems.of([text], [same])
    assert stems.src[0].tolist() == stems.trg[0].tolist()
    assert len(stems.src[0]) == count


def test_only_the_start_of_a_long_line_is_read():
    numbers = [str(number) for number in range(5000)]
    stems = Stems.of([" ".join(numbers)], [" ".join(numbers[:MAX_STEMS])])
    assert stems.src[0].tolist() == stems.trg[0].tolist()


def plain_links(src, trg):
    """`learn_links` with dictionaries and loops."""
    n, pairs = len(src), list(zip(src, trg, strict=True))
    left, right = (Counter(stem for line in side for stem in line) for side in (src, trg))
    counts = {}
    for (s, t), met in Counter((s, t) for a, b in pairs for s in a for t in b).items():
        p, q = left[s] / n, right[t] / n
        if met > 1 and met >= n * p * q + 2 * math.sqrt(n * p * q * (1 - p) * (1 - q)):
            counts[s, t] = met * (met - 1) / max(left[s], right[t])
    nothing = min(0.25, 8 / math.sqrt(n))
    for _ in range(links.ROUNDS):
        shares = defaultdict(list)
        for a, b in pairs:
            for s, t in ((s, t) for s in a for t in b if (s, t) in counts):
                forward = {x: counts.get((x, t), 0) / (left[x] + 1) for x in a}
                backward = {y: counts.get((s, y), 0) / (right[y] + 1) for y in b}
                share = forward[s] / (sum(forward.values()) + nothing)
                shares[s, t].append(
                    math.sqrt(share * backward[t] / (sum(backward.values()) + nothing))
                )
        counts = {link: sum(earned) for link, earned in shares.items()}
    return {link: sum(earned) - max(earned) for link, earned in shares.items()}


@pytest.mark.parametrize("seed", range(5))
def test_links_match_a_plain_implementation(seed):
    random = Random(seed)
    src = [random.sample(range(30), random.randint(0, 6)) for _ in range(80)]
    trg = [list({random.choice([s + 20, s + 20, random.randrange(50)]) for s in a}) for a in src]
    learnt = links.learn_links(Ragged.from_lists(src), Ragged.from_lists(trg))
    found = dict(zip(zip(learnt.src.tolist(), learnt.trg.tolist()), learnt.counts.tolist()))  # noqa: B905
    assert len(found) > 20
    assert found == pytest.approx(plain_links(src, trg), abs=1e-4)

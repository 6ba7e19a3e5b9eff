"""One contract for every row of the table of checks, and what a clean corpus gets."""

import pickle
from dataclasses import replace
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from types import SimpleNamespace

import numpy as np
import pytest

from enc2dec import Corpus, Enc2DecError, read_corpus, sample_corpus, train_tokenizer
from enc2dec.audit import CHECKS, CLEANING, audit_corpus, clean_corpus
from enc2dec.audit.rules.check import Lines
from enc2dec.config import BatchSettings
from enc2dec.errors import SEVERITIES

CLEAN = [(pair.src, pair.trg) for pair in sample_corpus()][::6]
ROW, LINE = 40, 141
SRC, TRG = "The old bridge is closed today.", "Le vieux pont est fermé aujourd'hui."
HELD_OUT = ("Nobody saw the last train leave.", "Personne n'a vu partir le dernier train.")
TARGETS = {
    "empty": " \u200b",
    "control-character": "Le vieux pont\test fermé.",
    "invisible-character": "Le vieux pont est fer\xadmé.",
    "mojibake": TRG.encode().decode("cp1252"),
    "replacement-character": "Le vieux pont est ferm\ufffd.",
    "normalisation": "Le vieux pont est ferme\u0301.",
    "escapes": "Le vieux pont est fermé aujourd&apos;hui.",
    "markup": "Le <b>vieux</b> pont est fermé.",
    "tokenised": "Le vieux pont , hélas , est fermé .",
    "subwords": "Le vie@@ ux pont est fermé.",
    "special-token": "Le vieux <unk> est fermé.",
    "stray-space": "Le vieux  pont est fermé.",
    "long-word": "Le " + "pont" * 16,
    "long-line": "Le vieux pont est fermé. " * 60,
    "unknown-token": "Le vieux pont est fermé 🦉",
    "round-trip": "Le vieux pont est fermé…",
    "round-trip-spacing": "Le vieux\xa0pont est fermé.",
}
PAIRS = {
    "duplicate": CLEAN[3],
    "near-duplicate": (CLEAN[3][0].upper(), CLEAN[3][1] + "!"),
    "copy": (SRC, SRC.lower()),
    "length-ratio": (SRC, TRG * 5),
    "number-mismatch": ("It closed in 1998.", "Il a fermé en 1989."),
    "overlap": HELD_OUT,
    "overlap-one-side": (HELD_OUT[0], "Le dernier train est parti sans témoin."),
    "over-limit": (SRC * 20, TRG * 20),
}


@cache
def tokenizer(kind):
    text = [side for pair in [*CLEAN, (SRC, TRG), *PAIRS.values()] for side in pair]
    size = {"vocab_size": 400} if kind == "sentencepiece" else {"min_count": 1}
    return train_tokenizer([*text, "..."], kind=kind, **size)


def audited(code, pair):
    pairs = [*CLEAN[:ROW], pair, *CLEAN[ROW:]]
    corpus = Corpus.from_pairs(pairs)
    corpus = replace(corpus, lines=corpus.lines + 100, paths=("a.en", "a.fr"))
    options = {"against": [Corpus.from_pairs([HELD_OUT])], "scores": False}
    if CHECKS[code].group == "tokenizer":
        tok = tokenizer("sentencepiece" if code.startswith("round") else "char")
        options |= {"src_tok": tok, "trg_tok": tok, "batching": BatchSettings(src_max=300)}
    report = audit_corpus(corpus, **options)
    return corpus, report, next((f for f in report.findings if f.code == code), None)


def faulty(code):
    return PAIRS[code] if code in PAIRS else (SRC, TARGETS[code])


@pytest.mark.parametrize("code", CHECKS)
def test_a_check_finds_its_fault_and_says_where(code):
    _, _, before = audited(code, (SRC, TRG))
    already = [] if before is None else before.rows.tolist()
    assert ROW not in already
    assert not already or CHECKS[code].group == "tokenizer"

    _, report, found = audited(code, faulty(code))
    assert found.rows.tolist() == sorted([*already, ROW])
    assert found.count == len(already) + 1
    place = ("a.en", LINE, "both") if code in PAIRS else ("a.fr", LINE, "trg")
    assert place in [(at.path, at.line, at.side) for at in found.locations]
    assert found.severity in SEVERITIES
    assert found.message.startswith(f"{found.count} pair")
    assert ("heuristic" in found.message) == found.heuristic
    assert found.remedy.endswith(".")
    if not already:
        assert [(e.line, e.src, e.trg) for e in found.examples] == [(LINE, *faulty(code))]
    assert repr(pickle.loads(pickle.dumps(report))) == repr(report)


@pytest.mark.parametrize("code", [code for code in CLEANING if code in CHECKS])
def test_a_cleaning_rule_answers_its_finding(code):
    corpus, report, found = audited(code, faulty(code))
    cleaned = clean_corpus(corpus, report, [code])
    assert cleaned.effects[0].rows.tolist() == found.rows.tolist()
    touched = cleaned.changes if CLEANING[code].kind == "repair" else cleaned.rejected
    assert [row.line for row in touched] == found.lines.tolist()
    if CHECKS[code].group != "tokenizer":
        again = audit_corpus(cleaned.kept, report.against, scores=False)
        assert code not in [finding.code for finding in again.findings]


def test_every_cleaning_rule_can_be_carried_out():
    """Each needs a finding, a bit of a pair's fate and, to repair texts, a check of each side."""
    learnt = {"slip", "swapped-sides", "uneven", "wrong-language", "bad-translation"}
    assert CLEANING.keys() - CHECKS.keys() == learnt
    assert len(CLEANING) <= 32
    for name in CLEANING.keys() - learnt:
        assert bool(CLEANING[name].fix) == (CLEANING[name].kind == "repair")
        assert not CLEANING[name].fix or isinstance(CHECKS[name], Lines)


def test_the_manual_lists_every_check_and_cleaning_rule():
    manual = (Path(__file__).parents[2] / "docs/audit.md").read_text(encoding="utf-8")
    assert [name for name in {*CHECKS, *CLEANING} if f"`{name}`" not in manual] == []


def test_a_widespread_fault_is_worse_and_ranks_first():
    pairs = [(src, trg.encode().decode("latin-1")) for src, trg in CLEAN]
    report = audit_corpus(Corpus.from_pairs([*pairs, pairs[0]]), scores=False)
    assert (report.findings[0].code, report.findings[0].severity) == ("mojibake", "error")
    assert (report.findings[-1].code, report.findings[-1].severity) == ("duplicate", "note")
    assert audited("mojibake", faulty("mojibake"))[2].severity == "warning"


def test_the_sample_has_no_findings(sample):
    assert audit_corpus(sample, scores=False).findings == ()


def test_monolingual_text_gets_each_fault_once_and_no_pair_checks():
    lines = (*(trg for _, trg in CLEAN), "R&amp;D", CLEAN[0][1], "")
    corpus = Corpus(lines, lines, np.arange(1, len(lines) + 1), monolingual=True)
    report = audit_corpus(corpus, against=Corpus.from_pairs([CLEAN[9]]))
    last = len(lines)
    assert {f.code: [(at.line, at.side) for at in f.locations] for f in report.findings} == {
        "escapes": [(last - 2, "src")],
        "duplicate": [(last - 1, "src")],
        "empty": [(last, "src")],
        "overlap": [(10, "src"), (1, "both")],
    }
    kept = clean_corpus(corpus, report).kept
    assert (kept.monolingual, len(kept), kept.src[-1], kept.trg) == (
        True,
        last - 3,
        "R&D",
        kept.src,
    )


@pytest.mark.parametrize("arguments", [("a.tsv",), (sample_corpus(), "test.tsv"), ([("a", "b")],)])
def test_only_corpora_are_audited(arguments):
    with pytest.raises(Enc2DecError, match=r"is not a corpus.*read_corpus"):
        audit_corpus(*arguments)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"src_tok": "src.json"}, "is not a tokenizer.*load_tokenizer"),
        ({"batching": {"src_max": 3}}, "batching cannot be.*Config"),
        ({"workers": "two"}, "workers cannot be"),
    ],
)
def test_a_wrong_argument_is_named(sample, options, message):
    with pytest.raises(Enc2DecError, match=message):
        audit_corpus(sample, **options)


def test_a_custom_tokenizer_is_audited_too():
    lower = SimpleNamespace(
        vocab={letter: index for index, letter in enumerate(ascii_lowercase)},
        encode=lambda text: map(ascii_lowercase.index, text.lower()),
        decode=lambda ids: "".join(ascii_lowercase[index] for index in ids),
    )
    corpus = Corpus.from_pairs([("sun", "sol"), ("sea", "Meer")])
    (found,) = audit_corpus(corpus, trg_tok=lower, scores=False).findings
    assert (found.code, found.lines.tolist()) == ("round-trip", [2])


def test_multi30k(multi30k):
    found = {f.code: f for f in audit_corpus(multi30k, scores=False).findings}
    pairs = list(zip(multi30k.src, multi30k.trg, strict=True))
    assert found["duplicate"].count == 3 == len(pairs) - len(set(pairs))
    (tab,) = found["control-character"].locations
    assert (Path(tab.path).name, tab.line) == ("train.de.gz", 7366)
    assert len(found) <= 8
    assert all(finding.severity != "error" for finding in found.values())


def test_multi30k_leaks_into_its_validation_set(data):
    train, val = (
        read_corpus(data / f"multi30k/{part}.en.gz", data / f"multi30k/{part}.fr.gz")
        for part in ("train", "val")
    )
    (leak,) = (f for f in audit_corpus(train, [val], scores=False).findings if f.code == "overlap")
    places = [(Path(at.path).name, at.line) for at in leak.locations]
    assert places == [("train.en.gz", 4750), ("val.en.gz", 687)]


def test_professional_translations_get_a_short_report_in_every_script(data):
    targets = sorted(data.glob("ntrex/*-ref.*"))
    assert len(targets) == 10
    for target in targets:
        corpus = read_corpus(data / "ntrex/newstest2019-src.eng.txt", target)
        found = {f.code: f for f in audit_corpus(corpus, scores=False).findings}
        assert len(found) <= 8
        assert {code for code, f in found.items() if f.severity != "note"} <= {"normalisation"}
        assert "length-ratio" not in found or found["length-ratio"].count <= 5

"""The rules' fine print, against plain Python and other people's tools."""

import html
import random
import unicodedata
from collections import Counter
from dataclasses import fields

import ftfy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enc2dec import Corpus, load_tokenizer, make_loader, read_corpus, train_tokenizer
from enc2dec.audit import audit_corpus
from enc2dec.audit.measuring import measures
from enc2dec.audit.rules import repairs
from enc2dec.audit.rules.numbers import unmatched
from enc2dec.config import BatchSettings
from enc2dec.corpus import read_lines


def flagged(pairs, code, **options):
    corpus = pairs if isinstance(pairs, Corpus) else Corpus.from_pairs(pairs)
    findings = audit_corpus(corpus, scores=False, **options).findings
    return [row for finding in findings if finding.code == code for row in finding.rows.tolist()]


def ntrex(data, language):
    return read_lines(data / f"ntrex/newstest2019-ref.{language}.txt").lines


@given(st.lists(st.text("aB1 .,\t\n", max_size=12), min_size=1, max_size=8))
def test_measures_match_plain_python(lines):
    found = measures.measure(lines).measures
    bare = ["".join(filter(str.isalnum, line)).lower() for line in lines]
    assert found.size.tolist() == [len(text) for text in bare]
    assert found.longest_word.tolist() == [max(map(len, x.split()), default=0) for x in lines]
    assert [found.key.tolist().index(key) for key in found.key] == [bare.index(b) for b in bare]
    stray = [not line or line != repairs.tidy_spaces(line) for line in lines]
    assert found.stray_space.tolist() == stray


@given(st.lists(st.text(max_size=12) | st.text("Ã© .", max_size=4), min_size=1, max_size=8))
def test_a_line_measures_the_same_whatever_its_neighbours(lines):
    together = measures.measure(lines).measures
    apart = [measures.measure([line]).measures for line in lines]
    for name in (field.name for field in fields(together)):
        assert getattr(together, name).tolist() == [getattr(one, name)[0] for one in apart]


def test_keys_tell_apart_what_a_polynomial_hash_confuses():
    thue_morse = "".join("ab"[i.bit_count() % 2] for i in range(4096))
    keys = measures.measure([thue_morse, thue_morse.translate({97: 98, 98: 97})]).measures.key
    assert keys[0] != keys[1]


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1", "cp1251", "mac-roman", "cp437"])
def test_the_quick_look_for_mojibake_misses_nothing_that_ftfy_restores(data, encoding):
    clean = [x for name in ("fra", "rus", "zho-CN", "hin") for x in ntrex(data, name)[:25]]
    garbled = [line.encode().decode(encoding, "replace") for line in clean]
    restored = {
        row for row, line in enumerate(garbled) if line != clean[row] == ftfy.fix_encoding(line)
    }
    assert len(restored) > 20
    assert restored <= set(flagged([("a", line) for line in garbled], "mojibake"))


@pytest.mark.parametrize(
    "text",
    [
        "می\u200cخواهم",
        "क्\u200dष",
        "ශ්\u200dරී",
        "ฉัน\u200bรัก",
        "ខ្ញុំ\u200bទៅ",
        "👩\u200d🔬",
        "שלום\u200f!",
        "؀١٢",
    ],
)
def test_invisible_characters_that_a_script_needs_are_not_dirt(text):
    assert flagged([("a", text)], "invisible-character") == []
    assert flagged([("a", f"{text} a\u200bb")], "invisible-character") == [0]
    assert repairs.drop_invisible(f"\ufeff{text} a\u200db") == f"{text} ab"


@pytest.mark.parametrize(
    "text",
    [
        "AT&T; R&D",
        "a?b=1&copy=2",
        "x < y > z",
        "<jo@x.org>",
        "#1 ## C#",
        "IRMÃ E SÃO",
        "5\xa0kg !",
        "@@",
    ],
)
def test_lookalikes_are_left_alone(text):
    assert audit_corpus(Corpus.from_pairs([("hello", text)]), scores=False).findings == ()


def test_scripts_without_spaces_have_no_long_words():
    pairs = [("a", "我们" * 50), ("b", "ฉันรัก" * 30), ("c", "ありがとうー" * 30), ("d", "ab" * 50)]
    assert flagged(pairs, "long-word") == [3]


@given(st.text("ab<>'\"& ", max_size=20))
def test_unescaping_undoes_the_standard_library(text):
    assert repairs.unescape(html.escape(html.escape(text))) == text


def test_real_subwords_are_found_and_joined(data):
    folder = data / "tokenizers"
    split = read_lines(folder / "subword_nmt/corpus.bpe.ref.en").lines[:200]
    whole = read_lines(folder / "subword_nmt/corpus.en").lines[:200]
    assert [repairs.join_subwords(line).split() for line in split] == [x.split() for x in whole]
    differ = [row for row in range(200) if split[row].split() != whole[row].split()]
    assert flagged([("a", line) for line in split], "subwords") == differ
    tok, text = load_tokenizer(folder / "sentencepiece/wmtende.model"), "Unbelievably, it rained."
    assert repairs.join_subwords(" ".join(tok.tokenize(text))) == text


@pytest.mark.parametrize(
    ("src", "trg"),
    [
        ("1,234,567.89", "1.234.567,89"),
        ("1,234,567", "1\u202f234\u202f567"),
        ("1,234,567", "१२,३४,५६७"),
        ("3.5 of 1,200", "٣٫٥ من ١٬٢٠٠"),
        ("in 2019", "۲۰۱۹"),
        ("in 2019", "พ.ศ. ๒๕๖๒"),
        ("in 2019", "二〇一九年"),
        ("25,000 and 1.5 million", "２万５０００、150万"),
        ("12/25/2019 at 3:30 pm", "25.12.2019 um 15.30 Uhr"),
        ("in 2018 300 came", "300 kamen 2018"),
        ("the 1930s", "les années 30"),
    ],
)
def test_numbers_match_across_notations(src, trg):
    assert unmatched(src, trg) == unmatched(trg, src) == ([], [])
    left, right = unmatched(f"{src} x 77", f"{trg} x ٧٨")
    assert (left[-1], right) == ("77", ["٧٨"])


def test_a_long_number_cannot_just_vanish():
    assert unmatched("Call 55123 now", "Ruf jetzt an") == (["55123"], [])


@pytest.mark.parametrize("language", ["zho-CN", "tha", "deu"])
def test_length_ratios_are_judged_against_the_corpus(data, language):
    src = read_lines(data / "ntrex/newstest2019-src.eng.txt").lines
    trg = list(ntrex(data, language))
    cut = random.Random(0).sample([row for row, line in enumerate(src) if len(line) > 100], 30)
    for row in cut:
        trg[row] = trg[row][: len(trg[row]) // 5]
    found = set(flagged(list(zip(src, trg, strict=True)), "length-ratio"))
    assert len(found & set(cut)) >= 27
    assert len(found - set(cut)) <= 3


@given(
    st.lists(st.tuples(st.text("aA.", min_size=1, max_size=2), st.sampled_from("xy")), min_size=1)
)
def test_duplicates_are_the_later_copies(pairs):
    assert flagged(pairs, "duplicate") == [r for r, p in enumerate(pairs) if p in pairs[:r]]


def test_overlap_ignores_case_form_and_direction_and_lists_every_line():
    pair = ("Où est la gare la plus proche ?", "Where is the nearest station?")
    train = [("Oui.", "Yes."), pair, ("Non.", "No."), pair]
    variant = (pair[1].lower(), unicodedata.normalize("NFD", pair[0]))
    test = Corpus.from_pairs([("Yeah.", "Oui."), variant, variant])
    report = audit_corpus(Corpus.from_pairs(train), [test], scores=False)
    (leak,) = (finding for finding in report.findings if "overlap" in finding.code)
    assert (leak.lines.tolist(), leak.elsewhere[0].lines.tolist()) == ([2, 4], [2, 3])
    assert leak.severity == "error"


@pytest.mark.parametrize("overflow", ["cut", "drop"])
def test_limits_and_unknowns_are_those_of_the_real_loader(sample, overflow):
    sample = Corpus.from_pairs(list(sample)[::5])
    tok = train_tokenizer([*sample.src, *sample.trg], kind="word", vocab_size=300)
    limits = {"src_max": 9, "trg_max": 11, "overflow": overflow}
    whole, unknown = set(), set()
    for batch in make_loader(sample, tok, tok, **limits):
        for at, row in enumerate(batch.indices.tolist()):
            read = batch.src_lengths[at] == len(tok.encode(sample.src[row]))
            if read and tok.eos_index in batch.trg_out[at]:
                whole.add(row)
    for batch in make_loader(sample, tok, tok):
        hit = (batch.src == tok.unk_index).any(1) | (batch.trg_out == tok.unk_index).any(1)
        unknown.update(batch.indices[hit].tolist())
    options = {"src_tok": tok, "trg_tok": tok, "batching": BatchSettings(**limits)}
    assert 0 < len(whole) < len(sample)
    assert set(flagged(sample, "over-limit", **options)) == set(range(len(sample))) - whole
    assert set(flagged(sample, "unknown-token", **options)) == unknown != set()


def test_the_default_bpe_loses_nothing(sample):
    tok = train_tokenizer(sample.src, vocab_size=500)
    assert audit_corpus(sample, src_tok=tok, trg_tok=tok, scores=False).findings == ()


def test_a_crawled_corpus_shows_its_history(data):
    folder = data / "enc2dec_original"
    corpus = read_corpus(folder / "src_train.txt", folder / "trg_train.txt")
    found = {f.code: f.rows for f in audit_corpus(corpus, scores=False).findings}
    pairs = list(zip(corpus.src, corpus.trg, strict=True))
    assert len(found["tokenised"]) > 0.9 * len(corpus)
    assert len(found["duplicate"]) == sum(count - 1 for count in Counter(pairs).values())
    lost = np.flatnonzero(["\ufffd" in src + trg for src, trg in pairs])
    assert found["replacement-character"].tolist() == lost.tolist()

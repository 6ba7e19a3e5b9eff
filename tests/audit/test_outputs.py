"""The files that cleaning writes, read back by our reader and by the standard library's."""

import csv
import io
import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from enc2dec import Corpus, Enc2DecError, read_corpus
from enc2dec.audit import Rejected
from enc2dec.corpus import Upload
from enc2dec.export.cleaned import corpus_files, default_names
from enc2dec.export.rejects import rejects_text

PIECES = [*"ab é\"',;\t\n\r\\{}<>|=1\ufeff\u2028\x85", "\r\n", '""', " ||| ", "en", "German", "🦉"]
TEXT = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)
PAIRS = st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=4)


def read_back(files):
    header = False if any("--no-header" in note for note in files.notes) else None
    uploads = [Upload(name, text.encode()) for name, text in files.texts.items()]
    return [(pair.src, pair.trg) for pair in read_corpus(*uploads, header=header)]


@settings(max_examples=80)
@given(PAIRS, st.sampled_from([["a.jsonl"], ["a.tsv"], ["a.en", "a.de"]]))
def test_any_pairs_read_back_with_one_line_each(pairs, paths):
    assume(all(text.strip(" \t\r\n\ufeff\u2028\x85") for pair in pairs for text in pair))
    files = corpus_files(Corpus.from_pairs(pairs), paths)
    breaks = {"a.jsonl": [], "a.tsv": ["\r\n", *"\r\n\t"], "a.en": ["\r\n", *"\r\n"]}[paths[0]]
    expected = pairs
    for mark in breaks:
        expected = [tuple(text.replace(mark, " ") for text in pair) for pair in expected]
    assert read_back(files) == expected
    changed = [line for line, pair in enumerate(pairs, 1) if pair != expected[line - 1]]
    assert [line for note in files.notes for line in note.lines] == changed
    header = any("A header" in note or "under a header" in note for note in files.notes)
    assert {text.count("\n") for text in files.texts.values()} == {len(pairs) + header}


def test_plain_pairs_are_written_plainly():
    corpus = Corpus.from_pairs([("sun", "sol"), ("=1+1", "007")])
    assert corpus_files(corpus, ["a.tsv"]).texts == {"a.tsv": "sun\tsol\n=1+1\t007\n"}
    lines = corpus_files(corpus, ["a.jsonl"]).texts["a.jsonl"].splitlines()
    assert json.loads(lines[1]) == {"src": "=1+1", "trg": "007"}


@pytest.mark.parametrize("pairs", [[("English", "German"), ("a", "b")], [('"a ""b"" c"', "d")]])
def test_a_pair_that_looks_like_a_header_or_like_quoting_survives(pairs):
    files = corpus_files(Corpus.from_pairs(pairs), ["a.tsv"])
    assert read_back(files) == pairs
    assert files.notes


@pytest.mark.parametrize("paths", [["a.csv"], ["a.en"], ["a.tsv.gz"], ["a.tsv", "b.tsv"], [*"abc"]])
def test_a_name_that_promises_another_format_is_refused(paths):
    with pytest.raises(Enc2DecError, match="two plain text files"):
        corpus_files(Corpus.from_pairs([("a", "b")]), paths)


def test_what_would_read_back_as_other_pairs_is_refused():
    with pytest.raises(Enc2DecError, match="would not read back"):
        corpus_files(Corpus.from_pairs([("a", "b"), ("", "")]), ["a.tsv"])


@pytest.mark.parametrize(
    ("given", "names"),
    [
        (("t.en", "t.de"), ["clean.en", "clean.de"]),
        (("a.txt", "b.txt"), ["clean.src", "clean.trg"]),
    ],
)
def test_the_usual_names_keep_the_languages(given, names):
    corpus = read_corpus(*(Upload(name, b"one\n") for name in given))
    assert default_names(corpus, "aligned") == names


@settings(max_examples=30)
@given(st.lists(st.tuples(TEXT | st.sampled_from(["=1+1", " +2", "@x", "-a"]), TEXT), max_size=4))
def test_rejects_are_exact_as_jsonl_and_never_formulas_as_csv(pairs):
    rejected = [Rejected(n, n + 1, *pair, ("copy", "empty"), n + 1) for n, pair in enumerate(pairs)]
    records = [json.loads(line) for line in rejects_text(rejected, "r.jsonl").split("\n")[:-1]]
    assert [(record["src"], record["trg"]) for record in records] == pairs

    _, *rows = csv.reader(io.StringIO(rejects_text(rejected, "r.csv"), newline=""))
    assert [tuple(cell.removeprefix("'") for cell in row[-2:]) for row in rows] == pairs
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row)

import dataclasses
import pickle
import subprocess
import sys
import weakref

import numpy as np
import pytest

from enc2dec.corpus import Corpus, Pair, Upload, read_corpus, sample_corpus
from enc2dec.errors import Enc2DecError
from tests.corpus.reading import noted, pairs


@pytest.fixture
def corpus():
    return Corpus.from_text("en\tde\nThe street\tDie Straße\n\n$3 (a.*b)\t \nsun\tSonne\n")


def test_rows_and_lines(corpus):
    assert corpus[np.int64(0)] == Pair("The street", "Die Straße", 2)
    assert list(corpus)[-1] == corpus[-1] == Pair("sun", "Sonne", 5)
    assert corpus.lines.dtype == np.int64
    assert [corpus.row_of(line) for line in corpus.lines] == [0, 1, 2]
    assert repr(corpus) == '<Corpus "pasted text": 3 pairs>'


@pytest.mark.parametrize("line", [0, 1, 3, 6, 10**30, "2"])
def test_a_line_without_a_pair_gives_the_range(corpus, line):
    with pytest.raises(Enc2DecError, match="2 to 5"):
        corpus.row_of(line)


def test_search_is_literal_and_ignores_case(corpus):
    found = {text: corpus.search(text).tolist() for text in ("STRASSE", ".*", "S", "tDie")}
    assert found == {"STRASSE": [0], ".*": [1], "S": [0, 2], "tDie": []}


def test_a_corpus_and_its_pickle_are_equal_and_frozen(corpus):
    copy = pickle.loads(pickle.dumps(corpus))
    assert (list(copy), copy.digest, noted(copy)) == (list(corpus), corpus.digest, noted(corpus))
    assert weakref.WeakKeyDictionary({copy: 1})[copy] == 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        copy.name = "other"
    for array in (copy.lines, copy.blank):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_the_digest_tells_near_twins_apart():
    twins = [
        [("ab", "c")],
        [("a", "bc")],
        [("c", "ab")],
        [("a\nb", "c\nd")],
        [("a", "c"), ("b", "d")],
        [("\ud800", "c")],
        [("\ud801", "c")],
    ]
    digests = {Corpus.from_pairs(twin).digest for twin in twins}
    assert len(digests) == len(twins)
    assert Corpus.from_text("ab\tc").digest in digests
    assert Corpus.from_text("\nab\tc").digest not in digests


def test_from_pairs_takes_any_iterable():
    given = [("a", "b"), ["c", ""], Pair("e", "f", 9), np.array(["g", "h"])]
    corpus = Corpus.from_pairs(iter(given))
    assert pairs(corpus) == [("a", "b"), ("c", ""), ("e", "f"), ("g", "h")]
    assert noted(corpus) == {"empty-side": (2,)}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([], "empty"),
        ([(" ", "a")], "blank side"),
        (None, "not a list"),
        ("ab", "not a list"),
        (("ab", "cd"), "item 1 is not a pair"),
        ([("a", "b"), ("a", "b", "c")], "item 2 is not a pair"),
        ([{"en": "a", "es": "b"}], "not a pair"),
        ([("a", None)], "target of pair 1 is not a string"),
    ],
)
def test_from_pairs_refuses(given, cause):
    with pytest.raises(Enc2DecError, match=cause):
        Corpus.from_pairs(given)


def test_from_text():
    assert pairs(Corpus.from_text("\ufeffsun\r\nsea", "sol\nmar\n"))[0] == ("sun", "sol")
    assert pairs(Corpus.from_text("sun\tsol", src=2, trg=1)) == [("sol", "sun")]
    with pytest.raises(Enc2DecError, match="pasted source has 2 lines but pasted target has 1"):
        Corpus.from_text("a\nb", "x")
    with pytest.raises(Enc2DecError, match="is not text"):
        Corpus.from_text(b"a\tb")


def test_reading_reports_progress():
    shares = []
    read_corpus(Upload("a", b"a\tb"), progress=lambda task, done: shares.append(done))
    assert (shares[0], shares[-1], shares) == (0, 1, sorted(shares))


def test_the_sample():
    corpus = sample_corpus()
    assert corpus[0] == Pair("I am a Student", "Je suis etudiant", 1)
    assert len(set(pairs(corpus))) == len(corpus) >= 600
    assert corpus.name == "Built-in sample (en-fr)"
    assert "Model-written" in corpus.credit
    assert not corpus.blank.any()


def test_reading_utf8_loads_no_heavy_library():
    code = (
        "import sys; from enc2dec.corpus import *; read_corpus(Upload('a', b'a\\tb'));"
        "print({'pooch', 'requests', 'charset_normalizer'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

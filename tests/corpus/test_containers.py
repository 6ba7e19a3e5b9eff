import random

import pytest

from enc2dec.corpus import Upload, read_corpus, read_lines
from enc2dec.errors import Enc2DecError
from tests.corpus.reading import noted, pairs, read, refusal
from tests.corpus.writing import CONTAINERS, sets, zipped

WORDS = [("sun", "sol"), ("sea", "mar")]
EN, ES = "sun\nsea\n", "sol\nmar\n"
COMPRESSIONS = ["gz", "bz2", "xz", "zst"]


@pytest.mark.parametrize("name", COMPRESSIONS)
def test_files_that_were_joined_are_read_whole_whatever_their_name(name, tmp_path):
    pack = CONTAINERS[name]
    (tmp_path / "a.txt").write_bytes(pack(b"sun\tsol\n") + pack(b"sea\tmar\n"))
    (tmp_path / "b.gz").write_bytes(b"sun\tsol\nsea\tmar\n")
    assert pairs(read_corpus(tmp_path / "a.txt")) == pairs(read_corpus(tmp_path / "b.gz")) == WORDS


@pytest.mark.parametrize("name", [*COMPRESSIONS, "zip", "tar.gz"])
def test_a_file_that_is_cut_short_is_refused(name):
    packed = CONTAINERS[name](b"".join(b"%d\tx\n" % n for n in range(30_000)))
    assert "cut short" in refusal(packed[: len(packed) * 9 // 10]).cause


@pytest.mark.parametrize(
    "members",
    [
        {"train.en": EN, "train.es": ES},
        {"x/target.txt": ES, "x/source.txt": EN, "x/.DS_Store": "?", "x/LICENSE.txt": "MIT"},
        {"Web.en-es.es": ES, "Web.en-es.en": EN, "Web.en-es.ids": "1\n2\n", "README": "Hi"},
        {"Web.en-es.xml": "<a/>", "Web.en-es.en": EN, "Web.en-es.es": ES},
        dict(zip(["t-ref.es.sgm", "t-src.en.sgm"], sets(WORDS, "{}")[::-1], strict=True)),
    ],
)
def test_an_archive_of_two_sides(members):
    corpus = read(zipped(members))
    assert (pairs(corpus), "member" in noted(corpus)) == (WORDS, True)


def test_languages_choose_among_the_files():
    archive = zipped({"a.en": EN, "a.es": ES, "a.fr": "soleil\nmer\n"})
    assert read(archive, src="fr", trg="English")[1].src == "mer"
    assert pairs(read(archive, member="a.en, A.ES")) == WORDS
    assert "no file in it" in refusal(archive, member="a.de").cause


@pytest.mark.parametrize(
    "members",
    [
        {"train.tsv": "sun\tsol\n", "test.tsv": "sea\tmar\n"},
        {"spa.txt": "sun\tsol\n", "fra.txt": "sun\tsoleil\n"},
        {"en-es.csv": "sun,sol\n", "en-fr.csv": "sun,soleil\n"},
        {"train.en": EN, "test.es": ES},
        {"train.en": EN, "train.es": ES, "test.en": EN, "test.es": ES},
    ],
)
def test_an_unclear_archive_is_a_question(members):
    question = refusal(zipped(members))
    assert "--member" in question.remedy
    assert {a.value: "\n".join(a.preview) + "\n" for a in question.answers} == members
    assert read(zipped(members), member=question.answers[0].value).src[0] == "sun"


def test_one_text_is_read_from_an_archive_but_two_are_not():
    assert read_lines(Upload("a.zip", zipped({"a.en": EN}))).lines == ("sun", "sea")
    with pytest.raises(Enc2DecError, match="one of two files"):
        read_lines(Upload("a.zip", zipped({"a.en": EN, "a.es": ES})))


def locked():
    archive = bytearray(zipped({"a.tsv": "sun\tsol\n"}))
    archive[archive.index(b"PK\1\2") + 8] |= 1
    return bytes(archive)


NOT_READ = {
    "Office document": zipped({"[Content_Types].xml": "<a/>"}),
    "archive is empty": zipped({}),
    "password": locked(),
    "PDF": b"%PDF-1.7\n",
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\n",
    "damaged": CONTAINERS["gz"](b"a\tb\n")[:-8] + bytes(8),
    "binary": random.Random(0).randbytes(5000),
    "NUL": bytes(range(32)),
}


@pytest.mark.parametrize("cause", NOT_READ)
def test_what_is_not_read_is_named(cause):
    error = refusal(NOT_READ[cause])
    assert cause in error.cause
    assert error.path.startswith("a.tsv")

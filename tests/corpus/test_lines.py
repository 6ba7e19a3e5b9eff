import gzip

import pytest

from enc2dec.corpus import Upload, read_corpus, read_lines
from enc2dec.errors import Enc2DecError
from tests.corpus.reading import noted, pairs, read

FRENCH = "The café is closed.\tLe café est fermé à cette heure, désolé.\n"


def test_only_lf_and_crlf_end_a_line():
    file = read_lines(Upload("a", "a\u2028b\x85c\x0cd\ne\n".encode()))
    assert file.lines == ("a\u2028b\x85c\x0cd", "e")
    assert read_lines(Upload("a", b"a\r\nb\n\nc")).lines == ("a", "b", "", "c")


def test_cr_ends_lines_in_a_file_without_lf():
    corpus = read(b"sun\tsol\rsea\tmar\r")
    assert pairs(corpus) == [("sun", "sol"), ("sea", "mar")]
    assert "cr-line-ends" in noted(corpus)


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", gzip.compress(b"", mtime=0)])
def test_an_empty_file_has_no_lines(data):
    assert read_lines(Upload("a", data)).lines == ()


@pytest.mark.parametrize(
    ("data", "expected"),
    [(b"a\tb\n\n\n\nc\td\ne\n", True), (b"a\tb\nc\n", False), (b"", False)],
)
def test_is_table(data, expected):
    assert read_lines(Upload("a", data)).is_table is expected


def test_a_byte_order_mark_is_not_text():
    assert pairs(read(b"\xef\xbb\xbfsun\tsol\n")) == [("sun", "sol")]


def test_the_odd_nul_is_kept_and_noted():
    corpus = read(FRENCH * 3 + "a\0\tb\n")
    assert (corpus[3].src, noted(corpus)) == ("a\0", {"stray-nul": (4,)})


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(Enc2DecError, match=r"absent\.tsv: there is no such file"):
        read_corpus(tmp_path / "absent.tsv")
    with pytest.raises(Enc2DecError, match="folder"):
        read_corpus(tmp_path)


@pytest.mark.parametrize("separator", "\t,")
def test_a_closing_ctrl_z_is_left_out_and_noted(tmp_path, separator):
    (path := tmp_path / "a").write_bytes(
        b"en|es\r\nsun|sol\r\n\x1a".replace(b"|", separator.encode())
    )
    corpus = read_corpus(path)
    assert (corpus.src, corpus.trg) == (("sun",), ("sol",))
    assert "ctrl-z" in [note.code for note in corpus.notes]

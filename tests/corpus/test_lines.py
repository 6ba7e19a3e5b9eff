import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile

import pytest

from enc2dec.corpus import Upload, lines, read_corpus, read_lines, source
from enc2dec.errors import Enc2DecError
from tests.corpus.reading import noted, pairs, read, refusal

FRENCH = "The café is closed.\tLe café est fermé à cette heure, désolé.\n"


def test_only_lf_and_crlf_end_a_line():
    file = read_lines(Upload("a", "a\u2028b\x85c\x0cd\ne\n".encode()))
    assert file.lines == ("a\u2028b\x85c\x0cd", "e")
    assert read_lines(Upload("a", b"a\r\nb\n\nc")).lines == ("a", "b", "", "c")


def test_cr_ends_lines_in_a_file_without_lf():
    corpus = read(b"sun\tsol\rsea\tmar\r")
    assert pairs(corpus) == [("sun", "sol"), ("sea", "mar")]
    assert "cr-line-ends" in noted(corpus)


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", gzip.compress(b"")])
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


def test_a_byte_order_mark_outranks_the_option():
    corpus = read("né\tborn\n".encode("utf-16"), encoding="cp1252")
    assert (pairs(corpus), noted(corpus)) == ([("né", "born")], {"encoding": ()})
    assert not read("né\tborn\n".encode("utf-8-sig"), encoding="utf-8-sig").notes


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        (FRENCH, "cp1252"),
        ("We live in a big city.\tМы живём в большом городе у самого моря.\n", "cp1251"),
        ("I am a student.\t私は学生です。毎日図書館で勉強しています。\n", "shift_jis"),
    ],
)
def test_a_legacy_encoding_is_refused_until_it_is_named(line, encoding):
    data = ("sun\tsol\n" + line).encode(encoding)
    error = refusal(data)
    assert (error.path, error.line) == ("a.tsv", 2)
    guess = error.remedy.split("--encoding ")[1].split(")")[0]
    assert f"may be {guess}, which gives" in error.cause
    assert "cp1252" in error.remedy
    assert read(data, encoding=encoding)[1].trg == line.split("\t")[1].rstrip()


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", [FRENCH, "The sun is up.\tHa salido el sol.\n"])
def test_utf16_without_a_mark_is_named(text, encoding):
    assert f"--encoding {encoding}" in refusal(text.encode(encoding)).remedy
    assert read(text.encode(encoding), encoding=encoding).src == read(text).src


def test_one_bad_line_in_utf8_gets_no_advice_that_would_garble_the_rest():
    error = refusal(FRENCH.encode() * 2 + b"caf\xe9\tx\n")
    assert error.line == 3
    assert "repair this line" in error.remedy


def test_utf16_cut_short_names_its_line():
    assert refusal("a\tb\nc\td".encode("utf-16")[:-1]).line == 2


def test_utf8_read_as_something_else_is_noted():
    assert "encoding" in noted(read(FRENCH, encoding="latin-1"))


@pytest.mark.parametrize("encoding", ["klingon", "base64", "", 8])
def test_unknown_encodings(encoding):
    assert "not a known text encoding" in refusal("a\tb\n", encoding=encoding).cause


def test_the_odd_nul_is_kept_and_noted():
    corpus = read(FRENCH * 3 + "a\0\tb\n")
    assert (corpus[3].src, noted(corpus)) == ("a\0", {"stray-nul": (4,)})


def zipped(member):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(member, "sun\tsol\n")
    return buffer.getvalue()


def tarred():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.tsv"))
    return buffer.getvalue()


NOT_TEXT = {
    "zip archive": zipped("a.tsv"),
    "workbook": zipped("[Content_Types].xml"),
    "tar archive": tarred(),
    "bzip2": bz2.compress(b"a\tb\n"),
    "xz": lzma.compress(b"a\tb\n"),
    "cut short": gzip.compress(FRENCH.encode())[:-12],
    "damaged": gzip.compress(b"a\tb\n")[:-8] + bytes(8),
    "binary": random.Random(0).randbytes(5000),
    "NUL": bytes(range(32)),
}


@pytest.mark.parametrize("cause", NOT_TEXT)
def test_what_is_not_text_is_named(cause):
    error = refusal(NOT_TEXT[cause])
    assert cause in error.cause
    assert error.path == "a.tsv"


def test_gzip_is_told_by_content(tmp_path):
    (tmp_path / "a.txt").write_bytes(gzip.compress(b"sun\tsol\n") + gzip.compress(b"sea\tmar\n"))
    (tmp_path / "b.gz").write_bytes(b"sun\tsol\nsea\tmar\n")
    for name in ("a.txt", "b.gz"):
        corpus = read_corpus(tmp_path / name)
        assert (corpus.name, corpus.trg) == (name, ("sol", "mar"))


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(Enc2DecError, match=r"absent\.tsv: there is no such file"):
        read_corpus(tmp_path / "absent.tsv")
    with pytest.raises(Enc2DecError, match="folder"):
        read_corpus(tmp_path)


def test_the_size_limit_holds_before_and_after_gunzip(monkeypatch, tmp_path):
    monkeypatch.setattr(source, "MAX_BYTES", 4000)
    data = b"a\tb\n" * 1000
    assert len(read(data)) == len(read(gzip.compress(data))) == 1000
    assert "over the limit" in refusal(data + b"\n").cause
    assert "decompressed" in refusal(gzip.compress(data + b"\n")).cause
    (tmp_path / "a.tsv").write_bytes(data + b"\n")
    with pytest.raises(Enc2DecError, match="over the limit"):
        read_corpus(tmp_path / "a.tsv")


def test_the_line_limits(monkeypatch):
    longest = '"""' + "a" * 999_994 + '"\tb'
    assert len(read(f"a\tb\n{longest}\n")[1].src) == 999_995
    error = refusal(f"a\tb\n{longest}c\n")
    assert error.line == 2
    assert "1,000,000" in error.cause
    monkeypatch.setattr(lines, "MAX_LINES", 2)
    assert "2 lines" in refusal("a\tb\n" * 3).cause

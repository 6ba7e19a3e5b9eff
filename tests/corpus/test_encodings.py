import pytest

from enc2dec.corpus import Unclear, Upload, read_lines
from tests.corpus.reading import noted, pairs, read, refusal

FRENCH = "The café is closed.\tLe café est fermé à cette heure, désolé.\n"
RUSSIAN = "We live in a big city.\tМы живём в большом городе у самого моря.\n"
JAPANESE = "I am a student.\t私は学生です。毎日図書館で勉強しています。\n"


def test_a_byte_order_mark_outranks_the_option():
    corpus = read("né\tborn\n".encode("utf-16"), encoding="cp1252")
    assert (pairs(corpus), noted(corpus)) == ([("né", "born")], {"encoding": ()})
    assert not read("né\tborn\n".encode("utf-8-sig"), encoding="utf-8-sig").notes


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        (FRENCH, "cp1252"),
        ("coffee\tcafé\n", "cp1252"),
        ("It’s “5 €”\tGröße\n", "cp1252"),
        ("Größe, mañana\tvoilà, garçon\n", "cp1252"),
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8-r"),
        (JAPANESE, "shift_jis"),
        ("I am a student.\t我是学生，每天在图书馆学习。\n", "gbk"),
    ],
)
def test_a_legacy_encoding_is_guessed_with_a_note_and_can_be_named(line, encoding):
    text = "sun\tsol\n" + line
    guessed, named = read(text.encode(encoding)), read(text.encode(encoding), encoding=encoding)
    assert pairs(guessed) == pairs(named) == pairs(read(text))
    assert ("--encoding" in guessed.notes[0], named.notes) == (True, ())


def test_too_few_letters_to_tell_are_a_question_that_shows_each_reading():
    question = refusal("sun\tsol\nyellow\tżółć\n".encode("cp1250"))
    assert isinstance(question, Unclear)
    assert (question.option, question.line) == ("encoding", 2)
    assert {answer.value: answer.preview for answer in question.answers}["cp1250"] == ("żółć",)
    assert "--encoding" in question.remedy


def test_two_files_may_each_have_their_own_encoding():
    files = "café\n".encode("mac-roman"), "кафе\n".encode("koi8-r")
    assert pairs(read(*files, encoding="mac-roman,koi8-r")) == [("café", "кафе")]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", [FRENCH, RUSSIAN, JAPANESE, "太陽\t太阳\n海\t大海\n", "a\tb"])
def test_wide_encodings_without_a_mark(text, encoding):
    corpus = read(text.encode(encoding))
    assert pairs(corpus) == pairs(read(text))
    assert encoding in corpus.notes[0]


def test_xml_is_read_in_the_encoding_that_it_declares():
    xliff = "<xliff><trans-unit><source>a</source><target>ż</target></trans-unit></xliff>"
    declared = f'<?xml version="1.0" encoding="ISO-8859-2"?>{xliff}'
    for saved_as in ("iso8859-2", "utf-8", "utf-16"):  # editors leave the declaration as it was
        assert read(declared.encode(saved_as)).trg == ("ż",)


@pytest.mark.parametrize(
    ("file", "encoding"),
    [
        ("ntrex/newstest2019-ref.fra.txt", "cp1252"),
        ("ntrex/newstest2019-ref.rus.txt", "cp1251"),
        ("ntrex/newstest2019-ref.zho-CN.txt", "gb18030"),
        ("ntrex/newstest2019-ref.arb.txt", "cp1256"),
        ("ntrex/newstest2019-ref.tha.txt", "cp874"),
        ("multi30k/val.fr.gz", "cp1252"),
        ("multi30k/val.de.gz", "cp1252"),
        ("bulk/ntrex/newstest2019-ref.spa.txt.gz", "cp1252"),
        ("bulk/ntrex/newstest2019-ref.nld.txt.gz", "cp1252"),
        ("bulk/ntrex/newstest2019-ref.ita.txt.gz", "cp1252"),
        ("bulk/ntrex/newstest2019-ref.lav.txt.gz", "cp1257"),
        ("bulk/ntrex/newstest2019-ref.pol.txt.gz", "cp1250"),
        ("bulk/ntrex/newstest2019-ref.mlt.txt.gz", "iso8859-3"),
        ("bulk/ntrex/newstest2019-ref.ron.txt.gz", "iso8859-16"),
    ],
)
@pytest.mark.parametrize("count", [30, 1000])
def test_real_text_comes_back(data, file, encoding, count):
    saved = "\n".join(read_lines(data / file).lines[:count]).encode(encoding, "ignore")
    assert "\n".join(read_lines(Upload("a.txt", saved)).lines) == saved.decode(encoding)


def test_one_bad_line_in_utf8_gets_no_advice_that_would_garble_the_rest():
    error = refusal(FRENCH.encode() * 2 + b"caf\xe9\tx\n")
    assert error.line == 3
    assert refusal(b"caf\xe9\tx\n" + FRENCH.encode()).line == 1
    assert "repair this line" in error.remedy


def test_utf16_cut_short_names_its_line():
    assert refusal("a\tb\nc\td".encode("utf-16")[:-1]).line == 2


def test_utf8_read_as_something_else_is_noted():
    assert "encoding" in noted(read(FRENCH, encoding="latin-1"))


@pytest.mark.parametrize("encoding", ["klingon", "base64", "utf-7", "unicode_escape", "", 8])
def test_unknown_encodings(encoding):
    assert "not a known text encoding" in refusal("a\tb\n", encoding=encoding).cause

import pytest

from tests.corpus.reading import noted, pairs, read, refusal


def test_a_stray_cr_stays_and_is_reported():
    corpus = read(b"red\rfox\nblue owl\n", b"zorro\nbuho\n")
    assert pairs(corpus) == [("red\rfox", "zorro"), ("blue owl", "buho")]
    assert noted(corpus) == {"stray-cr": (1,)}
    assert corpus.notes[0].path == "a.en"


def test_unicode_separators_do_not_shift_a_side():
    assert read("a\u2028b\x85c\x0cd\ne\n", "x\ny\n")[1].src == "e"


@pytest.mark.parametrize("longer", [b"a\nb\nc\n", b"\nb\nc\n"])
def test_unequal_counts_give_both(longer):
    assert refusal(longer, b"x\ny\n").cause == "a.en has 3 lines but a.es has 2 lines"


def test_empty_sides_stay_aligned_and_are_counted():
    corpus = read(b"a\n\nc\n", b"x\ny\n\n")
    assert pairs(corpus) == [("a", "x"), ("", "y"), ("c", "")]
    assert corpus.blank.tolist() == [False, True, True]
    assert noted(corpus) == {"empty-side": (2, 3)}


def test_blank_lines_at_the_end_of_one_file_are_skipped():
    corpus = read("a\nb", "x\ny\n\n \n")
    assert pairs(corpus) == [("a", "x"), ("b", "y")]
    assert noted(corpus) == {"trailing-blank-lines": (3, 4)}


def test_nothing_to_pair():
    assert refusal("a\n", "").path == "a.es"
    assert "every pair has a blank side" in refusal("a\n\n", "\nb\n").cause


def test_quotes_tabs_and_spaces_are_text_and_languages_are_labels():
    corpus = read('"a ""b"""\n c\td \n', "x\ny\n", src="en", trg="es")
    assert (corpus.src, corpus.name) == (('"a ""b"""', " c\td "), "a.en + a.es")
    assert not corpus.notes


def test_headers():
    assert read("en\nsun\n", "es\nsol\n").lines.tolist() == [2]
    assert read("en\nsun\n", "es\nsol\n", header=False).lines.tolist() == [1, 2]
    assert read("mine\nsun\n", "yours\nsol\n", header=True).src == ("sun",)


def test_the_encoding_option_spares_the_file_that_is_utf8():
    corpus = read("café\n", "fermé\n".encode("cp1252"), encoding="cp1252")
    assert pairs(corpus) == [("café", "fermé")]
    assert [note.path for note in corpus.notes] == ["a.en"]


def test_structured_files_are_not_taken_for_sentences():
    xml = '<?xml version="1.0"?>\n<seg>sun</seg>\n'
    assert "XML" in refusal(xml, xml).cause
    assert "not-plain-text" in noted(read("sun\tsol\n", "sea\tmar\n"))
    assert "not-plain-text" in noted(read("Book a table\n", '{"intent": "book"}\n'))

import pytest

from tests.corpus.reading import noted, pairs, read, refusal

CREDIT = "CC-BY 2.0 (France) Attribution: "


def test_every_cell_stays_text():
    corpus = read(b"zero\tnull\ngrandma\tnan\n007\t1.50\n a \t b \n")
    assert pairs(corpus) == [("zero", "null"), ("grandma", "nan"), ("007", "1.50"), (" a ", " b ")]
    assert not corpus.notes


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("sun\tsol\nbig\tdog\tperro\nsea\tmar\n", 2, "3 columns"),
        ("big\tdog\tperro\nsun\tsol\nsea\tmar\n", 1, "3 columns"),
        ("sun\tsol\n\nalone\n", 3, "1 column"),
        ('"a\nb ""c"""\tx\nsun\tsol\t\nsea\tmar\n', 3, "3 columns"),
        ('"Run\tCorre\nbig\tdog\tperro\nnow"\tya\n', 2, "3 columns"),
    ],
)
def test_an_odd_row_is_named(text, line, cause):
    error = refusal(text)
    assert (error.path, error.line) == ("a.tsv", line)
    assert cause in error.cause


def test_blank_rows_are_skipped_and_empty_sides_kept():
    corpus = read("\nsun\tsol\n\t\nsea\t\n \n")
    assert (pairs(corpus), corpus.lines.tolist()) == ([("sun", "sol"), ("sea", "")], [2, 4])
    assert noted(corpus) == {"blank-rows": (1, 3, 5), "empty-side": (4,)}


@pytest.mark.parametrize(
    "text",
    [
        '"Run\tCorre\nwait\tespera\nnow"\tya\n',
        'Run\t"Corre\nnow"\tya\n',
        '"Run\tCorre"\nwait\tespera\n',
        '"Hello"\t"Hola"\nwait\tespera\n',
        '"Yes, sir"\t"Sí, señor"\nNo, sir\tNo, señor\n',
        '"Go," he said.\t"Ve", dijo.\n',
        '"a ""b"""\tx\n5" nail\tclavo\n',
    ],
)
def test_quotes_that_no_spreadsheet_wrote_are_text(text):
    corpus = read(text)
    assert pairs(corpus) == [tuple(line.split("\t")) for line in text.splitlines()]
    assert "quotes-kept" in noted(corpus)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ('"Say ""hi"""\tDi hola\nsea\tmar\n', ('Say "hi"', "Di hola")),
        ('"Yes, sir"\tSí\nsea\tmar\n', ("Yes, sir", "Sí")),
        ('"sun"\t"sol"\n"sea"\t"mar"\n', ("sun", "sol")),
        ('1\t"sun"\t"sol"\n2\t"sea"\t"mar"\n', ("sun", "sol")),
        ('"a\tb"\tc\nsea\tmar\n', ("a\tb", "c")),
        ('"a\nb"\tc\nsea\tmar\n', ("a\nb", "c")),
    ],
)
def test_spreadsheet_quoting_is_removed(text, first):
    corpus = read(text)
    assert pairs(corpus) == [first, ("sea", "mar")]
    assert corpus[1].line == text.count("\n")
    assert "unquoted" in noted(corpus)


@pytest.mark.parametrize(
    "first",
    [
        "en\tes",
        "EN \t Spanish",
        "src\ttgt",
        "Source text\tTarget text",
        "eng_Latn\tspa_Latn",
        "en-US\ten-GB",
        "English words/sentences\tFrench words/sentences",
    ],
)
def test_headers_are_detected_and_can_be_overruled(first):
    text = f"{first}\nsun\tsol\n"
    notes = {"header": (1,)} | ({} if first.startswith(("src", "Source")) else {"columns": ()})
    assert (pairs(read(text)), noted(read(text))) == ([("sun", "sol")], notes)
    assert len(read(text, header=False)) == 2


@pytest.mark.parametrize(
    "first",
    [
        "sun\tsol",
        "it\tes",
        "no\tno",
        "he\tel",
        "is\test",
        "my\tmi",
        "Hi.\tJa.",
        "cat\tfin",
        "English\tinglés",
        "target\tcible",
        "source\tfuente",
    ],
)
def test_short_first_pairs_stay_data(first):
    assert read(f"{first}\nsea\tmar\n").lines.tolist() == [1, 2]
    assert read(f"{first}\nsea\tmar\n", header=True).lines.tolist() == [2]


def test_doubts_about_a_header_are_noted():
    assert noted(read("en\tpcm\nsun\tsan\n")) == {"possible-header": (1,)}
    assert noted(read("sentence1\tsentence2\nsun\tsol\n")) == {"possible-header": (1,)}
    assert noted(read("Mine\tYours\nen\tes\nsun\tsol\n")) == {"possible-header": (2,)}
    assert noted(read("en\tes\nsun\tsol\nen\tes\n"))["repeated-header"] == (3,)
    assert "no-text" in noted(read("id\ttext\n1\tsun\n2\tsea\n"))


@pytest.mark.parametrize(
    ("src", "trg"), [("FRENCH", "english"), ("fr", "eng"), (3, 1), ("3", "1"), ("fr", 1)]
)
def test_columns_by_name_language_or_number(src, trg):
    corpus = read("English\tSpanish\tFrench\nsun\tsol\tsoleil\n", src=src, trg=trg)
    assert pairs(corpus) == [("soleil", "sun")]


def test_the_names_asked_for_make_a_header():
    assert pairs(read("Mine\tYours\nsun\tsol\n", src="yours", trg="mine")) == [("sol", "sun")]
    assert pairs(read("it\tes\nsole\tsol\n", src="it", trg="es")) == [("sole", "sol")]


def test_one_side_implies_the_other():
    assert pairs(read("sun\tsol\n", src=2)) == [("sol", "sun")]
    assert pairs(read("id\ten\tes\n1\tsun\tsol\n", trg="en")) == [("sol", "sun")]


@pytest.mark.parametrize(
    "text",
    [
        f"sun\tsol\t{CREDIT}#1\nsea\tmar\t{CREDIT}#2\n",
        "1\tsun\tsol\t0.5\n2\tsea\tmar\t-1e-3\n",
        "sun\tsol\t\nsea\tmar\t\n",
        "Target\tSource\nsol\tsun\nmar\tsea\n",
        "note\ttrg\tsrc\nok\tsol\tsun\nfine\tmar\tsea\n",
        "id\ten\tes\tsource\nd-1\tsun\tsol\tweb\nd-2\tsea\tmar\tbook\n",
        "\tmine\tyours\n0\tsun\tsol\n1\tsea\tmar\n",
    ],
)
def test_obvious_columns_are_used_with_a_note(text):
    corpus = read(text)
    assert pairs(corpus) == [("sun", "sol"), ("sea", "mar")]
    assert "columns" in noted(corpus)


def test_columns_of_language_codes_are_no_header():
    assert read("en\tes\tsun\tsol\nen\tes\tsea\tmar\n", src=3, trg=4).src == ("sun", "sea")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("sun\tsol\tsoleil\n", {}, "not clear which two"),
        ("sun\tsol\tsoleil\n", {"src": 1}, "not clear which two"),
        ("en\tid\tfr\nsun\tmatahari\tsoleil\n", {}, "not clear which two"),
        ("sun\tsol\n", {"src": "en", "trg": "es"}, "no header was read"),
        ("en\tes\nsun\tsol\n", {"trg": "de"}, 'no column is named "de"'),
        ("en-US\ten-GB\nsun\tsol\n", {"src": "en"}, "more than one"),
        ("sun\tsol\n", {"src": 0}, "no column 0"),
        ("sun\tsol\n", {"trg": "3"}, "no column 3"),
        ("sun\tsol\n", {"src": 1, "trg": 1}, "both column 1"),
        ("sun\tsol\n", {"src": 1.5}, "not a column"),
    ],
)
def test_an_unclear_choice_lists_the_columns(text, options, cause):
    error = refusal(text, **options)
    assert cause in error.cause
    assert "--src" in error.remedy
    assert '"sun"; column 2' in error.remedy


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("\n\t\n", "empty"),
        ("en\tes\n", "header and nothing else"),
        ("sun\t\n\tmar\n", "every pair has a blank side"),
        ("<tmx>\n\t<tu/>\n\t<tu/>\n</tmx>\n", "empty"),
        ('<?xml version="1.0"?>\n<rss>\n\t<a/>\n\t<a/>\n</rss>\n', "XML of an unknown kind"),
        ("<!DOCTYPE html>\n<html>\n<body>Not found</body></html>\n", "web page"),
    ],
)
def test_what_is_not_a_tsv_corpus_is_named(text, cause):
    assert cause in refusal(text).cause

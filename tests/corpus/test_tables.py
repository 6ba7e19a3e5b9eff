"""CSV, workbooks and single texts, and what people put around a table."""

import datetime

import pytest

from enc2dec.corpus import Corpus, Unclear
from enc2dec.corpus.formats import xlsx
from tests.corpus.reading import noted, pairs, read, refusal
from tests.corpus.writing import parquet, workbook

WORDS = [("sun", "sol"), ("sea", "mar")]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("sun,sol\nsea,mar\n", [1, 2]),
        ("sun|sol\nsea|mar\n", [1, 2]),
        ("sun|||sol\nsea|||mar\n", [1, 2]),
        ("sep=;\nsun;sol\nsea;mar\n", [2, 3]),
        ("sep=\t\nsun\tsol\nsea\tmar\n", [2, 3]),
        ('EN, ES\nsun, "sol"\nsea, mar\n', [2, 3]),
        ('en, es\n"sun","sol"\nsea, mar\n', [2, 3]),
        ("1;sun;sol;0,5\n2;sea;mar;0,75\n", [1, 2]),
        ("en,es,\nsun,sol,\n,,\nsea,mar,\n,,\n", [2, 4]),
        ("My words\nEnglish;Spanish\nsun;sol\nsea;mar\n", [3, 4]),
        ("My words\t\n\t\nen\tes\nsun\tsol\nsea\tmar\n", [4, 5]),
        ("My words, 2024\n\nen,es\nsun,sol\nsea,mar\n", [4, 5]),
        ("My words\n\nsun\tsol\nsea\tmar\n", [3, 4]),
        ("Author:,Ann\nDate:,today\nen,es\nsun,sol\nsea,mar\n", [4, 5]),
        ("# Exported today\nsun,sol\nsea,mar\n", [2, 3]),
        ("```csv\nen,es\nsun,sol\nsea,mar\n```\n", [3, 4]),
        ("Key,Mine,Yours,BLEU\nk1,sun,sol,0.5\nk2,sea,mar,0.7\n", [2, 3]),
        ("ID,Mine,Yours,Notes\n1,sun,sol,good\n2,sea,mar,check it\n", [2, 3]),
        ("d-1,sun,sol,NaN\nd-2,sea,mar,0.5\n", [1, 2]),
        ("CC-BY Ann,sun,sol\nCC-BY Bo,sea,mar\n", [1, 2]),
        ("targetText,sourceText,sourceLang\nsol,sun,en\nmar,sea,en\n", [2, 3]),
    ],
)
def test_tables_as_people_save_them(text, lines):
    for corpus in (read(text), Corpus.from_text(text)):
        assert (pairs(corpus), corpus.lines.tolist()) == (WORDS, lines)


def test_each_guess_can_be_overruled():
    text = "a,b;c\nd,e;f\n"
    assert (read(text)[0].src, read(text, separator="comma")[0].src) == ("a,b", "a")
    assert read(text, file_format="text").src == ("a,b;c", "d,e;f")
    titled = "sun\t\nen\tes\nsea\tmar\n"
    assert noted(read(titled)) == {"title": (1,), "header": (2,), "columns": ()}
    assert len(read(titled, skip_rows=0)) == len(read(titled, header=False)) == 3
    assert read('"Mine\nYours\nsea,mar\n', skip_rows=2, separator=",").lines.tolist() == [3]
    assert read('"a"\t"b"\n', quoting=False).src == read('"a","b"\n', quoting=False).src == ('"a"',)
    assert read('"a"\tb\n', quoting=True).src == ("a",)


@pytest.mark.parametrize(
    "options",
    [{"file_format": "pdf"}, {"separator": "ab"}, {"skip_rows": -1}, {"quoting": "no"}],
)
def test_a_bad_option_is_named(options):
    assert f"the {next(iter(options))} option" in refusal("a\tb\n", **options).cause


def test_a_row_of_totals_does_not_make_the_ids_indonesian():
    corpus = read("id,en,es\n" + "1,sun,sol\n" * 4 + "Total,,\n")
    assert (corpus[0].src, noted(corpus)["empty-side"]) == ("sun", (6,))


def test_codes_above_sentences_are_a_header():
    assert read("en\tpcm\n" + "How are you?\tHow you dey?\n" * 3).lines.tolist() == [2, 3, 4]


def test_a_cell_may_span_lines_and_hold_a_cr():
    corpus = read('en,es\n"a\nb",c\rd\nsea,mar\n')
    assert (pairs(corpus), corpus.lines.tolist()) == ([("a\nb", "c\rd"), ("sea", "mar")], [2, 4])


@pytest.mark.parametrize(
    ("row", "cause"), [("Yes, sir,Sí", "3 columns"), ('"Run,Corre', "quotation mark")]
)
def test_a_broken_csv_row_is_named(row, cause):
    error = refusal(f"en,es\nsun,sol\n{row}\nsea,mar\n")
    assert (error.line, cause in error.cause) == (3, True)


def test_one_text_says_that_it_has_no_translation():
    corpus = read("Well, the sun is up.\n\nIt costs 1,000 euros; I paid.\nl&apos;eau\n")
    assert corpus.monolingual
    assert (corpus.trg, corpus.lines.tolist()) == (corpus.src, [1, 3, 4])
    assert noted(corpus) == {"blank-rows": (2,), "monolingual": ()}
    assert "second file" in refusal("sun\nsea\n", src="en", trg="es").remedy
    assert read('{"text": "sun"}\n{"text": "sea"}\n').src == ("sun", "sea")
    assert not read("sun\tsun\n").monolingual


def test_a_table_that_could_be_prose_is_a_question():
    text = "sun, sol\nsea, mar\nsky, cielo\n"
    question = refusal(text)
    assert isinstance(question, Unclear)
    readings = [read(text, file_format=answer.value).src[0] for answer in question.answers]
    assert readings == ["sun", "sun, sol"]


def test_a_sheet_keeps_its_row_numbers():
    rows = [(), (None, "My words"), (), (None, "English", "Spanish"), (None, *WORDS[0]), ()]
    corpus = read(workbook(Notes=[("Hi",)], Words=[*rows, (None, *WORDS[1])], Empty=[]))
    assert (pairs(corpus), corpus.lines.tolist()) == (WORDS, [5, 7])
    assert "sheet" in noted(corpus)


def test_the_empty_rows_above_a_stray_cell_are_not_read_cell_by_cell(monkeypatch):
    cells, text = [], xlsx._text
    monkeypatch.setattr(xlsx, "_text", lambda cell: cells.append(cell) or text(cell))
    corpus = read(workbook(A=[*WORDS, *[()] * 3000, ("seven", 7)]))
    assert corpus.lines.tolist() == [1, 2, 3003]
    assert noted(corpus)["typed-cells"] == (3003,)
    assert len(cells) < 100


def test_several_sheets_are_a_question():
    book = workbook(Train=WORDS[:1], Test=WORDS[1:])
    question = refusal(book)
    assert [(a.value, a.preview) for a in question.answers] == [
        ("Train", ("sun\tsol",)),
        ("Test", ("sea\tmar",)),
    ]
    assert pairs(read(book, sheet="test")) == pairs(read(book, sheet=2)) == WORDS[1:]
    assert "no sheet" in refusal(book, sheet="dev").cause


def test_cells_that_are_not_text_are_noted():
    corpus = read(workbook(A=[*WORDS, ("seven", 7), ("then", datetime.date(2020, 1, 2))]))
    assert (corpus.trg, noted(corpus)) == (
        ("sol", "mar", "7", "2020-01-02"),
        {"typed-cells": (3, 4)},
    )


def test_parquet_with_nulls_and_lists():
    corpus = read(parquet([{"a": "sun", "b": "sol", "ids": [1]}, {"a": "sea", "b": None}]))
    assert pairs(corpus) == [("sun", "sol"), ("sea", "")]
    assert {"not-text", "empty-side"} <= noted(corpus).keys()

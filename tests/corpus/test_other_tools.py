"""Files as other people's tools write them: their headings, names, direction and quirks."""

import csv
import io

import pytest

from enc2dec.corpus import Unclear, Upload, read_corpus
from tests.corpus.reading import noted, pairs, read, refusal
from tests.corpus.writing import json_lines, parquet, tmx, workbook, zipped

PAIRS = [(f"I have {n}, or so.", f"Mám jich asi {n}.") for n in range(30)]
SRC, TRG = ("".join(f"{text}\n" for text in side) for side in zip(*PAIRS, strict=True))


def table(records, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows([records[0], *(row.values() for row in records)])
    return stream.getvalue()


@pytest.mark.parametrize("write", [table, json_lines, parquet])
@pytest.mark.parametrize(
    "names", ["src tgt", "source_en target_cs", "src_tokens trg_tokens", "原文 译文"]
)
def test_roles_outrank_the_order_of_the_columns(write, names):
    src, trg = names.split()
    assert pairs(read(write([{trg: b, src: a} for a, b in PAIRS]))) == PAIRS


def test_nested_roles_do_too():
    records = [{"target": {"text": b}, "source": {"text": a}} for a, b in PAIRS]
    assert pairs(read(json_lines(records))) == PAIRS


@pytest.mark.parametrize("write", [table, json_lines, parquet])
def test_with_no_roles_a_note_names_the_direction(write):
    data = write([{"cs": b, "en": a} for a, b in PAIRS])
    assert any('The source is column 1 ("cs")' in note for note in read(data).notes)
    assert pairs(read(data, src="en")) == PAIRS
    assert "columns" not in noted(read(data, src="en"))


@pytest.mark.parametrize("names", ["0 1", "sentence_eng_Latn sentence_ces_Latn"])
def test_a_header_written_by_a_program_is_no_pair(names):
    assert pairs(read(table([dict(zip(names.split(), p, strict=True)) for p in PAIRS]))) == PAIRS


def test_unknown_words_above_sentences_are_noted():
    corpus = read(table([{"Zdroj": a, "Překlad": b} for a, b in PAIRS]))
    assert (len(corpus), noted(corpus)["possible-header"]) == (31, (1,))


def test_a_short_pair_above_sentences_is_kept():
    assert pairs(read(table([{"no": a, "non": b} for a, b in PAIRS]))) == [("no", "non"), *PAIRS]


@pytest.mark.parametrize(
    "record",
    [
        lambda n, a, b: {"text": a, "translation": b, "source": ("ted", "news")[n % 2]},
        lambda n, a, b: {"sl": "en", "tl": "cs", "src": a, "trg": b},
        lambda n, a, b: {"id": "key." + "x" * n, "en": a, "kab": b},
    ],
    ids=["source is where from", "sl is no Slovene", "id is no Indonesian"],
)
def test_a_column_of_tags_is_no_side_whatever_it_is_called(record):
    assert pairs(read(json_lines(record(n, *pair) for n, pair in enumerate(PAIRS)))) == PAIRS


@pytest.mark.parametrize("tag", ["CS-01", "zh-Hans-CN", "kab-DZ"])
def test_a_language_finds_its_longer_tags(tag):
    memory = tmx(PAIRS).replace('"fr"', f'"{tag}"')
    assert pairs(read(memory, src="en", trg=tag.split("-")[0].lower())) == PAIRS


@pytest.mark.parametrize("language", ["kab", "zh_CN"])
def test_an_opus_archive_of_any_language(language):
    stem = f"News.en-{language}"
    data = zipped({f"{stem}.{language}": TRG, f"{stem}.en": SRC, f"{stem}.xml": "<cesAlign/>"})
    assert pairs(read(data)) == PAIRS
    assert pairs(read(data, src=language)) == [pair[::-1] for pair in PAIRS]
    assert isinstance(refusal(data, src="fr"), Unclear)


def test_sides_of_two_corpora_in_one_archive_are_not_paired():
    data = zipped({f"News.en-{pair}.{side}": SRC for pair in ("de", "fr") for side in ("en", pair)})
    assert isinstance(refusal(data, src="de", trg="fr"), Unclear)


def test_two_files_in_the_other_order_than_the_options_are_noted():
    files = Upload("a.cs", TRG.encode()), Upload("a.en", SRC.encode())
    assert "direction" in noted(read_corpus(*files, src="en", trg="cs"))
    assert not read_corpus(*files, src="cs", trg="en").notes


@pytest.mark.parametrize("delimiter", ",\t")
def test_the_csv_module_on_windows_doubles_each_cr(delimiter):
    text = table([{"src": a, "trg": b} for a, b in PAIRS], delimiter=delimiter)
    assert pairs(read(text.replace("\n", "\r\n"))) == PAIRS


def test_parquet_whose_schema_lost_a_column_is_damaged():
    assert "damaged" in refusal(parquet([{"en": "a", "zq": "b"}]).replace(b"zq", b"zz", 1)).cause


def test_backslash_escapes_are_named():
    text = table([{"en": 'Say "hi", Jo', "cs": "Ahoj"}], doublequote=False, escapechar="\\")
    assert ("backslash" in refusal(text).cause, refusal(text).line) == (True, 2)


def test_text_that_became_a_formula_is_noted():
    rows = [("en", "cs"), ("=1+1", "dva"), ("sun", None), ("sea", "#NAME?"), ("sky", "nebe")]
    assert noted(read(workbook(Sheet=rows)))["formulas"] == (2, 4)


def test_estonian_is_not_taken_for_western():
    text = "Hello\t" + "Täna öösel sõitsime üle jõe. " * 12 + "Tšiili.\n"
    assert "cp1257" in [answer.value for answer in refusal(text.encode("cp1257")).answers]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("iso2022_jp", "私は学生です"),
        ("iso8859-5", "Сьогодні вранці ми довго гуляли містом і говорили про нову роботу"),
        ("iso8859-6", "ذهبنا في الصباح إلى المدينة وتحدثنا طويلا عن العمل الجديد"),
    ],
)
def test_rarer_encodings(encoding, text):
    assert pairs(read(f"Hello\t{text}\n".encode(encoding))) == [("Hello", text)]

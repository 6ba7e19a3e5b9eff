import gzip
import io
import json
import zipfile

import pyarrow as pa
import pytest

from enc2dec.corpus import limits, read_corpus
from enc2dec.errors import Enc2DecError
from tests.corpus.reading import read, refusal
from tests.corpus.writing import CONTAINERS, parquet, workbook, zipped


def test_the_size_limit_holds_before_and_after_unpacking(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "MAX_BYTES", 4000)
    data = b"a\tb\n" * 1000
    assert "over the limit" in refusal(data + b"\n").cause
    assert len(read(data)) == 1000
    for name in ("gz", "bz2", "xz", "zst", "zip"):
        assert len(read(CONTAINERS[name](data))) == 1000
        assert "decompressed" in refusal(CONTAINERS[name](data + b"\n")).cause
    (tmp_path / "a.tsv").write_bytes(data + b"\n")
    with pytest.raises(Enc2DecError, match="over the limit"):
        read_corpus(tmp_path / "a.tsv")


@pytest.mark.parametrize("name", ["gz", "zst"])
def test_a_small_file_that_unpacks_to_gigabytes_is_stopped_early(name):
    assert "500 times" in refusal(CONTAINERS[name](b"a" * 2**20) * 4000).cause


def test_the_line_limits(monkeypatch):
    longest = '"""' + "a" * 999_994 + '"\tb'
    assert len(read(f"a\tb\n{longest}\n")[1].src) == 999_995
    error = refusal(f"a\tb\n{longest}c\n")
    assert error.line == 2
    assert "1,000,000" in error.cause
    monkeypatch.setattr(limits, "MAX_LINES", 2)
    assert "2 lines" in refusal("a\tb\n" * 3).cause


def test_json_may_be_one_long_line_but_a_text_may_not():
    record = {"en": "a" * 600_000, "es": "b" * 600_000}
    assert len(read(json.dumps([record]))[0].trg) == 600_000
    assert "1,000,000" in refusal(json.dumps([record | {"es": "b" * 1_000_001}])).cause


@pytest.mark.parametrize(
    "content",
    [
        '{"a":' * 200 + '"x"' + "}" * 200,
        "[" * 100_000,
        "<tmx>" + "<a>" * 100_000,
        gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"a\tb\n")))),
    ],
    ids=["json", "deeper json", "xml", "gzip"],
)
def test_nesting(content):
    assert "nesting" in refusal(content).cause


def test_records_with_ever_new_keys():
    assert "1,000 columns" in refusal("".join(f'{{"k{n}": "a"}}\n' for n in range(2000))).cause


def test_too_many_members(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMBERS", 2)
    assert "2 files" in refusal(zipped(dict.fromkeys("abc", "x"))).cause


def test_parquet_that_repeats_one_long_text():
    column = pa.DictionaryArray.from_arrays([0] * 100_000, ["a" * 500_000])
    bomb = parquet(pa.table({"en": column, "es": column}), store_schema=False)
    assert "decompressed" in refusal(bomb).cause


def with_cells(cells, shared=""):
    """A workbook whose one sheet holds this XML."""
    book = zipfile.ZipFile(io.BytesIO(workbook(A=[("sun", "sol")])))
    parts = {name: book.read(name) for name in book.namelist()}
    parts["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{cells}</sheetData></worksheet>"
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>{shared}</t></si></sst>"
    return zipped(parts)


def test_a_sheet_with_a_cell_in_its_far_corner():
    near = '<row r="1"><c r="A1"><v>1</v></c></row>'
    far = '<row r="1048576"><c r="XFD1048576"{}</row>'
    assert "over the limit" in refusal(with_cells(near + far.format("><v>2</v></c>"))).cause
    unnamed = '<row r="1048576">' + "<c/>" * 900 + "<c><v>2</v></c></row>"
    assert "over the limit" in refusal(with_cells(near + unnamed)).cause
    assert read(with_cells(near + far.format(' s="1"/>'))).src == ("1",)  # only formatted


def test_a_sheet_that_repeats_one_long_text():
    rows = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 5000))
    assert "decompressed" in refusal(with_cells(rows, "a" * 900_000)).cause

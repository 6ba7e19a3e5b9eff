import csv
import gzip
import xml.etree.ElementTree as ET
import zipfile

import pandas as pd
import pyarrow.json
import pytest

from enc2dec.corpus import read_corpus
from enc2dec.errors import Enc2DecError
from tests.corpus.reading import noted, pairs


def raw_lines(path, end="\n"):
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode().split(end)[:-1]


def raw_pairs(path, src, trg):
    rows = [line.split("\t") for line in raw_lines(path)]
    return [(row[src - 1], row[trg - 1]) for row in rows]


@pytest.mark.parametrize(
    ("src", "trg", "end", "count"),
    [
        ("multi30k/train.en.gz", "multi30k/train.de.gz", "\n", 29000),
        ("enc2dec_original/src_train.txt", "enc2dec_original/trg_train.txt", "\n", 10000),
        ("ntrex/newstest2019-src.eng.txt", "ntrex/newstest2019-ref.arb.txt", "\r\n", 1997),
    ],
)
def test_aligned_corpora(data, src, trg, end, count):
    corpus = read_corpus(data / src, data / trg)
    assert (len(corpus), corpus[-1].line, corpus.notes) == (count, count, ())
    assert list(corpus.src) == raw_lines(data / src, end)
    assert list(corpus.trg) == raw_lines(data / trg, end)


def test_tatoeba_loses_its_attribution_column_and_keeps_its_quotes(data):
    path = data / "tatoeba/hin.txt"
    assert pairs(read_corpus(path)) == raw_pairs(path, 1, 2)


def test_a_spreadsheet_tsv_agrees_with_the_csv_module(data):
    path = data / "formats/tsv/mafand.en-yor.dev.tsv"
    with path.open(encoding="utf-8", newline="") as stream:
        expected = [tuple(row) for row in csv.reader(stream, "excel-tab")][1:]
    corpus = read_corpus(path)
    assert pairs(corpus) == pairs(read_corpus(path, src="en", trg="yo")) == expected
    assert set(noted(corpus)) == {"header", "unquoted", "columns"}


@pytest.mark.parametrize("name", ["v3.en-de", "v3.en-es", "v7.en-pl", "v7.en-pt", "v7.en-sv"])
def test_paracrawl_needs_its_columns_named(data, name):
    path = data / f"noisy/paracrawl/{name}.tsv"
    with pytest.raises(Enc2DecError, match="which two"):
        read_corpus(path)
    assert pairs(read_corpus(path, src=3, trg=4)) == raw_pairs(path, 3, 4)


@pytest.mark.parametrize("name", ["ende", "enzh", "eten", "roen"])
def test_mlqe(data, name):
    path = data / f"noisy/mlqe/train.{name}.df.short.tsv.gz"
    assert pairs(read_corpus(path, src="Original", trg="translation")) == raw_pairs(path, 2, 3)[1:]


def test_a_binary_file_is_named(data):
    with pytest.raises(Enc2DecError, match="binary"):
        read_corpus(data / "tokenizers/sentencepiece/spm_bpe.model")


def test_tatoebas_zip_loses_its_readme(data):
    path = data / "tatoeba/fra-eng.zip"
    lines = zipfile.ZipFile(path).read("fra.txt").decode().split("\n")[:-1]
    assert pairs(read_corpus(path)) == [tuple(line.split("\t")) for line in lines]
    assert len(lines) == 142_787


@pytest.mark.parametrize(
    ("name", "columns", "count"),
    [
        ("en-fr.csv", ["English", "French"], 1000),
        ("g_en_fr-FR.csv", ["sourceString", "targetString"], 336),
    ],
)
def test_csv_agrees_with_pandas(data, name, columns, count):
    path = data / "formats/csv" / name
    frame = pd.read_csv(path, dtype=str, keep_default_na=False)[columns]
    assert pairs(read_corpus(path)) == list(frame.itertuples(index=False, name=None))
    assert len(frame) == count


def test_json_lines_agree_with_arrow(data):
    path = data / "formats/jsonl/mafand.en-hau.dev.json"
    records = pyarrow.json.read_json(path)["translation"].to_pylist()
    assert pairs(read_corpus(path)) == [(record["en"], record["hau"]) for record in records]
    assert read_corpus(path, src="ha", trg="English").src[-1] == records[1299]["hau"]


def test_fast_align(data):
    path = data / "formats/fast_align/enfr.src-tgt"
    assert pairs(read_corpus(path)) == [tuple(line.split(" ||| ")) for line in raw_lines(path)]


def text_of(element):
    return "".join(element.itertext())


@pytest.mark.parametrize("name", ["all.en-fr.tmx", "all.en-zh.tmx.zip"])
def test_tmx_agrees_with_elementtree(data, name):
    path = data / "formats/tmx" / name
    raw = zipfile.ZipFile(path).read(path.stem) if path.suffix == ".zip" else path.read_bytes()
    units = [tuple(map(text_of, tu.iter("seg"))) for tu in ET.fromstring(raw).iter("tu")]
    corpus = read_corpus(path)
    assert (pairs(corpus), len(units)) == (units, 3071)
    lines = raw.split(b"\n")
    assert all(b"<tu " in lines[line - 1] for line in corpus.lines)


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("xliff12/sap.enja.177.xlf", 22),
        ("xliff12/validators.de.xlf", 116),
        ("xliff20/validators.de.xlf", 44),
    ],
)
def test_xliff_agrees_with_elementtree(data, name, count):
    path = data / "formats" / name
    units = [unit for unit in ET.parse(path).iter() if unit.find("{*}target") is not None]
    texts = [(text_of(u.find("{*}source")), text_of(u.find("{*}target"))) for u in units]
    assert (pairs(read_corpus(path)), len(texts)) == (texts, count)


def test_wmt_xml_gives_the_reference_unless_a_system_is_named(data):
    path = data / "formats/wmt_xml/wmttest2022.de-fr.all.xml.gz"
    root = ET.fromstring(gzip.decompress(path.read_bytes()))
    src, ref, hyp = (
        tuple(map(text_of, root.iterfind(f".//{side}//seg")))
        for side in ("src", "ref", "hyp[@system='Online-B']")
    )
    for corpus in (read_corpus(path), read_corpus(path, src="de", trg="fr")):
        assert (corpus.src, corpus.trg, len(corpus)) == (src, ref, 1984)
    assert read_corpus(path, trg="online-b").trg == hyp


def test_iwslt_agrees_with_elementtree(data):
    paths = [data / f"formats/iwslt/IWSLT17.TED.dev2010.en-de.{end}.xml" for end in ("en", "de")]
    corpus = read_corpus(*paths)
    expected = [tuple(map(text_of, ET.parse(path).iter("seg"))) for path in paths]
    assert [corpus.src, corpus.trg, len(corpus)] == [*expected, 888]


def test_sgm_agrees_with_a_reading_by_lines(data):
    paths = [data / f"formats/sgm/newstest2017-enfi-{end}.sgm" for end in ("src.en", "ref.fi")]
    corpus = read_corpus(*paths)
    for side, path in zip((corpus.src, corpus.trg), paths, strict=True):
        lines = {n: line for n, line in enumerate(raw_lines(path), 1) if line.startswith("<seg")}
        assert list(side) == [line.split(">", 1)[1][: -len("</seg>")] for line in lines.values()]
        assert (corpus.lines.tolist(), len(lines)) == (list(lines), 3002)


def test_prose_in_any_language_is_never_taken_for_a_table(data):
    for path in sorted((data / "ntrex").glob("*.txt")):
        corpus = read_corpus(path)
        assert corpus.monolingual
        assert list(corpus.src) == raw_lines(path, "\r\n")

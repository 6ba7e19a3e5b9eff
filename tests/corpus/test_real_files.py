import csv
import gzip

import pytest

from enc2dec.corpus import Upload, read_corpus, read_lines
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
    assert set(noted(corpus)) == {"header", "unquoted"}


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


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("tatoeba/fra-eng.zip", "zip archive"),
        ("formats/csv/en-fr.csv", "CSV"),
        ("formats/jsonl/mafand.en-hau.dev.json", "JSON"),
        ("formats/sgm/newstest2017-enfi-src.en.sgm", "XML"),
        ("formats/wmt_xml/wmttest2022.de-fr.all.xml.gz", "XML"),
        ("multi30k/train.de.gz", "only one column"),
        ("tokenizers/sentencepiece/spm_bpe.model", "binary"),
    ],
)
def test_other_kinds_of_file_are_named(data, name, cause):
    with pytest.raises(Enc2DecError, match=cause):
        read_corpus(data / name)


@pytest.mark.parametrize(("language", "encoding"), [("rus", "cp1251"), ("zho-CN", "gb18030")])
def test_the_advised_encoding_gives_the_text_back(data, tmp_path, language, encoding):
    text = (data / f"ntrex/newstest2019-ref.{language}.txt").read_bytes().decode()
    legacy = tmp_path / "legacy.txt"
    legacy.write_bytes(text.encode(encoding, "replace"))
    english = data / "ntrex/newstest2019-src.eng.txt"
    with pytest.raises(Enc2DecError, match=f"--encoding {encoding}"):
        read_corpus(english, legacy)
    corpus = read_corpus(english, legacy, encoding=encoding)
    assert list(corpus.src) == raw_lines(english, "\r\n")
    assert corpus.trg[0] == text.split("\r\n")[0]


@pytest.mark.parametrize(
    ("file", "encoding"),
    [
        ("ntrex/newstest2019-ref.fra.txt", "cp1252"),
        ("multi30k/val.fr.gz", "cp1252"),
        ("multi30k/val.de.gz", "cp1252"),
        ("bulk/ntrex/newstest2019-ref.spa.txt.gz", "cp1252"),
        ("bulk/ntrex/newstest2019-ref.pol.txt.gz", "cp1250"),
    ],
)
@pytest.mark.parametrize("count", [30, 1000])
def test_the_suggested_latin_code_page_gives_the_text_back(data, file, encoding, count):
    saved = "\n".join(read_lines(data / file).lines[:count]).encode(encoding, "ignore")
    with pytest.raises(Enc2DecError) as caught:
        read_lines(Upload("a.txt", saved))
    suggested = caught.value.remedy.split("--encoding ")[1].split(")")[0]
    assert saved.decode(suggested) == saved.decode(encoding)

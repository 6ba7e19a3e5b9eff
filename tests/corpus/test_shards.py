"""Globs, the line index, the head of a file, and what is left in the scratch folder."""

import gc
import gzip
import pickle
import tempfile
from pathlib import Path

import pytest

from enc2dec.config import CorpusSettings
from enc2dec.corpus import Unclear, limits, read_corpus
from enc2dec.corpus.globs import from_shell
from enc2dec.corpus.opening import open_corpus
from enc2dec.corpus.shards import cutting, head, head_of, open_shards, opening, spool
from enc2dec.errors import Enc2DecError
from tests.corpus.streaming import pairs_of, stream, write
from tests.corpus.writing import CONTAINERS, WRITERS, files_of, parquet, records

PAIRS = [(f"Line {n} is near the sea.", f"La ligne {n} est près de la mer.") for n in range(60)]
HERE = Path()


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def texts(big):
    return [(src, trg) for src, trg, _ in pairs_of(big)]


@pytest.mark.parametrize("writer", ["text:aligned", "tsv", "csv", "json:lines", "parquet", "tmx"])
def test_a_glob_is_its_files_in_natural_order(writer):
    for part in range(12):
        files = files_of(writer, PAIRS[5 * part : 5 * part + 5])
        files = [gzip.compress(file) if part == 3 else file for file in files]
        write(HERE, dict(zip((f"p{part}.en", f"p{part}.fr"), files, strict=False)))
    globs, options = ["p*.en", "p*.fr"][: len(files)], {"src": "en"} if writer == "tmx" else {}
    big = stream(*globs, **options)
    assert texts(big) == PAIRS
    alone = read_corpus(*(name.replace("*", "10") for name in globs), **options)
    assert big.locate(big[52].line, "trg") == (alone.paths[1], alone[2].line)
    assert big.fingerprint == stream(*globs, rows=None, **options).fingerprint
    assert list(open_corpus(CorpusSettings(paths=globs, **options))) == list(big.sample(99))
    assert [note.code for note in big.notes].count("parts") == 1


def test_the_first_file_decides_and_each_may_have_its_own_header():
    files = ["", "en,fr\nsun,soleil\n", "\ufefffr,id,EN\r\nmer,7,sea\r\n", "sky,ciel\n\nday,\n", ""]
    write(HERE, {f"p{number}.csv": content for number, content in enumerate(files)})
    big = stream("p*.csv")
    assert pairs_of(big) == [
        ("sun", "soleil", 2),
        ("sea", "mer", 4),
        ("sky", "ciel", 5),
        ("day", "", 7),
    ]
    noted = {note.code: note.lines for note in big.notes}
    assert (noted["blank-rows"], noted["empty-side"]) == ((6,), (7,))


def test_a_file_cut_with_split_is_the_file():
    lines = WRITERS["tsv"]([*PAIRS[:9], ('Say "so"', "Grüße")]).encode("cp1252").splitlines(True)
    write(HERE, {"all": b"".join(lines), "xaa": b"".join(lines[:10]), "xab": lines[10]})
    assert pairs_of(stream("xa?", header=True)) == pairs_of(stream("all"))


@pytest.mark.parametrize(
    ("files", "globs", "message"),
    [
        ({}, ["p*"], r"p\*: no file matches"),
        ({"1.en": "a", "3.en": "a", "1.fr": "b", "2.fr": "b"}, ["*.en", "*.fr"], "3.en: it has no"),
        ({"1.en": "a", "2.en": "a", "all.fr": "b"}, ["*.en", "all.fr"], "2 files and all.fr is 1"),
        ({"1.en": "a", "2.en": "a\nb", "1.fr": "b", "2.fr": "b"}, ["*.en", "*.fr"], "2.en has 2"),
        ({"p1": "a b\tc d\n", "p2": "\ne\tf\tg\n"}, ["p*"], "p2, line 2: .* the 2 columns"),
        ({"p1": "a b\tc d\n", "p2": "e\tf\ne\tf\ng\n"}, ["p*"], "p2, line 3: .* 1 column where"),
        ({"p1": "en\tfr\na\tb\n", "p2": "en\tde\na\tb\n"}, ["p*"], "p2, line 1: its header is"),
        ({"p1": parquet(records(PAIRS)), "p2": parquet([{"en": "a"}])}, ["p*"], "p2: it lacks"),
        ({"p1": "a\tb\n", "p2": gzip.compress(b"c\td\n" * 999)[:-9]}, ["p*"], "p2: the gzip file"),
    ],
)
def test_files_that_do_not_belong_together_are_refused(files, globs, message):
    write(HERE, files)
    with pytest.raises(Enc2DecError, match=message):
        stream(*globs)


def test_what_a_shell_expanded_is_a_glob_again():
    en, fr = ([f"v2.{n}.{code}" for n in (1, 10, 2)] for code in ("en", "fr"))
    write(HERE, dict.fromkeys([*en, *fr, "v2.3.de", "q1", "q2", "q3", "q4", "a[1]"], "x"))
    assert from_shell(fr + en) == ["v2.*.fr", "v2.*.en"]
    assert from_shell(["q1", "q2", "q4"]) == ["q[124]"]
    assert texts(stream("a[1]")) == [("x", "x")]
    for paths in ([*en, *fr, "v2.3.de"], ["v2.1.en", "v2.1.fr", "v2.3.de"], ["q1", "q2", "q9"]):
        with pytest.raises(Enc2DecError, match="globs in quotes"):
            from_shell(paths)
    assert "'q[12]'" in read_corpus("q1", "q2").notes[0]


def test_any_line_opens_by_reading_one_shard(monkeypatch):
    content = WRITERS["csv"]([(f"{src}\nagain", trg) for src, trg in PAIRS]).replace(
        "r.\n", "r.\n\n"
    )
    (path,) = write(HERE, {"a.csv": content})
    corpus, big = read_corpus(path), pickle.loads(pickle.dumps(stream(path, rows=9)))
    read, sizes = spool.OnDisk.read, []
    monkeypatch.setattr(spool.OnDisk, "read", lambda f, a, b: sizes.append(b - a) or read(f, a, b))
    assert big[big.row_of(corpus[41].line)] == corpus[41]
    assert sum(sizes) < len(content) / 10
    assert list(big.take([7, 59, 0, 7])) == [corpus[row] for row in (7, 59, 0, 7)]
    assert list(big.sample(9, seed=4)) == list(stream(path, rows=50).sample(9, seed=4))
    for line in (0, 3, 999):
        with pytest.raises(Enc2DecError) as expected:
            corpus.row_of(line)
        with pytest.raises(Enc2DecError) as found:
            big.row_of(line)
        assert str(found.value) == str(expected.value)


def test_size_decides_the_shards_when_nothing_else_does(monkeypatch):
    (path,) = write(HERE, {"a.tsv": WRITERS["tsv"]([(s * 20, t) for s, t in PAIRS])})
    assert len(stream(path, rows=None).shards) == 1
    for module in (opening, cutting):
        monkeypatch.setattr(module, "SHARD_BYTES", 1000)
    assert len(stream(path, rows=None).shards) > 2


def test_a_changed_file_is_noticed():
    big = stream(*write(HERE, {"a.tsv": "sun\tsol\nsea\tmar\n"}))
    write(HERE, {"a.tsv": "sun\tsoleil\nsea\tmer\n"})
    with pytest.raises(Enc2DecError, match=r"a\.tsv: the file has changed"):
        big[0]
    assert big.fingerprint != stream("a.tsv").fingerprint


def test_copies_go_with_the_corpus_or_its_error(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    write(HERE, {"good": gzip.compress(b"a\tb\n"), "bad": gzip.compress(b"a\tb\na\tb\nc\n")})
    big = stream("good")
    assert len(list(scratch.glob("*/*"))) == 1
    with pytest.raises(Enc2DecError, match="line 3"):
        stream("bad")
    del big
    gc.collect()
    assert not list(scratch.iterdir())
    with pytest.raises(Enc2DecError, match="--scratch"):
        open_shards(CorpusSettings(paths="good"), scratch=scratch / "gone", shard_rows=1)


def test_a_question_comes_before_any_unpacking(tmp_path):
    write(HERE, {"a.gz": gzip.compress(b"the sun\tel sol\tle soleil\nthe sea\tel mar\tla mer\n")})
    with pytest.raises(Unclear):
        open_shards(CorpusSettings(paths="a.gz"), scratch=tmp_path / "none", shard_rows=1)


def test_only_what_streams_may_be_over_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 500)
    write(HERE, {"a.tsv": WRITERS["tsv"](PAIRS), "a.tmx": WRITERS["tmx"](PAIRS)})
    assert texts(stream("a.tsv")) == PAIRS
    for paths in ("a.tsv", "*.tsv"):
        with pytest.raises(Enc2DecError, match=r"over the limit .* pack stream text"):
            open_corpus(CorpusSettings(paths=paths))
    with pytest.raises(Enc2DecError, match="TMX, so it can only be read whole, and the file is ov"):
        stream("a.tmx")


@pytest.mark.parametrize("saving", ["utf-8 plain", "utf-16 gz", "cp1252 zst"])
@pytest.mark.parametrize("writer", ["text:aligned", "tsv", "csv", "json:lines"])
def test_the_head_is_the_first_pairs_and_reads_no_further(monkeypatch, writer, saving):
    encoding, container = saving.split()
    glue = " " if writer == "text:aligned" else '\n"so"\n'
    contents = files_of(
        writer, [(f"A{glue}{s}", t) for s, t in PAIRS], lambda t: t.encode(encoding)
    )
    files = dict(zip(("a.en", "a.fr"), contents, strict=False))
    paths = write(HERE, {name: CONTAINERS[container](data) for name, data in files.items()})
    corpus = read_corpus(*paths)
    write(HERE, {name: CONTAINERS[container](data + b"\x81" * 3) for name, data in files.items()})
    monkeypatch.setattr(head, "SHARD_BYTES", 2400)
    for lines in (11, 12, 999):
        first = list(head_of(CorpusSettings(paths=paths), lines))
        assert len(first) >= 3
        assert first == list(corpus)[: len(first)]


def test_the_head_of_parquet_and_of_what_cannot_stream():
    write(HERE, {"p1.pq": b"", "p2.pq": parquet(records(PAIRS)), "a.tmx": WRITERS["tmx"](PAIRS)})
    first = head_of(CorpusSettings(paths="p*.pq"), 4)
    assert (first.name, list(first)) == ("p*.pq", list(read_corpus("p2.pq"))[:4])
    assert list(head_of(CorpusSettings(paths="a.tmx"))) == list(read_corpus("a.tmx"))

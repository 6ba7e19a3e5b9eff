"""Folders of shards as they are found in practice: mixed, partly empty, or with strays."""

import bz2
import gzip
import json
from dataclasses import replace
from pathlib import Path

import pytest

from enc2dec import Config, Corpus
from enc2dec.corpus.globs import find_parts
from enc2dec.corpus.shards import ShardedCorpus, notes
from enc2dec.errors import Enc2DecError
from tests.corpus.streaming import pairs_of, stream, write
from tests.corpus.writing import WRITERS

HERE = Path()


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def touch(*names):
    for name in map(Path, names):
        name.parent.mkdir(exist_ok=True)
        name.write_text("a\n")


@pytest.mark.parametrize(
    ("globs", "parts"),
    [
        (["p*.en*", "p*.fr*"], [("p1.en.bz2", "p1.fr"), ("p2.en", "p2.fr.gz")]),
        (["en/*", "fr/*"], [("en/news.en", "fr/news.fr"), ("en/wiki.en", "fr/wiki.fr")]),
        (["en/*", "fr/*"], [("en/en_01", "fr/fr_1"), ("en/en_02", "fr/fr_2")]),
        (["*.de", "*.fr"], [("news.de", "news.fr"), ("news.eu.de", "news.eu.fr")]),
        (["*.en", "*.fr"], [("a.v1.en", "a.v1.fr"), ("b.v1.en", "b.v1.fr")]),
        (["d [1]/*.en", "d [1]/*.fr"], [(f"d [1]/{n}.en", f"d [1]/{n}.fr") for n in "ab"]),
    ],
)
def test_partners_are_found_by_name_or_number(globs, parts):
    touch(*(name for part in parts for name in part))
    assert find_parts(globs) == parts


def test_an_equal_number_does_not_make_partners_of_other_names():
    touch("news1.en", "wiki1.en", "news1.fr", "subs1.fr")
    with pytest.raises(Enc2DecError, match=r"wiki1\.en: it has no partner"):
        find_parts(["*.en", "*.fr"])


def test_a_shard_that_is_there_twice_or_not_at_all_is_named():
    write(HERE, {"p1": "a\tb\n", "p2": "c\td\n", "p2.gz": gzip.compress(b"c\td\n")})
    with pytest.raises(Enc2DecError, match=r"p2\.gz: .* count twice"):
        stream("p*")
    Path("p3").symlink_to("gone")
    with pytest.raises(Enc2DecError, match=r"p3: .* broken link"):
        stream("p?")


@pytest.mark.parametrize("again", ["en\tfr\n", ""])
def test_the_first_files_may_hold_only_the_header(again):
    last = bz2.compress(f"{again}the sun\tle soleil\nthe sea\tla mer".encode())
    write(HERE, {"p0": "en\tfr\n", "p1": again, "p2": last})
    found = [pair[:2] for pair in pairs_of(stream("p*", src="fr", trg="en"))]
    assert found == [("le soleil", "the sun"), ("la mer", "the sea")]


def test_an_empty_file_is_skipped_among_those_that_are_read_whole():
    write(HERE, {"p0": "", "p1": WRITERS["tmx"]([("sun", "soleil")]), "p2": ""})
    assert [pair[:2] for pair in pairs_of(stream("p*", src="en"))] == [("sun", "soleil")]


def test_parquet_still_streams_beside_an_empty_file():
    write(HERE, {"_SUCCESS": "", "p1": WRITERS["parquet"]([("sun", "soleil")] * 5)})
    assert [len(shard) for shard in stream("*").shards] == [2, 2, 1]


def test_records_under_other_keys_are_refused_and_not_read_as_empty():
    write(HERE, {"p1": '{"en": "a", "fr": "b"}\n' * 2, "p2": '{"EN": "c"}\n'})
    assert pairs_of(stream("p*"))[2] == ("c", "", 3)
    write(HERE, {"p3": '\n{"en": "c", "de": "d"}\n'})
    with pytest.raises(Enc2DecError, match=r'p3, line 2: its records have "de", and not .* "fr"'):
        stream("p*")


def test_a_note_names_its_first_file_and_counts_more_lines_than_it_keeps(monkeypatch):
    monkeypatch.setattr(notes, "MOST_QUOTED", 2)
    write(HERE, {"p1": "a b\tc d\n" * 3, "p2": "e\tf\n" + "g\t\n" * 4})
    note = stream("p*").notes[-1]
    assert note.startswith("4 pairs with an empty side")
    assert note.endswith("Line 5 is line 2 of p2.")
    assert note.lines == (5, 6)
    write(HERE, {"p1": "a\t\n" * 3, "p2": "g\t\n" * 4})
    with pytest.raises(Enc2DecError, match="empty"):
        stream("p*", file_format="tsv")


def test_settings_are_not_saved_over_a_file_of_their_glob():
    touch("p1.txt", "p2.txt")
    with pytest.raises(Enc2DecError, match="would overwrite"):
        Config(corpus={"paths": ["p*.txt"]}).save("p2.txt")
    assert Path("p2.txt").read_text() == "a\n"


def test_a_held_out_set_may_be_a_glob(cli):
    sun, sea = "the sun rises\tle soleil se lève\n", "the sea is calm\tla mer est calme\n"
    write(HERE, {"train.tsv": sun + "good day\tbonjour\n", "dev1.tsv": sea, "dev2.tsv": sun})
    report = json.loads(cli("audit", "train.tsv", "--against", "dev*.tsv", "--json")[1])
    assert any("overlap" in finding["code"] for finding in report["findings"])


def test_taking_rows_looks_at_few_of_the_other_shards():
    class Watched(tuple):
        seen = 0

        def __getitem__(self, at):
            found = super().__getitem__(at)
            Watched.seen += len(found) if isinstance(at, slice) else 1
            return found

    big = ShardedCorpus.of(Corpus.from_pairs([(str(n), "x") for n in range(2000)]), 2)
    taken = replace(big, shards=Watched(big.shards)).take([1999, 3, 0, 2, 3])
    assert taken.src == ("1999", "3", "0", "2", "3")
    assert Watched.seen < 50


@pytest.mark.parametrize("rows", ["many", "-1"])
def test_a_bad_size_of_shards_is_explained(cli, monkeypatch, rows):
    monkeypatch.setenv("ENC2DEC_SHARD_ROWS", rows)
    status, _, error = cli("inspect")
    assert (status, "ENC2DEC_SHARD_ROWS cannot be" in error) == (2, True)


@pytest.mark.parametrize("writer", ["tsv", "json:lines", "parquet", "tmx"])
def test_a_readme_that_sorts_first_does_not_make_the_corpus_monolingual(writer):
    pairs = WRITERS[writer]([("the sun is up", "le soleil est levé")] * 9)
    write(HERE, {"README.md": "# My corpus\n\nIt has two parts.\n", "p1": pairs, "p2": pairs})
    with pytest.raises(Enc2DecError, match=r"README\.md: only some of the files .* leaves it out"):
        stream("*")
    assert len(stream("p*")) == 18


def test_a_small_part_of_a_plain_text_may_look_like_a_table():
    write(HERE, {"p1": "the sun\n", "p2": "the sea is calm\nso is the sky\n", "p3": "a,b\n"})
    assert (len(big := stream("p*")), big.monolingual) == (4, True)

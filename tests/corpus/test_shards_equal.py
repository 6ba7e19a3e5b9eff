"""Whatever the file and the size of the shards, streaming gives what reading it whole gives."""

import csv
import io
import json
import os
import random

import pytest

from enc2dec.corpus.shards import excerpt, spool, text
from enc2dec.corpus.shards.shard import Held
from enc2dec.workers import open_workers
from tests.corpus.streaming import stream, streamed, whole, write
from tests.corpus.writing import CONTAINERS, WRITERS, files_of

CASES = int(os.environ.get("ENC2DEC_SHARD_CASES", 40))
WORDS = ["the sun", "rises", "over the sea", "café", "Größe", "naïve élève", "5", "Go home."]
ODD = ['"', '"so"', '5" disk', ",", ", ", ";", "\n", "\t", "\r", " ", "\u2028", "|||", "}", "\0"]
PAIRS = [(f"Line {n} is near the sea.", f"La ligne {n} est près de la mer.") for n in range(23)]


def cell(dice, odd):
    words = dice.choices(WORDS, k=dice.randint(1, 4)) * (dice.random() > 0.04)
    if odd and dice.random() < 0.2:
        words.insert(dice.choice([0, len(words)]), dice.choice(odd))
    return " ".join(words)


def table(dice, kind):
    odd = dice.sample(ODD, dice.choice([0, 1, 1, 2]))
    rows = [[cell(dice, odd), cell(dice, odd)] for _ in range(dice.randint(1, 25))]
    if kind == "records":
        keys = dice.choice([("en", "fr"), ("target", "source")])
        records = [dict(zip(keys, row[: 1 + (dice.random() > 0.1)], strict=False)) for row in rows]
        return [json.dumps(record, ensure_ascii=False) + "\n" for record in records]
    if dice.random() < 0.5:
        rows.insert(0, ["en", "fr"])
        rows += [["en", "fr"]] * (dice.random() < 0.2)
    if dice.random() < 0.2:
        rows = [[str(number) if number else "id", *row] for number, row in enumerate(rows)]
    if kind == "lists":
        return [json.dumps(row, ensure_ascii=False) + "\n" for row in rows]
    if kind == "plain":
        return [row[-1] + "\n" for row in rows]
    if kind in ("\t", " ||| ", ", "):
        return [kind.join(row) + "\n" for row in rows]
    quoting, lines = dice.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), []
    for row in rows:
        line = io.StringIO()
        csv.writer(line, delimiter=kind[-1], quoting=quoting, lineterminator="\n").writerow(row)
        lines.append(line.getvalue())
    return [f"sep={kind[-1]}\n"] * (dice.random() < 0.1) + lines


def saved(dice, lines):
    for _ in range(dice.choice([0, 0, 0, 1, 3])):
        lines.insert(dice.randint(0, len(lines)), dice.choice(["\n", " \n"]))
    lines = ["My pairs\n", "\n"] * (dice.random() < 0.1) + lines
    content = "".join(lines).replace("\n", dice.choice(["\n"] * 3 + ["\r\n", "\r", "\r\r\n"]))
    content = dice.choice([content] * 4 + [content.rstrip("\r\n"), content + "\x1a"])
    encoding = dice.choice(["utf-8"] * 6 + ["utf-8-sig", "utf-16", "utf-32-be", "cp1252"])
    container = dice.choice(["plain"] * 6 + ["gz", "bz2", "xz", "zst"])
    return CONTAINERS[container](content.encode(encoding, "replace"))


def options_of(dice):
    choices = {"header": [True, False], "skip_rows": [0, 1, 3], "quoting": [True, False]}
    choices |= {"src": [2, "fr"], "encoding": ["cp1252", "utf-8"]}
    return {key: dice.choice(values) for key, values in choices.items() if dice.random() < 0.1}


def assert_equal(paths, rows, options):
    expected, found = whole(*paths, **options), streamed(*paths, rows=rows, **options)
    assert found == expected, (options, rows)
    return "error" not in found


@pytest.mark.parametrize(
    "kind", ["\t", "csv\t", "csv,", "csv;", ", ", " ||| ", "plain", "records", "lists"]
)
def test_one_file(tmp_path, kind):
    read = 0
    for seed in range(CASES):
        dice = random.Random(f"{kind}{seed}")
        paths = write(tmp_path, {f"{seed}.txt": saved(dice, table(dice, kind))})
        read += assert_equal(paths, dice.choice([1, 2, 3, 7, 100]), options_of(dice))
    assert read > CASES / 4


def test_two_files(tmp_path):
    read = 0
    for seed in range(2 * CASES):
        dice = random.Random(seed)
        odd, count = dice.sample(ODD, 1), dice.randint(1, 20)
        top = dice.choice([[], [], ["{}\n"], ["<url>{}</url>\n"] * 2])
        sides = {
            f"{seed}.{code}": [line.format(code) for line in top]
            + [cell(dice, odd) + "\n" for _ in range(count)]
            + ["\n"] * dice.choice([0, 0, 0, 4])
            for code in ("en", "fr")
        }
        paths = write(tmp_path, {name: saved(dice, lines) for name, lines in sides.items()})
        options = {**options_of(dice), "uneven": dice.random() < 0.6}
        read += assert_equal(paths, dice.choice([1, 2, 3, 7, 100]), options)
    assert read > CASES


@pytest.mark.parametrize("writer", WRITERS)
def test_every_format_is_read_and_those_of_lines_are_not_held(tmp_path, writer):
    contents = dict(zip(("a.en", "a.fr"), files_of(writer, PAIRS), strict=False))
    paths = write(tmp_path, contents)
    for rows in (1, 5):
        assert assert_equal(paths, rows, {})
    streams = writer.startswith(("text", "tsv", "csv", "bars", "parquet")) or "lines" in writer
    assert isinstance(stream(*paths).shards[0].piece, Held) != streams


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "cp932", "damaged"])
def test_what_decides_the_encoding_may_lie_far_down(tmp_path, monkeypatch, encoding):
    for module in (spool, excerpt, text):
        monkeypatch.setattr(module, "BLOCK", 256)
    late = "私は学生です。" if encoding == "cp932" else "Größe und Café 😀"
    lines = [f"Line {n} is here\t{late if n > 150 else 'Zeile'} {n}\n" for n in range(200)]
    data = "".join(lines).encode(encoding.replace("damaged", "utf-8"), "ignore")
    data += b"caf\xe9\tlast\n" * (encoding == "damaged")
    paths = write(tmp_path, {"a.tsv": data})
    assert assert_equal(paths, 30, {}) == (encoding != "damaged")
    assert assert_equal(paths, 30, {"encoding": "ascii"}) == (encoding == "utf-16")


def test_processes_change_nothing(tmp_path):
    quoted = [(f'Say "{src}"\nnow', trg) for src, trg in PAIRS]
    files = {"a.tsv.gz": CONTAINERS["gz"](WRITERS["tsv"](quoted).encode())}
    files["ragged.tsv"] = WRITERS["tsv"](PAIRS).replace("Line 1", "\tLine 1")
    with open_workers(3) as workers:
        for path in write(tmp_path, files):
            assert streamed(path, rows=4, workers=workers) == whole(path)

"""enc2dec audit and enc2dec clean, as a person or a build script runs them."""

import json
import os
from pathlib import Path

import pytest

from enc2dec import read_corpus, sample_corpus
from enc2dec.audit import audit_corpus, clean_corpus
from enc2dec.audit.example import dirtied_sample
from tests.test_cli import MARKUP

PAIRS = [(pair.src, pair.trg) for pair in sample_corpus()][:60]


def write(pairs, *names):
    columns = [["\t".join(pair) for pair in pairs]] if len(names) == 1 else zip(*pairs, strict=True)
    for name, lines in zip(names, columns, strict=True):
        Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return names


def jsonl(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").split("\n")[:-1]]


def codes(out):
    return {finding["code"]: finding for finding in json.loads(out)["findings"]}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_exit_status_follows_fail_on(cli):
    note = write([*PAIRS, (" A stray space.", "Une espace en trop.")], "note.tsv")
    warning = write([*PAIRS, ("Fish &amp; chips.", "Poisson et frites.")], "warning.tsv")

    def statuses(files):
        levels = ("error", "warning", "note")
        return [cli("audit", *files, "--no-scores", "--fail-on", level)[0] for level in levels]

    assert (statuses(note), statuses(warning)) == ([0, 0, 1], [0, 1, 1])
    status, out, err = cli("audit", "missing.tsv")
    assert (status, out) == (2, "")
    assert "missing.tsv: there is no such file" in err


def test_the_json_is_the_librarys_report(cli):
    files = write([*PAIRS, PAIRS[3], ("a\u200bb", "c")], "t.en", "t.fr")
    record, report = (
        json.loads(cli("audit", *files, "--json")[1]),
        audit_corpus(read_corpus(*files)),
    )
    assert (record["format"], record["version"], record["corpus"]["pairs"]) == (
        "enc2dec-audit",
        1,
        62,
    )
    assert [(f["code"], f["count"]) for f in record["findings"]] == [
        (f.code, f.count) for f in report.findings
    ]
    assert record["scores"] == pytest.approx(report.scores.tolist(), abs=1e-4)
    found = codes(json.dumps(record))["invisible-character"]
    assert found["locations"] == [{"path": "t.en", "line": 62, "side": "src"}]
    assert found["examples"][0]["src"] == "a\u200bb"


@pytest.mark.parametrize(
    "options", [["--against", "v.en", "v.fr"], ["--against=v.en", "v.fr"], ["--against", "v.tsv"]]
)
def test_a_held_out_set_is_one_file_or_two(cli, options):
    write(PAIRS[:40], "t.tsv"), write(PAIRS[39:50], "v.en", "v.fr"), write(PAIRS[39:50], "v.tsv")
    write([*PAIRS[50:], PAIRS[11]], "test.tsv")
    out = cli("audit", "t.tsv", *options, "--against", "test.tsv", "--no-scores", "--json")[1]
    lines = {(at["path"], at["line"]) for at in codes(out)["overlap"]["locations"]}
    assert {("t.tsv", 12), ("t.tsv", 40), ("test.tsv", 11)} < lines


def test_a_corpus_named_after_against_is_not_silently_taken_for_a_set(cli):
    write(PAIRS, "t.tsv"), write(PAIRS, "v.tsv")
    assert "Name it before --against" in cli("audit", "--against", "v.tsv", "t.tsv")[2]
    assert "one file or two" in cli("audit", "t.tsv", "--against", *["v.tsv"] * 3)[2]


def test_limits_and_tokenizers_are_audited(cli):
    files, options = write(PAIRS, "t.tsv"), ["--kind", "char", "--src-max", 100, "--no-scores"]
    found = codes(cli("audit", *files, *options, "--json")[1])["over-limit"]
    assert found["count"] == sum(len(src) > 100 for src, _ in PAIRS) > 0


def test_text_is_printed_verbatim_and_cannot_drive_the_terminal(cli):
    out = cli("audit", *write([*PAIRS, (f"{MARKUP}\x1b[2J", "x")], "t.tsv"), "--no-scores")[1]
    assert f"{MARKUP}‹001B›[2J" in out
    assert "\x1b" not in out


def test_unequal_files_are_audited_and_cleaned_into_equal_ones(cli):
    pairs = [(pair.src, pair.trg) for pair in sample_corpus()][:300]
    write(pairs, "t.en", "whole.fr"), write(pairs[:200] + pairs[201:], "short.en", "t.fr")
    status, out, _ = cli("audit", "t.en", "t.fr")
    assert status == 1
    assert "t.en has 300 lines but t.fr has 299" in out
    assert cli("clean", "t.en", "t.fr", "--out", "new", "--only", "slip")[0] == 0
    kept = [(pair.src, pair.trg) for pair in read_corpus("new/clean.en", "new/clean.fr")]
    assert len(kept) == 299
    assert len(set(kept) - set(pairs)) <= 5


@pytest.mark.parametrize("out", [["c.tsv"], ["c.jsonl"], ["c.en", "c.fr"]])
def test_kept_plus_rejected_is_the_input(cli, out):
    pairs = [(pair.src, pair.trg) for pair in dirtied_sample()[0]][:200]
    corpus = read_corpus(*write(pairs, "t.en", "t.fr"))
    status, printed, _ = cli("clean", "t.en", "t.fr", *(f"--out={name}" for name in out), "--json")
    cleaned, kept = clean_corpus(corpus, audit_corpus(corpus)), read_corpus(*out)
    rejected, record = jsonl("c.rejected.jsonl"), json.loads(printed)
    assert (status, kept.src, kept.trg) == (0, cleaned.kept.src, cleaned.kept.trg)
    assert sorted([*cleaned.kept.lines, *(r["line"] for r in rejected)]) == list(range(1, 201))
    assert all(r["reasons"] and (r["src"], r["trg"]) == pairs[r["line"] - 1] for r in rejected)
    assert (record["kept"], record["rejected"]) == (len(kept), len(rejected))
    assert record["repaired"] * record["rejected"] > 0


def test_a_field_with_a_newline_is_still_one_pair(cli):
    Path("t.jsonl").write_text('{"en": "a\\nb", "fr": "c\\td"}\n{"en": "sun", "fr": "soleil"}\n')
    out = cli("clean", "t.jsonl", "-o", "c.en", "-o", "c.fr", "--only", "empty")[1]
    assert [Path(name).read_text() for name in ("c.en", "c.fr")] == ["a b\nsun\n", "c\td\nsoleil\n"]
    assert "a line break was written as a space" in out


def test_one_text_file_is_cleaned_into_one(cli):
    Path("t.txt").write_text("Fish &amp; chips.\nThe sun.\nThe sun.\n")
    assert cli("clean", "t.txt", "-o", "c.txt")[0] == 0
    assert Path("c.txt").read_text() == "Fish & chips.\nThe sun.\n"


def test_a_set_borrows_the_corpuss_columns(cli):
    write([("en", "fr"), *PAIRS[:9]], "t.tsv"), write([("en", "fr"), *PAIRS[8:12]], "v.tsv")
    out = cli("audit", "t.tsv", "--src", "fr", "--trg", "en", "--against", "v.tsv", "--json")[1]
    assert codes(out)["overlap"]["examples"][0]["src"] == PAIRS[8][1]


def test_a_dry_run_shows_before_and_after_and_writes_nothing(cli):
    write([*PAIRS, ("Fish &amp; chips.", "Poisson et frites."), PAIRS[0]], "t.tsv")
    out = cli("clean", "t.tsv", "-o", "c.tsv", "--dry-run", "--only", "escapes,duplicate")[1]
    assert 'before  "Fish &amp; chips."\n  source after   "Fish & chips."' in out
    assert "duplicate rejects line 62" in out
    assert [path.name for path in Path().iterdir()] == ["t.tsv"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["clean", "-o", "t.tsv"],
        ["clean", "-o", "soft.tsv"],
        ["clean", "-o", "hard.tsv"],
        ["clean", "-o", "v.tsv"],
        ["clean", "-o", "c.tsv", "--rejected", "c.tsv"],
        ["clean", "-o", "linked"],
        ["audit", "--html", "hard.tsv"],
        ["audit", "--html", "v.tsv"],
        ["audit", "--html", "a.toml", "--config", "a.toml"],
    ],
)
def test_no_input_is_overwritten(cli, arguments):
    write(PAIRS[:5], "t.tsv"), write(PAIRS[5:9], "v.tsv"), Path("a.toml").write_text("version = 1")
    Path("soft.tsv").symlink_to("t.tsv"), os.link("t.tsv", "hard.tsv"), Path("linked").mkdir()
    os.link("v.tsv", "linked/clean.rejected.jsonl")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    status, _, err = cli(arguments[0], "t.tsv", "--against", "v.tsv", *arguments[1:])
    assert (status, "would overwrite" in err) == (2, True)
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "c.tsv", "--rejected", "t.tsv/r.jsonl"], "cannot be written"),
        (["-o", "c.tsv", "--skip", "dupes"], 'there is no rule "dupes"'),
        (["-o", "c.tsv", "--add", "over-limit", "--src-max", 1], "reject every pair"),
        ([], "Give --out, or --dry-run"),
    ],
)
def test_a_failure_leaves_an_older_output_as_it_was(cli, options, message):
    write(PAIRS[:5], "t.tsv"), Path("c.tsv").write_text("old")
    status, _, err = cli("clean", "t.tsv", *options)
    assert (status, message in err) == (2, True)
    assert (Path("c.tsv").read_text(), len(list(Path().iterdir()))) == ("old", 2)


def test_clean_says_which_findings_it_leaves(cli):
    (name,) = write([*PAIRS, ("<b>The sun is up.</b>", "<b>Le soleil est levé.</b>")], "a.tsv")
    assert "also found markup (1)" in cli("clean", name, "--dry-run")[1]
    assert "markup (1)" not in cli("clean", name, "--dry-run", "--add", "markup")[1]

"""No result depends on the shards, the files or the workers, even where a corpus is sampled."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import audit_faults as faults
from enc2dec import Corpus, Enc2DecError, read_corpus, train_tokenizer
from enc2dec.audit import CLEANING, audit_corpus, clean_corpus, columns
from enc2dec.audit.example import dirtied_sample
from enc2dec.audit.records import Sample
from enc2dec.audit.rules import pairs as pair_rules
from enc2dec.audit.scoring import alignment, spelling, stretches
from enc2dec.audit.scoring.judge import judge
from enc2dec.audit.scoring.slips import rough
from enc2dec.audit.scoring.slips.runs import Run, join_runs
from enc2dec.config import BatchSettings
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.export import clean_files
from enc2dec.export.cleaned import corpus_files
from enc2dec.export.rejects import rejects_text
from enc2dec.workers import open_workers
from tests.audit.test_cleaning import corpora, spans, with_slips


@pytest.fixture
def as_if_large(monkeypatch):
    """Limits under which a few thousand captions are sampled, and cut into stretches of 500."""
    monkeypatch.setattr(alignment, "MAX_READ", 250_000)
    monkeypatch.setattr(spelling, "MAX_LEARNT", 20_000)
    monkeypatch.setattr(stretches, "STRETCH", 125_000)
    monkeypatch.setattr(stretches, "CONTEXT", 64)
    monkeypatch.setattr(stretches, "MARGIN", 128)
    monkeypatch.setattr(rough, "MAX_WINDOWS", 30)
    monkeypatch.setattr(columns, "STEP", 700)
    monkeypatch.setattr(pair_rules, "STEP", 700)


@pytest.fixture
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def told(report):
    findings = [(f.code, f.severity, f.message, f.locations, f.examples) for f in report.findings]
    return findings, report.slips, report.scores.tolist(), report.sample


def done(cleaned):
    effects = [(e.name, e.changed, e.rejected, e.only, e.rows.tolist()) for e in cleaned.effects]
    return cleaned.kept.digest, cleaned.rejected, cleaned.changes, effects


def places(slips):
    return [(slip.first_row, slip.last_row, slip.offset) for slip in slips]


def captions(multi30k, count):
    return list(multi30k.src[:count]), list(multi30k.trg[:count])


def write_parts(pairs, cuts):
    """Aligned files p0.en, p0.fr, p1.en and so on, cut at these rows."""
    for number, (start, stop) in enumerate(zip([0, *cuts], [*cuts, len(pairs)], strict=True)):
        for side, end in enumerate(("en", "fr")):
            text = "".join(f"{pair[side]}\n" for pair in pairs[start:stop])
            Path(f"p{number}.{end}").write_text(text, "utf-8")


@settings(max_examples=25)
@given(corpora, spans, st.sets(st.sampled_from(list(CLEANING))), st.integers(1, 5))
def test_rules_and_cleaning_are_the_same_in_any_shards(corpus, slips, rules, rows):
    big, held_out = ShardedCorpus.of(corpus, rows), [Corpus.from_pairs([corpus[0], corpus[-1]])]
    whole, parted = (audit_corpus(each, held_out, scores=False) for each in (corpus, big))
    assert told(parted) == told(whole)
    slips = with_slips(corpus, slips).slips
    assert done(clean_corpus(big, replace(parted, slips=slips), rules)) == done(
        clean_corpus(corpus, replace(whole, slips=slips), rules)
    )


@settings(max_examples=30)
@given(st.lists(st.tuples(*[st.text("aAáb .\0", min_size=1, max_size=3)] * 2), min_size=1))
def test_duplicates_across_shards_are_exactly_the_later_copies(pairs):
    pairs = [(f"x{src}", f"{trg}y") for src, trg in pairs + pairs[::2]]
    report = audit_corpus(ShardedCorpus.of(Corpus.from_pairs(pairs), 3), scores=False)
    (found,) = (finding for finding in report.findings if finding.code == "duplicate")
    assert found.rows.tolist() == [row for row, pair in enumerate(pairs) if pair in pairs[:row]]
    first = found.examples[0]
    assert first.detail == f"repeats line {pairs.index(pairs[first.row]) + 1}"


def test_tokenizer_checks_add_up_over_shards(sample):
    corpus = Corpus.from_pairs(list(sample)[::5])
    tok = train_tokenizer([*corpus.src, *corpus.trg], kind="word", vocab_size=300)
    options = {"src_tok": tok, "trg_tok": tok, "batching": BatchSettings(src_max=9, trg_max=11)}
    whole = audit_corpus(corpus, scores=False, **options)
    assert {"unknown-token", "over-limit"} <= {finding.code for finding in whole.findings}
    assert told(audit_corpus(ShardedCorpus.of(corpus, 17), scores=False, **options)) == told(whole)


@pytest.mark.parametrize("seed", range(3))
def test_a_sampled_audit_finds_the_slips_and_is_the_same_in_any_shards(multi30k, as_if_large, seed):
    corpus, truths = faults.with_slips(*captions(multi30k, 3000), 7, seed, far=seed == 2)
    whole = audit_corpus(corpus)
    assert 0 < whole.sample.words < 2000
    assert len(whole.slips) == len(truths)
    assert all(map(faults.matches, whole.slips, truths))
    big = ShardedCorpus.of(corpus, Random(seed).randint(50, 900))
    assert told(audit_corpus(big)) == told(whole)


@pytest.mark.parametrize(("before", "after"), [(10, 10), (2, 30), (30, 1), (0, 25), (700, 0)])
@pytest.mark.parametrize("offset", [1, -3])
def test_a_slip_at_the_border_of_stretches_and_shards_is_one_slip(
    multi30k, as_if_large, monkeypatch, before, after, offset
):
    monkeypatch.setattr(
        stretches, "batches", lambda *_: [slice(0, 500), slice(500, 1000), slice(1000, 1200)]
    )
    src, trg = captions(multi30k, 1200)
    first, stop = 1000 - before, 1000 + after
    moved = trg[first:stop]
    trg[first:stop] = multi30k.trg[5000 : 5000 + len(moved)]
    trg[first + offset : stop + offset] = moved
    (slip,) = judge(ShardedCorpus.of(faults.paired(src, trg), 500)).slips
    assert faults.matches(slip, (first, stop - 1, offset), within=1)


def test_pairs_outside_the_sample_are_scored_as_well(multi30k, as_if_large):
    rows = faults.some_rows(4000, 0.05)
    judgement = judge(faults.with_swapped_targets(*captions(multi30k, 4000), rows))
    assert 0 < judgement.sample.words < 2000
    assert faults.auc(np.delete(judgement.scores, rows), judgement.scores[rows]) >= 0.99
    (bad,) = (found for found in judgement.findings if found.code == "bad-translation")
    assert len(set(bad.rows.tolist()) & set(rows)) >= 0.7 * max(len(rows), bad.count)
    assert not judgement.slips


def test_a_large_side_that_was_shuffled_alone_gets_one_finding(multi30k, as_if_large):
    src, trg = captions(multi30k, 2500)
    found = judge(faults.paired(src, Random(0).sample(trg, len(trg)))).findings
    assert [finding.code for finding in found] == ["unrelated-sides"]


def test_slips_that_add_up_run_on_through_the_stretches(multi30k, as_if_large):
    src, trg = captions(multi30k, 3000)
    del trg[2500], trg[1800:2100], src[1000:1002], src[10]
    report = audit_corpus(faults.uneven(src, trg))
    expected = [(10, 998, 1), (999, 1796, 3), (2097, 2496, -297), (2498, 2996, -298)]
    assert places(report.slips) == expected
    (uneven,) = (finding for finding in report.findings if finding.code == "uneven")
    assert uneven.message.endswith("they part near line 11.")


def test_an_offset_far_from_both_ends_is_found(multi30k, as_if_large, monkeypatch):
    monkeypatch.setattr(rough, "REACH", 100)
    src, trg = captions(multi30k, 6000)
    del src[5000:5700], trg[300:1000]
    assert places(judge(faults.paired(src, trg)).slips) == [(1000, 4999, -700)]


def test_files_that_meet_again_part_at_the_first_slip_and_keep_what_is_in_step(sample):
    src, trg = list(sample.src), list(sample.trg)
    del trg[600], trg[100], src[10]
    corpus = faults.uneven(src, trg)
    report = audit_corpus(corpus)
    (uneven,) = (finding for finding in report.findings if finding.code == "uneven")
    assert "they part near line 11. They part for the last time near line 600." in uneven.message
    assert clean_corpus(corpus, report, ["uneven"]).kept_rows.tolist() == [
        *range(10),
        *range(99, 599),
    ]


def test_junk_between_two_slips_is_not_taken_for_the_files_meeting_again(sample, multi30k):
    trg = [*sample.trg[:10], *sample.trg[11:300], *multi30k.trg[:79], *sample.trg[380:]]
    corpus = faults.uneven(sample.src, trg)
    report = audit_corpus(corpus)
    assert [slip.offset for slip in report.slips] == [-1, -2]
    assert not set(range(305, 375)) & set(clean_corpus(corpus, report).kept_rows.tolist())


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 9), st.integers(-9, 9))))
def test_joined_runs_move_forward_on_both_sides(steps):
    runs, row = [], 9
    for gap, length, offset in steps:
        runs.append(Run(row + gap, row + gap + length, offset))
        row += gap + length
    joined = join_runs(runs, (row + 9, row + 9))
    moved = [(row, row + run.offset) for run in joined for row in range(run.start, run.stop)]
    for side in zip(*moved, strict=True):
        assert list(side) == sorted(set(side))


def test_real_workers_give_what_one_process_gives(multi30k, monkeypatch, tmp_path):
    # Only limits that this process applies can be lowered.
    monkeypatch.setattr(alignment, "MAX_READ", 200_000)
    monkeypatch.setattr(stretches, "STRETCH", 125_000)
    src, trg = captions(multi30k, 2000)
    corpus = faults.uneven([*src, src[5]], [*trg[:900], *trg[901:], trg[5]])
    whole, big = audit_corpus(corpus), ShardedCorpus.of(corpus, 450)
    paths, rejects = [str(tmp_path / name) for name in ("c.en", "c.de")], tmp_path / "r.csv"
    with open_workers(2) as workers:
        parted = audit_corpus(big, workers=workers)
        cleaned = clean_corpus(big, parted, workers=workers)
        clean_files.write_cleaned(cleaned, paths, str(rejects), workers=workers)
    assert told(parted) == told(whole)
    expected = clean_corpus(corpus, whole)
    assert {"slip", "duplicate"} <= {reason for row in expected.rejected for reason in row.reasons}
    written = {path: Path(path).read_text("utf-8") for path in paths}
    assert written == corpus_files(expected.kept, paths).texts
    assert rejects.read_bytes().decode() == rejects_text(expected.rejected, "r.csv")


def test_a_glob_gives_the_findings_of_one_file_at_each_files_own_lines(cli, in_scratch):
    pairs = [(pair.src, pair.trg) for pair in dirtied_sample()[0]]
    write_parts(pairs, [])
    whole = json.loads(cli("audit", "p0.en", "p0.fr", "--json")[1])
    assert whole["corpus"]["digest"] == read_corpus("p0.en", "p0.fr").digest
    slip = whole["slips"][0]
    cuts = [100, slip["first_row"] + 30]
    write_parts(pairs, cuts)
    parted = json.loads(
        cli("audit", "p*.en", "p*.fr", "--json", "--workers", 1, "--html", "a.html")[1]
    )

    def moved(at):
        part = sum(at["line"] > cut for cut in cuts)
        return at | {"path": f"p{part}{at['path'][2:]}", "line": at["line"] - [0, *cuts][part]}

    assert parted["scores"] == whole["scores"]
    for ours, theirs in zip(parted["findings"], whole["findings"], strict=True):
        assert ours["locations"] == list(map(moved, theirs["locations"]))
        for example in ours["examples"]:
            lines = Path(example["path"]).read_text("utf-8").split("\n")
            assert (
                lines[example["line"] - 1] == example["trg" if example["side"] == "trg" else "src"]
            )
    first, last = slip["first_line"] - cuts[0], slip["last_line"] - cuts[1]
    span = f"from line {first} of p1.en to line {last} of p2.en"
    assert span in cli("audit", "p*.en", "p*.fr", "--workers", 1)[1]
    assert f'"p2.en:{last}"' in Path("a.html").read_text("utf-8")


def test_rejects_name_their_own_files_and_lines(cli, in_scratch):
    pairs = [(pair.src, pair.trg) for pair in dirtied_sample()[0]]
    write_parts(pairs, [])
    cli("clean", "p0.en", "p0.fr", "-o", "one.tsv")
    write_parts(pairs, [100, 330])
    assert cli("clean", "p*.en", "p*.fr", "-o", "many.tsv", "--workers", 1)[0] == 0
    assert Path("many.tsv").read_bytes() == Path("one.tsv").read_bytes()
    rejected = list(
        map(json.loads, Path("many.rejected.jsonl").read_text("utf-8").split("\n")[:-1])
    )
    assert len(rejected) + len(read_corpus("many.tsv")) == len(pairs)
    assert {row["path"] for row in rejected} == {"p0.en", "p1.en", "p2.en"}
    for row in rejected:
        for prefix, side in (("", "src"), ("trg_", "trg")):
            lines = Path(row[f"{prefix}path"]).read_text("utf-8").split("\n")
            assert lines[row[f"{prefix}line"] - 1] == row[side]
    assert "would overwrite" in cli("clean", "p*.en", "p*.fr", "-o", "p1.en", "-o", "c.fr")[2]


@pytest.mark.parametrize("scores", ["--scores", "--no-scores"])
def test_a_short_file_among_several_is_named_and_spoils_no_other(cli, in_scratch, sample, scores):
    pairs = [(pair.src, pair.trg) for pair in sample]
    write_parts(pairs, [200, 600])
    Path("p1.fr").write_text(
        "".join(f"{trg}\n" for _, trg in pairs[200:350] + pairs[351:600]), "utf-8"
    )
    record = json.loads(cli("audit", "p*.en", "p*.fr", "--json", "--workers", 1, scores)[1])
    found = {finding["code"]: finding for finding in record["findings"]}
    assert "empty" not in found
    assert found["uneven"]["message"].startswith("p1.en has 400 lines but p1.fr has 399.")
    assert {at["path"] for at in found["uneven"]["locations"]} == {"p1.en"}
    assert 136 <= found["uneven"]["locations"][0]["line"] <= 156
    assert [(s["path"], s["last_line"], s["offset"]) for s in record["slips"]] == [
        ("p1.fr", 400, -1)
    ]
    if scores == "--scores":
        cli("clean", "p*.en", "p*.fr", "-o", "c.tsv", "--workers", 1)
        assert [(p.src, p.trg) for p in read_corpus("c.tsv")] == pairs[:350] + pairs[351:]


def test_every_report_says_when_the_model_saw_a_sample(cli, in_scratch, sample, monkeypatch):
    write_parts([(pair.src, pair.trg) for pair in sample][:300], [])

    def reports():
        text = cli("audit", "p0.en", "p0.fr", "--html", "a.html")[1]
        cleaning = cli("clean", "p0.en", "p0.fr", "--dry-run")[1]
        shown = Path("a.html").read_text("utf-8").replace("<noscript>", "\0").partition("\0")[0]
        record = json.loads(cli("audit", "p0.en", "p0.fr", "--json")[1])
        assert len(record["scores"]) == 300
        return ["seeded sample" in each for each in (text, cleaning, shown)], record[
            "scores_sample"
        ]

    assert reports() == ([False] * 3, None)
    monkeypatch.setattr(alignment, "MAX_READ", 20_000)
    said, record = reports()
    assert said == [True] * 3
    assert 100 <= Sample(**record).words < 300


@pytest.mark.parametrize(
    ("first", "paths"),
    [
        (("English", "German"), ["a.tsv"]),
        (("English", "German"), ["a.en", "a.de"]),
        (('"a ""b"" c"', "d"), ["a.tsv"]),
        (("\ufeffsun", "a\tb\nc"), ["a.tsv"]),
        (("\ufeffsun", "a\tb\nc"), ["a.jsonl"]),
    ],
)
def test_streamed_files_are_those_made_in_memory(in_scratch, first, paths):
    corpus = Corpus.from_pairs([("same", "same"), first, ("sea", "mar"), ("sky", "cielo")])
    big = ShardedCorpus.of(corpus, 1)
    cleaned = clean_corpus(big, audit_corpus(big, scores=False), ["copy"])
    notes, expected = (
        clean_files.write_cleaned(cleaned, paths, "r.jsonl"),
        corpus_files(cleaned.kept, paths),
    )
    assert {path: Path(path).read_bytes().decode() for path in paths} == expected.texts
    assert [(note, note.lines) for note in notes] == [(note, note.lines) for note in expected.notes]
    assert Path("r.jsonl").read_text("utf-8") == rejects_text(cleaned.rejected, "r.jsonl")


@pytest.mark.parametrize(
    ("trouble", "raised"),
    [
        (OSError(28, "No space left on device"), Enc2DecError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failure_midway_leaves_nothing_half_written(in_scratch, sample, trouble, raised):
    big = ShardedCorpus.of(sample, 100)
    cleaned = clean_corpus(big, audit_corpus(big, scores=False))
    Path("c.en").write_text("old")

    def progress(task, share):
        if share > 0.5:
            assert len(list(Path().rglob(".*.part*"))) == 3
            raise trouble

    with pytest.raises(raised):
        clean_files.write_cleaned(cleaned, ["c.en", "c.fr"], "new/r.jsonl", progress=progress)
    assert {str(path): path.read_text() for path in Path().iterdir()} == {"c.en": "old"}

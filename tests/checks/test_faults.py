"""Each fault is found in real batches, in the right cells, and alone."""

from pathlib import Path

import numpy as np
import pytest

from enc2dec.checks import check_batch, parse_printed
from enc2dec.checks.examples import EXAMPLES
from enc2dec.checks.faults import FAULTS
from tests.checks.batches import FAMILIES, textbook
from tests.checks.injection import INJECTIONS, arguments, sound

IDS = {"padding_index": 0, "bos_index": 1, "eos_index": 2, "ignore_index": 0}


def codes(findings):
    return [finding.code for finding in findings if finding.code != "heavy-padding"]


@pytest.mark.parametrize("code", INJECTIONS)
@pytest.mark.parametrize("family", FAMILIES)
def test_an_injected_fault_is_found_alone_and_in_its_cells(family, code):
    for seed, told in ((20, True), (21, False)):
        batch = sound(family, seed)
        cell = INJECTIONS[code](batch)
        findings = check_batch(**arguments(batch, told))
        assert codes(findings) == [code] * (code != "heavy-padding")
        (finding,) = (finding for finding in findings if finding.code == code)
        assert cell in finding.cells if cell else finding.cells


@pytest.mark.parametrize("family", FAMILIES)
def test_two_rows_are_enough_to_find_each_fault(family):
    for code, inject in INJECTIONS.items():
        batch = sound(family, 1, rows=2)
        assert batch.lengths[0] != batch.lengths[1]  # or there is no padding to go wrong
        inject(batch)
        assert code in [finding.code for finding in check_batch(**arguments(batch, False))]


@pytest.mark.parametrize("family", FAMILIES)
def test_those_batches_are_sound_before_the_injection(family):
    for seed, told in ((20, True), (21, False)):
        assert codes(check_batch(**arguments(sound(family, seed), told))) == []


def test_the_table_names_only_earlier_faults_and_every_row_is_injected():
    order = [fault.code for fault in FAULTS]
    for at, fault in enumerate(FAULTS):
        assert set(fault.unless) <= set(order[:at])
    assert set(order) - set(INJECTIONS) == {"cut-without-end", "unknown-markers"}


def test_the_manual_lists_every_fault():
    manual = (Path(__file__).parents[2] / "docs/checking.md").read_text(encoding="utf-8")
    assert [fault.code for fault in FAULTS if f"`{fault.code}`" not in manual] == []


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_an_example_has_its_one_fault_and_its_repair_has_none(example):
    found = [finding.code for finding in check_batch(parse_printed(example.text))]
    assert found == ([example.code] if example.code else [])
    assert check_batch(parse_printed(example.repaired)) == []


def test_a_missing_end_is_an_error_on_whole_rows_and_a_note_on_cut_ones():
    trg_in = [[1, 5, 6], [1, 7, 0], [1, 0, 0]]
    (cut,) = check_batch(trg_in=trg_in[:2], trg_out=[[5, 6, 8], [7, 2, 0]], **IDS)
    assert (cut.code, cut.severity, cut.cells) == ("cut-without-end", "note", (("trg_out", 0, 2),))
    (whole,) = check_batch(trg_in=trg_in[:2], trg_out=[[5, 6, 2], [7, 0, 0]], **IDS)
    assert (whole.code, whole.severity, whole.cells) == (
        "missing-end",
        "error",
        (("trg_out", 1, 1),),
    )
    assert codes(check_batch(trg_out=[[5, 6, 8]], trg_max=9, **IDS)) == ["missing-end"]


def test_an_end_that_the_decoder_reads_but_the_labels_skip():
    labels = [[5, 6, 7, -100], [5, -100, -100, -100]]
    (found,) = check_batch(trg_in=[[1, 5, 6, 7], [1, 5, 2, 0]], trg_out=labels)
    assert (found.code, found.cells) == ("end-not-scored", (("trg_out", 0, 3), ("trg_out", 1, 1)))


def test_pad_may_be_end_if_something_tells_them_apart():
    batch = {"trg_in": [[2, 5, 6], [2, 7, 2]], "padding_index": 2, "eos_index": 2}
    padded = [[5, 6, 2], [7, 2, 2]]
    assert check_batch(**batch, trg_out=[[5, 6, 2], [7, 2, -100]]) == []
    assert check_batch(**batch, trg_out=padded, trg_mask=[[1, 1, 1], [1, 1, 0]]) == []
    assert codes(check_batch(**batch, trg_out=padded, trg_mask=[[1, 1, 0], [1, 0, 0]])) == [
        "pad-is-end"
    ]
    assert [f.severity for f in check_batch(**batch, trg_out=padded)] == ["warning"]
    assert [f.severity for f in check_batch(**batch, trg_out=padded, ignore_index=2)] == ["error"]


def test_independent_faults_are_all_reported_most_serious_first():
    batch = sound("enc2dec", 0)
    for code in ("heavy-padding", "doubled-special", "causal-leak", "mask-inverted"):
        INJECTIONS[code](batch)
    found = [finding.code for finding in check_batch(**arguments(batch, True))]
    assert found == ["mask-inverted", "causal-leak", "doubled-special", "heavy-padding"]


def test_a_causal_mask_that_hides_a_step_from_itself_leaves_the_first_nothing():
    (found,) = check_batch(trg_in=[[1, 5]], causal_mask=[[1, 1], [0, 1]], true_means="ignore")
    assert (found.code, {cell.row for cell in found.cells}) == ("masked-row", {0})


def test_markers_that_cannot_be_recognised_are_a_note():
    found = check_batch(trg_in=[[50, 60], [70, 80]], trg_out=[[60, 61], [80, 81]])
    assert [(f.code, f.severity) for f in found] == [("unknown-markers", "note")]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("names", [("src",), ("trg_in", "trg_out"), ("src", "trg_in", "trg_out")])
def test_swapped_axes_are_seen_even_in_square_tensors(names, seed):
    batch = {name: ids.numpy() for name, ids in textbook(seed, 40).items() if name != "src_mask"}
    batch = {name: np.pad(ids, ((0, 0), (0, 40)))[:, :40] for name, ids in batch.items()}
    assert not check_batch(**batch, **IDS).at_least("warning")
    (found,) = check_batch(**batch | {n: batch[n].T for n in names}, **IDS).at_least("warning")
    assert (found.code, tuple(found.marks)) == ("axes-swapped", names)


def test_random_numbers_never_crash_and_cells_index_what_was_given():
    from enc2dec.charts.check import check_view

    rng, seen = np.random.default_rng(0), set()
    for _ in range(200):
        rows, width = rng.integers(1, 5, 2)
        shapes = [(rows, width)] * 8 + [(width, rows), (width, width), (rows, width + 1)]
        names = ["src", "trg_in", "trg_out", "src_mask", "trg_mask", "causal_mask"]
        chosen = {str(rng.choice(names[:3])), *(name for name in names if rng.random() < 0.7)}
        batch = {
            name: rng.choice([0, 1] if "mask" in name else [-100, 0, 0, 1, 2, 3, 7, 8], shape)
            for name in names
            if name in chosen and (shape := shapes[rng.integers(len(shapes))])
        }
        options = {name: int(rng.integers(3)) for name in IDS if rng.random() < 0.4}
        findings = check_batch(**batch, **options, batch_first=bool(rng.random() < 0.8))
        check_view(findings)
        for finding in findings:
            seen.add(finding.code)
            for role, marks in finding.marks.items():
                assert marks.shape == batch[findings.subject.name(role)].shape
    assert len(seen) > 20

"""Alignment slips. benchmarks/audit_accuracy.py has the full grids."""

from itertools import combinations, pairwise
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import audit_faults as faults
from benchmarks.audit_accuracy import slips_found
from benchmarks.audit_faults import ntrex, paired
from enc2dec import read_corpus
from enc2dec.audit.scoring.judge import judge
from enc2dec.audit.scoring.slips import chain


def places(corpus):
    return [(slip.first_row, slip.last_row, slip.offset) for slip in judge(corpus).slips]


def test_the_slip_in_europarl_is_found_and_put_into_words(data):
    paths = [data / f"bulk/europarl_bpe/toy.bpe.{language}.gz" for language in ("en", "de")]
    judgement = judge(read_corpus(*paths))
    slip, finding = judgement.slips[0], judgement.findings[0]
    assert (slip.path, slip.first_line, slip.last_line, slip.offset) == (str(paths[1]), 399, 401, 1)
    assert (finding.code, finding.heuristic) == ("slip", True)
    assert "from line 399 to 401 the target is one line ahead" in finding.message
    assert finding.examples[0].detail == "its translation seems to be on line 400"


@pytest.mark.parametrize(("src", "trg"), [("eng", "arb"), ("rus", "jpn")])
def test_near_far_and_endless_slips_are_found_and_none_is_invented(data, src, trg):
    assert places(paired(ntrex(src), ntrex(trg))) == []
    assert slips_found(ntrex(src), ntrex(trg), range(3)).tolist() == [9, 9, 0]


def test_slips_are_found_among_very_short_sentences(data):
    src, trg = zip(*Random(0).sample(faults.tatoeba()[:20_000], 2000), strict=True)
    assert slips_found(src, trg, range(3)).tolist() == [9, 9, 0]


def test_slips_that_add_up_are_exact_to_the_line(multi30k):
    src, trg = list(multi30k.src[:3000]), list(multi30k.trg[:3000])
    del trg[2500], trg[1800:2100], src[1000:1002], src[10]
    assert places(faults.uneven(src, trg)) == [
        (10, 998, 1),
        (999, 1796, 3),
        (2097, 2496, -297),
        (2498, 2996, -298),
    ]


def test_a_file_that_only_stops_early_has_no_slip(sample):
    assert places(faults.uneven(sample.src, sample.trg[:500])) == []


@pytest.mark.parametrize("junk", ["", "Lorem ipsum", None])
def test_a_run_of_junk_is_not_a_slip(multi30k, junk):
    block = multi30k.trg[9000:9100] if junk is None else (junk,) * 100
    trg = multi30k.trg[:700] + block + multi30k.trg[800:2000]
    assert places(paired(multi30k.src[:2000], trg)) == []


@pytest.mark.parametrize("seed", range(8))
def test_repairs_move_forward_on_both_sides_and_restore_the_pairs(sample, seed):
    random = Random(seed)
    sides = list(sample.src), list(sample.trg)
    for _ in range(4):
        side, row = random.choice(sides), random.randrange(700)
        del side[row : row + random.choice([1, 1, 2, 9])]
    corpus = faults.uneven(*sides)
    moved = [
        (row, row + offset)
        for first, last, offset in places(corpus)
        for row in range(first, last + 1)
    ]
    assert all(a[0] < b[0] and a[1] < b[1] for a, b in pairwise(moved))
    true = set(zip(sample.src, sample.trg, strict=True))
    assert np.mean([(sides[0][src], sides[1][trg]) in true for src, trg in moved]) > 0.95


def worth(matches, counts):
    """A chain's evidence less its jumps, which include any from the start and to the end."""
    steps = pairwise([(-1, -1), *(match[:2] for match in matches)])
    jumps = sum((b[0] - a[0], b[1] - a[1]) != (1, 1) for a, b in steps)
    jumps += matches[-1][0] < counts[0] - 1 and matches[-1][1] < counts[1] - 1
    return sum(match[2] for match in matches) - chain.JUMP * jumps


def forward(matches):
    return all(a[0] < b[0] and a[1] < b[1] for a, b in pairwise(matches))


@settings(max_examples=60)
@given(
    st.dictionaries(
        st.tuples(st.integers(0, 4), st.integers(0, 5)), st.integers(-4, 25), min_size=1, max_size=9
    )
)
def test_the_chain_is_the_best_of_all(grid):
    matches = sorted((*place, float(evidence)) for place, evidence in grid.items())
    chosen = [
        matches[i] for i in chain.best_chain(*map(np.array, zip(*matches, strict=True)), (5, 6))
    ]
    every = (some for size in range(1, 6) for some in combinations(matches, size) if forward(some))
    assert forward(chosen)
    assert worth(chosen, (5, 6)) == max(worth(some, (5, 6)) for some in every)


def test_the_compiled_chain_finds_the_same_slips(sample, monkeypatch):
    corpus, truths = faults.with_slips(sample.src, sample.trg, 1, seed=0, far=False)
    plain = judge(corpus).slips
    monkeypatch.setattr(chain, "_LARGE", 0)
    assert judge(corpus).slips == plain
    assert faults.matches(plain[0], truths[0])

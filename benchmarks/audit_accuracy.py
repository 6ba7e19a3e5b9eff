"""How well the audit's scores, slips and language findings do: python -m benchmarks.audit_accuracy

With --large it times a million pairs instead. The speed against OpusFilter has its own benchmark.
"""

import resource
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from random import Random

import numpy as np

from benchmarks import audit_faults as faults
from benchmarks.audit_faults import Lines, multi30k, ntrex, paired
from benchmarks.harness import DATA
from benchmarks.inputs import million_pairs
from enc2dec import Corpus
from enc2dec.audit.scoring.judge import Judgement, judge
from enc2dec.jit import THREADS

Row = tuple[str, str, str, bool | None]
"""What was measured, the figure, the target, and whether it was met."""
NOT_TRANSLATIONS = np.array([12895, 12968, 13584, 16510, 16664])
"""Lines of Multi30k's train.de, model-labelled."""
PARACRAWL = ["v3.en-de", "v7.en-pl", "v7.en-pt", "v3.en-es", "v7.en-sv"]
LANGUAGES = sorted(path.name.split(".")[1] for path in DATA.glob("**/newstest2019-ref.*"))


def flagged(judgement: Judgement, code: str) -> set[int]:
    return {
        row for found in judgement.findings if found.code == code for row in found.rows.tolist()
    }


def slips_found(src: Lines, trg: Lines, seeds: Iterable[int]) -> np.ndarray:
    """Slips found, slips injected, and slips reported at an offset or place that has none."""
    tally = np.zeros(3, int)
    for seed in seeds:
        if seed % 3 == 2:
            corpus, truths = faults.with_lost_lines(src, trg, seed)
        else:
            corpus, truths = faults.with_slips(src, trg, len(src) // 450, seed, far=seed % 3 == 1)
        slips = judge(corpus).slips
        found = sum(any(faults.matches(slip, truth) for slip in slips) for truth in truths)
        invented = sum(
            not any(s.offset == o and s.first_row <= b and s.last_row >= a for a, b, o in truths)
            for s in slips
        )
        tally += found, len(truths), invented
    return tally


def one_language(number: int) -> dict[str, np.ndarray]:
    """Every measure on NTREX, from English into one language."""
    src, trg = ntrex("eng"), ntrex(LANGUAGES[number])
    third = ntrex(LANGUAGES[(number + 7) % len(LANGUAGES)])
    clean = judge(paired(src, trg))
    rows = faults.some_rows(len(src), 0.05, number)
    mixed = judge(faults.with_swapped_targets(src, trg, rows))
    bad = flagged(mixed, "bad-translation")
    turned, english, foreign = rows[:30], rows[30:60], rows[60:90]
    changed = faults.replaced(faults.replaced(trg, src, turned), third, foreign)
    changed = faults.replaced(changed, src[::-1], english)
    strays = judge(paired(faults.replaced(src, trg, turned), changed))
    swapped, wrong = flagged(strays, "swapped-sides"), flagged(strays, "wrong-language")
    return {
        "clean": np.array([len(clean.slips), sum(found.count for found in clean.findings)]),
        "auc": np.array(faults.auc(np.delete(mixed.scores, rows), mixed.scores[rows])),
        "bad": np.array([len(bad & set(rows)), len(rows), len(bad)]),
        "strays": np.array(
            [
                np.isin(r, list(f)).mean()
                for r, f in ((turned, swapped), (english, wrong), (foreign, wrong))
            ]
        ),
        "slips": slips_found(src, trg, [number]),
    }


def slip_row(name: str, tally: np.ndarray) -> Row:
    found, injected, invented = tally.tolist()
    figure = f"{found} of {injected} ({found / injected:.1%}), {invented} invented"
    return f"Slips, {name}", figure, "98%", found >= 0.98 * injected


def on_ntrex() -> Iterator[Row]:
    with ProcessPoolExecutor(THREADS) as pool:
        results = list(pool.map(one_language, range(len(LANGUAGES))))
    of = {key: np.array([result[key] for result in results]) for key in results[0]}
    name = f"NTREX, {len(results)} languages"
    slips, lines = of["clean"].T
    yield f"Slips reported on clean {name}", str(slips.sum()), "0", not slips.any()
    yield "  lines flagged of 1,997", f"median {np.median(lines):.0f}, most {lines.max()}", "", None
    worst = f"{of['auc'].min():.3f} ({LANGUAGES[of['auc'].argmin()]})"
    mean = float(of["auc"].mean())
    yield f"AUC, swapped targets, {name}", f"{mean:.4f}, least {worst}", "0.99", mean >= 0.99
    right, injected, reported = of["bad"].sum(axis=0)
    figure = f"recall {right / injected:.0%}, precision {right / reported:.0%}"
    yield "  as bad-translation", figure, "", None
    kinds = ("Swapped sides", "English in the target", "A third language in the target")
    for kind, recalls in zip(kinds, of["strays"].T, strict=True):
        yield f"{kind}, found", f"{recalls.mean():.0%}, least {recalls.min():.0%}", "", None
    yield slip_row(name, of["slips"].sum(axis=0))
    others = [("zho-CN", "jpn"), ("tha", "arb"), ("hin", "fin")]
    tallies = [slips_found(ntrex(src), ntrex(trg), range(3)) for src, trg in others]
    yield slip_row("NTREX without English", np.sum(tallies, axis=0))


def on_short_sentences() -> Iterator[Row]:
    english, german = multi30k("en"), multi30k("de")
    judgements = [judge(paired(english, trg)) for trg in (german, multi30k("fr"))]
    slips = sum(len(judgement.slips) for judgement in judgements)
    yield "Slips reported on Multi30k en-de, en-fr", str(slips), "0", slips == 0
    lines = [sum(found.count for found in judgement.findings) for judgement in judgements]
    yield "  lines flagged of 29,000", f"{lines[0]} and {lines[1]}", "", None
    ranks = judgements[0].scores.argsort().argsort()[NOT_TRANSLATIONS - 1] + 1
    yield "Ranks of its five non-translations", str(ranks.tolist()), "15", ranks.max() <= 15
    rows = faults.some_rows(len(english), 0.05)
    scores = judge(faults.with_swapped_targets(english, german, rows)).scores
    auc = faults.auc(np.delete(scores, rows), scores[rows])
    yield "AUC, swapped targets, Multi30k", f"{auc:.4f}", "0.99", auc >= 0.99
    yield slip_row("Multi30k", slips_found(english, german, range(3)))
    pairs = faults.tatoeba()
    for name, chosen in {
        "Tatoeba shuffled": Random(0).sample(pairs, 10_000),
        "Tatoeba's shortest, shuffled": Random(0).sample(pairs[:20_000], 10_000),
        "Tatoeba in its sorted order": pairs[40_000:50_000],
    }.items():
        src, trg = zip(*chosen, strict=True)
        yield slip_row(name, slips_found(src, trg, range(6)))


def on_a_sampled_corpus() -> Iterator[Row]:
    """One that is too long to learn from whole, or to search for slips in one stretch."""
    pairs = [*faults.tatoeba(), *zip(multi30k("en"), multi30k("fr"), strict=True)]
    src, trg = zip(*Random(0).sample(pairs, len(pairs)), strict=True)
    name, rows = f"{len(src):,} pairs, sampled", faults.some_rows(len(src), 0.005)
    scores = judge(faults.with_swapped_targets(src, trg, rows)).scores
    auc = faults.auc(np.delete(scores, rows), scores[rows])
    yield f"AUC, swapped targets, {name}", f"{auc:.4f}", "0.99", auc >= 0.99
    yield slip_row(name, slips_found(src, trg, range(3)))


def on_real_faults() -> Iterator[Row]:
    europarl = paired(*(faults.lines(f"bulk/europarl_bpe/toy.bpe.{s}.gz") for s in ("en", "de")))
    slips = judge(europarl).slips
    figure = ", ".join(f"{s.first_line}-{s.last_line} ({s.offset:+})" for s in slips)
    yield (
        "Slips in Europarl",
        figure,
        "399-402",
        any(faults.matches(s, (398, 401, 1)) for s in slips),
    )
    aucs = []
    for name in PARACRAWL:
        corpus, labels = faults.paracrawl(name)
        scores = judge(corpus).scores
        aucs.append(faults.auc(scores[labels == "V"], scores[np.isin(labels, ["A", "L"])]))
        yield f"  AUC, ParaCrawl {name}", f"{aucs[-1]:.3f}", "", None
    mean = float(np.mean(aucs))
    yield "AUC, ParaCrawl A or L against V, mean", f"{mean:.3f}", "0.80", mean >= 0.8


def at_scale() -> Iterator[Row]:
    """million-pairs. Repeated pairs are scored like any other."""
    src, trg = zip(*million_pairs(), strict=True)
    corpora: dict[str, Corpus] = {
        "clean": paired(src, trg),
        "line 1,000 lost": faults.uneven(src, trg[:999] + trg[1000:]),
    }
    for name, corpus in corpora.items():
        start, cpu = time.perf_counter(), time.process_time()
        slips = judge(corpus).slips
        seconds = time.perf_counter() - start
        figure = f"{seconds:.0f} s ({time.process_time() - cpu:.0f} s of CPU), slips: {len(slips)}"
        yield f"{len(corpus):,} pairs, {name}", figure, "60 s", seconds < 60
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    yield "Peak memory of the process, text included", f"{peak:.2f} GiB", "2 GiB", peak < 2


def main() -> int:
    usual = [on_real_faults, on_short_sentences, on_a_sampled_corpus, on_ntrex]
    parts = [at_scale] if "--large" in sys.argv else usual
    print(f"{'':48}{'Measured':38}Target")
    missed = False
    for part in parts:
        for name, figure, target, met in part():
            verdict = "" if met is None else "met" if met else "MISSED"
            print(f"{name:48}{figure:38}{target:9}{verdict}", flush=True)
            missed |= verdict == "MISSED"
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

"""A learner's way through the pages: on to the next, the code behind each, and a paste mended."""

import ast
import random
import re
from importlib import import_module

import numpy as np
import pytest
import torch

from benchmarks.session import PAGE_NAMES, finish_work, go_to, start
from enc2dec import Config, Corpus, Pipeline, train_tokenizer
from enc2dec.charts.lengths import lengths_figure
from enc2dec.charts.pair import shift_view
from enc2dec.charts.vocabulary import coverage_figure
from enc2dec.checks import parse_printed
from enc2dec.config import CorpusSettings
from enc2dec.corpus.upload import Upload
from enc2dec.ui.check_bench import lined_up
from enc2dec.ui.guide import MEANINGS, NEXT, TERMS
from enc2dec.ui.work import background
from tests.app.test_merges_page import numbers_printed, numbers_shown
from tests.app.test_pages import button, text_of, views_of


def test_following_next_from_home_visits_every_page():
    route = ["home"]
    while (following := NEXT[route[-1]][0]) not in route:
        route.append(following)
    assert sorted(route) == sorted(PAGE_NAMES)
    assert {term for terms in TERMS.values() for term in terms} == MEANINGS.keys()


def test_a_page_ends_in_its_next_step_and_its_terms():
    app = start()
    assert [link.proto.page for link in app.main.get("page_link")] == ["tokens"]
    assert MEANINGS["<pad>"] in text_of(app)


def test_tokens_offers_the_followed_line_of_ones_own_corpus():
    app = go_to(start(), "tokens")
    assert not [each for each in app.button if each.key == "tokens_line"]
    corpus = Corpus.from_pairs([("ذهب الولد.", "เด็กไปแล้ว"), ("جاء الولد.", "เด็กมาแล้ว")])
    app.session_state.visitor.load(CorpusSettings(paths=["own.tsv"]), corpus)
    finish_work(app.run())
    for side, line in (("src", corpus.src[0]), ("trg", corpus.trg[0])):
        app.session_state["side"] = side
        app.run().button("tokens_line").click().run()
        assert app.text_input("tokens_text").value == line
        assert f"{len(line)} characters in" in text_of(app)


def test_merges_code_is_public_and_ignores_a_tokenizer_that_is_not_replayed(capsys):
    app = go_to(start(), "merges")
    you = app.session_state.visitor
    you.brought["absent.json"] = train_tokenizer(["The students"], kind="char")
    you.choose("absent.json", "src", "trg")
    finish_work(app.run())
    for state in {}, {"merges_source": "Textbook"}, {"merges_tab": "Inside the trainer"}:
        assert numbers_printed(app, capsys, **state) == numbers_shown(app)
        for node in ast.walk(ast.parse(app.code[0].value)):
            if isinstance(node, ast.ImportFrom):
                assert {name.name for name in node.names} <= {*import_module(node.module).__all__}


def test_a_paste_is_lined_up_and_mended_and_an_uploads_code_runs(tmp_path, monkeypatch, capsys):
    batch = {"trg_in": torch.tensor([[1, 7], [1, 8]]), "trg_out": torch.tensor([[7, 2], [8, 0]])}
    app = go_to(start(), "check")
    assert "1 error" in text_of(app.text_area("check_text").set_value(str(batch)).run())
    box = button(app, "Line up the rows").click().run().text_area("check_text")
    assert "\ntensor([[7, 2],\n        [8, 0]])" in box.value
    assert "No fault" in text_of(box.set_value(box.value.replace("8, 0", "8, 2")).run())
    assert "Line up the rows" not in [each.label for each in app.button]

    monkeypatch.chdir(tmp_path)
    np.savez("b.npz", **batch)
    app.session_state.check_bench.upload = Upload("b.npz", (tmp_path / "b.npz").read_bytes())
    if job := app.run().session_state.background.job:
        job.finished.wait()
    app.session_state.code = True
    shown = text_of(app.run())
    exec(app.code[0].value, {})
    summary, finding = capsys.readouterr().out.splitlines()
    assert f"{summary} in a batch of 2 rows" in shown
    assert finding.startswith("missing-end")


@pytest.mark.parametrize("seed", range(20))
def test_lining_up_changes_only_white_space_and_settles(seed):
    rng, draws = random.Random(seed), torch.Generator().manual_seed(seed)
    shape = rng.randint(1, 5), rng.randint(1, 30)
    names = rng.sample(["src", "input_ids", "labels", "net_input.src_tokens"], 3)
    batch = {name: torch.randint(50_000, shape, generator=draws) for name in names}
    text = rng.choice([str(batch), ", ".join(f"{k}={v}" for k, v in batch.items())])
    tidy = lined_up(text)
    assert (lined_up(tidy), "".join(tidy.split())) == (tidy, "".join(text.split()))
    assert repr(parse_printed(tidy)) == repr(parse_printed(text))


@pytest.mark.parametrize("left_pad", ["none", "both"])
def test_a_short_row_of_a_wide_batch_is_stepped_through_whole_and_no_further(left_pad):
    rng = random.Random(0)
    pairs = [("a" * rng.randint(1, 60), "b" * rng.randint(1, 60)) for _ in range(8)]
    config = Config(tokenizer={"kind": "char"}, batching={"left_pad": left_pad})
    pipe = Pipeline(config, corpus=Corpus.from_pairs([*pairs, ("a" * 200, "b" * 300)]))
    for line, (src, trg) in enumerate(pairs, 1):
        journey = pipe.follow_line(line)
        data = shift_view(journey, pipe.src_tok, pipe.trg_tok).data
        row = journey.row - data["tensors"]["src"]["first_row"]
        read, scored = (data["masks"][name][row] for name in ("padding", "loss"))
        assert (sum(read), sum(scored)) == (len(src), len(trg) + 1)
        assert sum(scored) < len(scored) <= 64


def test_a_rules_label_faces_away_from_the_nearer_edge():
    def side(figure):
        return figure["layout"]["shapes"][0]["label"]["xanchor"]

    lengths = np.arange(100, 140)
    limited = (lengths_figure(lengths, lengths, src_max=limit) for limit in (102, 137))
    assert list(map(side, limited)) == ["left", "right"]
    coverage = Pipeline(Config(tokenizer={"kind": "char"})).coverage("src")
    sized = (coverage_figure(coverage, int(size), "src", "") for size in coverage.sizes[[1, -1]])
    assert list(map(side, sized)) == ["left", "right"]


def test_the_code_of_a_plan_that_cannot_fit_gives_the_refusal(capsys):
    app = go_to(start(), "memory")
    app.session_state.visitor.change(memory={"capacity": "1GiB"})
    app.session_state.memory_tab, app.session_state.code = "Plan", True
    shown = text_of(app.run())
    exec(app.code[0].value, {})
    sizes = re.findall(r"[\d.]+ [GM]iB", capsys.readouterr().out)
    assert sizes
    assert [size for size in sizes if size not in shown] == []


def test_the_code_of_an_audit_that_is_not_done_yet_runs(monkeypatch, capsys):
    monkeypatch.setattr(background, "gather", lambda *_: {})
    app = go_to(start(), "audit")
    app.session_state.code = True
    assert not views_of(app.run())
    exec(app.code[0].value, {})
    assert "slip" in capsys.readouterr().out

"""The Lab page without a browser."""

import json
import re
from types import SimpleNamespace

import pytest
import torch

from benchmarks.session import go_to, start
from enc2dec import Config, Corpus
from enc2dec.classroom.scene import LessonPlace
from enc2dec.lab.faults import FAULTS
from enc2dec.lab.records import Run
from enc2dec.lab.settings import LabSettings
from enc2dec.ui.lab import live, panel
from enc2dec.ui.wishes import Wish
from tests.app.test_pages import button, text_of, views_of


@pytest.fixture
def app():
    app = go_to(start(), "lab")
    yield app
    app.session_state.background.watcher.stop()


def test_every_fault_shows_its_batch_with_nothing_trained(app):
    batches = set()
    for fault in FAULTS.values():
        app.pills(key="lab_fault").set_value(fault.title).run()
        assert fault.about in text_of(app)
        twins, feed = views_of(app)
        assert not any(twin["curve"] for twin in json.loads(twins)["twins"])
        batches.add(feed)
    assert len(batches) == len(FAULTS)
    assert not app.session_state.background.watcher.jobs


def test_the_code_gives_the_curve_and_the_answer_of_a_run_on_ones_own_corpus(
    app, capsys, monkeypatch
):
    monkeypatch.setitem(panel.STEPS, 3, "3 steps")
    app.session_state.lab.settings = LabSettings(steps=3, d_model=16)
    app.session_state.visitor.change(sampling={"method": "probability", "seed": 5})
    app.selectbox(key="lab_task").set_value("Your corpus").run()
    button(app, "Train").click().run()
    (job,) = app.session_state.background.watcher.jobs.values()
    job.finished.wait()
    app.session_state.code = True
    assert "After 3 steps" in text_of(app.run())
    twins, _, decoder = (json.loads(view).get("twins") for view in views_of(app))

    threads = torch.get_num_threads()
    exec(app.code[0].value, {})
    torch.set_num_threads(threads)
    _, scores, answer = capsys.readouterr().out.split("\n", 2)
    assert scores.split()[:2] == ["none", twins[0]["loss"]]
    assert len(twins[0]["curve"]) == 3
    assert re.findall("[a-z]+", answer) == re.findall("[a-z]+", decoder[0]["text"]) != []
    assert "over 31 tokens" in text_of(app.text_input(key="lab_text").set_value("a " * 99).run())

    app.session_state.lesson = LessonPlace(name="bugs", step=3)  # whose task is to train
    assert "✓ Done." in text_of(app.run())
    assert "✓ Done." not in text_of(app.number_input(key="lab_seed").set_value(1).run())


def test_a_change_replaces_the_faulty_run_and_leaving_the_page_ends_both(app):
    watcher = button(app, "Train").click().run().session_state.background.watcher
    healthy, first = watcher.jobs.values()
    app.pills(key="lab_fault").set_value("No <end>").run()
    same, second = watcher.jobs.values()
    assert same is healthy
    go_to(app, "tokens")
    assert all(job.finished.wait(30) and job.failed for job in (healthy, first, second))


def test_a_corpus_too_small_says_so_and_leaves_the_controls(app):
    app.session_state.visitor.wish = Wish(
        Config(corpus={"paths": "a"}), Corpus.from_pairs([("a", "b")])
    )
    assert "needs 10 pairs" in text_of(app.selectbox(key="lab_task").set_value("Your corpus").run())
    assert "Error" not in text_of(app.selectbox(key="lab_task").set_value("Dates").run())


def test_a_twin_that_trains_alone_shows_its_progress():
    bench = SimpleNamespace(experiment=SimpleNamespace(settings=LabSettings(fault="no-end")))
    runs = {"none": Run(LabSettings(), (1.0,) * 30, (), b""), "no-end": None}
    assert "goes first: step 30" in live._takeaway(bench, runs, busy=True)

"""The Plan tab, without a browser."""

import gc
import json
import weakref

import pytest

from benchmarks.session import finish_work, go_to, start
from tests.app.test_pages import button, text_of, views_of


class Visit:
    """AppTest forgets which tab is open, so this opens it again for every run."""

    def __init__(self, **settings):
        self.app = start()
        self.you = self.app.session_state.visitor
        self.you.change(**settings)
        self.app.session_state.memory_tab = "Plan"
        finish_work(go_to(self.app, "memory"))

    def run(self):
        self.app.session_state.memory_tab = "Plan"
        return text_of(self.app.run())

    def press(self, label):
        button(self.app, label).click()
        return self.run()

    @property
    def card(self):
        return next(c for c in json.loads(views_of(self.app)[0])["cards"] if c["chosen"])


@pytest.mark.parametrize("by", ["tokens", "memory"])
def test_the_code_and_the_used_plan_give_what_is_shown(by, capsys):
    visit = Visit(memory={"device": "cuda"}, batching={"src_max": 40})
    visit.app.session_state.code, visit.app.session_state.plan_by = True, by
    text = visit.run()
    assert "Your limits (src_max 40) fit" in text
    assert "(estimate)" not in text + views_of(visit.app)[0]
    exec(visit.app.code[-1].value, {})
    printed = capsys.readouterr().out.splitlines()
    assert len(printed) > 5
    assert [line for line in printed if line.removeprefix("- ") not in text] == []

    card = visit.card
    assert visit.press("Use this plan") == text
    assert button(visit.app, "This plan is in use").disabled
    assert card["figures"]["batches"] == str(len(visit.you.pipe.loader()))
    assert (visit.you.pipe.config.batching.max_memory is None) == (by == "tokens")


def test_every_tab_assumes_the_same_device_and_a_telling_one_is_offered():
    visit = Visit()
    text = visit.run()
    assert "In 8.00 GiB" in text
    assert "Memory is not what limits a batch" in text
    assert "is the largest budget whose worst" in visit.press("Try a smaller device")
    assert "Try a smaller device" not in [each.label for each in visit.app.button]


def test_an_overflow_leads_to_the_plan():
    visit = Visit(memory={"capacity": "2GiB"})
    visit.app.session_state.memory_tab = "Every batch"
    button(visit.app.run(), "Find batches that fit").click()
    visit.app.session_state.memory_tab = "Every batch"
    assert "In 2.00 GiB (estimate): batches of" in text_of(visit.app.run())


def test_limits_from_a_used_plan_do_not_bind_a_larger_device():
    visit = Visit(batching={"document_tokens": 1024}, memory={"capacity": "2GiB"})
    assert "do not fit even one to a batch" in visit.run()
    visit.press("Use this plan")
    assert visit.you.pipe.config.batching.trg_max
    visit.app.select_slider(key="memory.capacity").set_value(16 << 30)
    assert "with no limits" in visit.run()


def test_a_plan_is_kept_on_its_page_and_let_go_on_leaving():
    visit = Visit()
    plan = weakref.ref(visit.app.session_state.background.steps["plan"][1])
    visit.run()
    gc.collect()
    assert plan() is not None
    go_to(visit.app, "home")
    gc.collect()
    assert plan() is None


def test_a_model_that_does_not_fit_offers_one_that_does():
    visit = Visit(memory={"capacity": "1GiB"})
    assert "The model alone does not fit" in visit.run()
    assert "In 1.00 GiB (estimate): batches of" in visit.press("Use the small model")


def test_a_preset_chosen_here_has_its_name_on_the_other_tabs():
    visit = Visit(model={"d_ff": 64})  # which a GRU ignores
    visit.app.selectbox(key="model").set_value("gru-tiny")
    visit.run()
    visit.app.session_state.memory_tab = "Ledger"
    assert "gru-tiny, fp32, cpu" in text_of(visit.app.run())

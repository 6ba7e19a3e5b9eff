"""The Audit page without a browser."""

import json
import re

import pytest

from benchmarks.session import finish_work, go_to, start
from enc2dec import Config, Corpus, read_corpus, sample_corpus
from enc2dec.audit.example import SLIPPED, dirtied_sample
from enc2dec.corpus import Upload
from enc2dec.ui.wishes import Wish
from enc2dec.ui.work import background
from tests.app.test_pages import NUMBER, button, text_of, views_of

TABS = ["Findings", "Translation scores", "Alignment slips", "Clean"]
SAMPLE = sample_corpus()


class Visit:
    def __init__(self, tab="Findings", corpus=None):
        self.app, self.tab = start(), tab
        if corpus:
            config = Config(corpus={"paths": ["a.tsv"]}, tokenizer={"kind": "char"})
            self.app.session_state.visitor.wish = Wish(config, corpus)
        finish_work(go_to(self.app, "audit"))
        self.run()

    def run(self, wait=True):
        """AppTest forgets which tab is open, and has no timer to collect a job with."""
        while True:
            self.app.session_state.audit_tab, self.app.session_state.code = self.tab, True
            self.app.run()
            if not (wait and (job := self.app.session_state.background.job)):
                return text_of(self.app)
            job.finished.wait()

    def upload(self, role, action, **files):
        reads = self.app.session_state.audit_bench.reads
        for side, (name, lines) in files.items():
            content = "".join(f"{line}\n" for line in lines).encode()
            self.app.file_uploader(key=f"audit_{role}_{side}_{reads}").upload(name, content)
        button(self.app, action).click()
        return self.run()

    @property
    def view(self):
        return json.loads(views_of(self.app)[0])

    @property
    def findings(self):
        return {finding["code"]: finding for finding in self.view["findings"]}


def test_the_opening_example_says_what_it_is_and_its_faults_are_found():
    visit = Visit()
    assert "put into a copy of the built-in sample on purpose" in text_of(visit.app)
    planted = {"slip", "mojibake", "escapes", "duplicate", "copy", "empty", "overlap"}
    assert planted < set(visit.findings)
    assert "‹200B›" in visit.findings["invisible-character"]["pairs"][0]["src"]
    for finding in visit.findings.values():
        assert sum(mark["count"] for mark in finding["marks"]) == finding["count"]
        assert len(finding["pairs"]) == min(finding["count"], 100)
    assert dirtied_sample()[0].digest == dirtied_sample()[0].digest != dirtied_sample(1)[0].digest


def test_each_tabs_code_gives_the_numbers_shown(capsys):
    visit = Visit()
    visit.app.session_state.visitor.change(tokenizer={"kind": "char", "vocab_size": None})
    for visit.tab in TABS[1:]:
        shown = re.findall(NUMBER, visit.run().replace(",", "") + json.dumps(visit.view))
        exec(visit.app.code[0].value, {})
        printed = re.findall(NUMBER, capsys.readouterr().out)
        assert printed
        assert set(printed) <= set(shown)


def test_the_slip_is_drawn_with_its_true_translations_after_the_repair():
    visit = Visit()
    message, visit.tab = visit.findings["slip"]["message"], "Alignment slips"
    visit.run()
    (slip,) = visit.view["slips"]
    assert slip["offset"] == -1
    assert slip["title"].lower() in message
    assert slip["share"] * len(dirtied_sample()[0]) == pytest.approx(SLIPPED, abs=5)
    truth = {src[:300]: trg for src, trg in zip(SAMPLE.src, SAMPLE.trg, strict=True)}
    right = {
        when: sum(truth.get(line["src"]) == line[when] for line in slip["lines"])
        for when in ("before", "after")
    }
    assert right["after"] > right["before"]


def test_choosing_rules_changes_the_losses_and_the_files():
    visit = Visit("Clean")
    visit.app.toggle(key="audit_every_rule").set_value(True)
    visit.run()
    visit.app.pills(key="audit_repairs").set_value([])
    visit.app.pills(key="audit_filters").set_value(["duplicate"])
    visit.run()
    corpus, cleaning = dirtied_sample()[0], visit.app.session_state.audit_bench.held["Cleaning"][1]
    distinct = list(dict.fromkeys(zip(corpus.src, corpus.trg, strict=True)))
    assert visit.view["totals"] == [len(distinct), 0, len(corpus) - len(distinct)]
    kept = read_corpus(Upload("clean.tsv", cleaning.file("clean.tsv")))
    assert [(pair.src, pair.trg) for pair in kept] == distinct
    assert cleaning.file("rejected.jsonl").count(b"\n") == len(corpus) - len(distinct)


def test_the_cleaned_corpus_can_be_used_on_every_page():
    pairs = [(pair.src, pair.trg) for pair in list(SAMPLE)[:30]]
    visit = Visit("Clean", Corpus.from_pairs([*pairs, pairs[0], ("R&amp;D costs", "Coûts de R&D")]))
    button(visit.app, "Use the cleaned corpus").click()
    visit.run(wait=False)
    finish_work(visit.app)
    corpus = visit.app.session_state.visitor.pipe.corpus
    assert [(pair.src, pair.trg) for pair in corpus] == [*pairs, ("R&D costs", "Coûts de R&D")]
    assert "keeps 31, repairing 0 of them, and rejects 0" in visit.run()
    assert "Use the cleaned corpus" not in [each.label for each in visit.app.button]


def test_a_limit_is_audited_though_the_default_bpe_is_not():
    visit = Visit()
    assert "over-limit" not in visit.findings
    visit.app.session_state.visitor.change(batching={"src_max": 30})
    visit.run()
    assert visit.findings["over-limit"]["count"]


def test_your_corpus_is_audited_against_an_uploaded_set_and_a_bad_one_changes_nothing():
    visit = Visit(corpus=Corpus.from_pairs(list(SAMPLE)[:30]))
    assert "given pairs" in text_of(visit.app)
    assert "overlap" not in visit.findings
    visit.upload(
        "set", "Add this set", src=("v.en", SAMPLE.src[29:40]), trg=("v.fr", SAMPLE.trg[29:40])
    )
    assert [pair["line"] for pair in visit.findings["overlap"]["pairs"]] == [30]
    assert "w.en" in visit.upload("set", "Add this set", src=("w.en", [""]))
    assert visit.app.session_state.visitor.error
    assert visit.findings["overlap"]["count"] == 1
    button(visit.app, "Remove").click()
    visit.run()
    assert "overlap" not in visit.findings


def test_an_unclear_set_is_asked_about():
    rows = [f"{pair.src}\t{pair.trg}\t{pair.trg.upper()}" for pair in list(SAMPLE)[:3]]
    visit = Visit(corpus=Corpus.from_pairs(list(SAMPLE)[:30]))
    asked = visit.upload("set", "Add this set", src=("v.tsv", ["en\tfr\tde", *rows]))
    assert "v.tsv: it is not clear which two" in asked
    button(visit.app, "Read").click()
    visit.run()
    assert "against=[read_corpus('v.tsv', src=" in visit.app.code[0].value
    assert {"overlap", "overlap-one-side"} & set(visit.findings)


def test_a_long_audit_is_a_job_that_can_be_stopped_and_resumed(monkeypatch, jobs_held):
    visit = Visit()
    monkeypatch.setattr(background, "INLINE_CHARACTERS", 0)
    config = Config(corpus={"paths": ["a.tsv"]}, tokenizer={"kind": "char"})
    visit.app.session_state.visitor.wish = Wish(config, Corpus.from_pairs([("stop", "halte")] * 3))
    with jobs_held():
        assert "Auditing" in visit.run(wait=False)
        button(visit.app, "Stop").click()
        assert "Stopped" in visit.run()
    button(visit.app, "Resume").click()
    visit.run()
    assert visit.findings["duplicate"]["count"] == 2


@pytest.mark.parametrize("text", [b"a\tb\n", b"One side only.\nOne side only.\n"])
def test_every_tab_copes_with_an_odd_corpus(text):
    visit = Visit(corpus=read_corpus(Upload("a.txt", text)))
    for visit.tab in TABS:
        assert "Error" not in visit.run()
        assert any(
            "e2d-takeaway" in block.proto.body
            for block in visit.app.tabs[TABS.index(visit.tab)].get("html")
        )

"""The tabs that compare tokenizers and sizes, without a browser."""

import json
import re

import pytest

from benchmarks.session import finish_work, go_to, start
from enc2dec import Config, Corpus, sweep_sizes, train_tokenizer
from enc2dec.ui.wishes import Wish
from enc2dec.ui.work import background
from tests.app.test_pages import NUMBER, button, text_of, views_of

TABS = [
    ("vocabulary", "Choose a size"),
    ("vocabulary", "Shared or separate"),
    ("tokens", "Side by side"),
    ("tokens", "On the corpus"),
]


class Visit:
    """AppTest forgets which tab is open, so this opens it again for every run."""

    def __init__(self, page, tab, pairs=None, candidates=("gpt2", "word"), **tokenizer):
        self.app, self.key, self.tab = start(), f"{page}_tab", tab
        self.you = self.app.session_state.visitor
        if pairs:
            config = Config(corpus={"paths": ["a.tsv"]}, tokenizer=tokenizer)
            self.you.wish = Wish(config, Corpus.from_pairs(pairs))
        else:
            self.you.change(tokenizer=tokenizer)
        finish_work(go_to(self.app, page))
        self.app.session_state.candidates = list(candidates)

    def run(self):
        self.app.session_state[self.key] = self.tab
        return text_of(self.app.run())

    @property
    def job(self):
        return self.app.session_state.background.job

    @property
    def rows(self):
        return {row["name"]: row for row in json.loads(views_of(self.app)[0])["rows"]}


@pytest.fixture
def on_disk(sample, tmp_path, monkeypatch):
    """Some pairs, which a snippet will find in a.tsv."""
    pairs = [(pair.src, pair.trg) for pair in list(sample)[:60]]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.tsv").write_text("".join(f"{src}\t{trg}\n" for src, trg in pairs), "utf-8")
    return pairs


@pytest.mark.parametrize("tokenizer", [{}, {"kind": "word", "shared": True}], ids=["bpe", "word"])
@pytest.mark.parametrize(("page", "tab"), TABS)
def test_show_the_code_gives_the_numbers_shown(page, tab, tokenizer, on_disk, capsys):
    visit = Visit(page, tab, on_disk, vocab_size=400, **tokenizer)
    visit.app.session_state.code = True
    text = visit.run()
    assert ("the default BPE" in text) == (page == "vocabulary" and bool(tokenizer))
    exec(visit.app.code[0].value, {})

    drawn = re.sub(r"(?<=\d),(?=\d{3})", "", text + " ".join(views_of(visit.app)))
    shown, printed = set(re.findall(NUMBER, drawn)), re.findall(NUMBER, capsys.readouterr().out)
    shares = [float(number[:-1]) for number in shown if number.endswith("%")]
    assert len(printed) > 3
    for number in printed:
        if number.endswith("%"):  # pages round a share to whole or tenths of percents
            assert min(abs(share - float(number[:-1])) for share in shares) <= 0.5
        else:
            assert number in shown


@pytest.mark.parametrize(
    "pairs", [[("a", "b")], [("", "x"), ("ab" * 4000, "שלום 🦉")] + [("a a", "b")] * 12]
)
@pytest.mark.parametrize(("page", "tab"), TABS)
def test_an_odd_corpus_still_gets_a_picture_and_a_takeaway(page, tab, pairs):
    visit = Visit(page, tab, pairs, ("subword-nmt", "sp-unigram"), kind="char", vocab_size=30)
    assert "Error" not in visit.run()
    assert views_of(visit.app)
    assert any('class="e2d-takeaway' in html.proto.body for html in visit.app.main.get("html"))


def test_the_button_applies_the_suggestion(sample):
    size = sweep_sizes(sample).suggestion.size
    visit = Visit("vocabulary", "Choose a size", kind="char")
    visit.run()
    button(visit.app, f"Use a BPE of {size:,} tokens").click()
    assert f"{size:,} is the suggested size" in visit.run()
    assert (visit.you.pipe.src_tok.kind, len(visit.you.pipe.src_tok)) == ("bpe", size)


def test_a_brought_tokenizer_is_compared_and_gives_way_to_a_trained_one(on_disk, capsys):
    tok = train_tokenizer(["The students"], kind="char")
    tok.save("*a* <b>.json")
    visit = Visit("tokens", "Side by side", on_disk, candidates=())
    visit.you.brought["*a* <b>.json"] = tok
    visit.you.choose("*a* <b>.json", "src", "trg")
    visit.app.session_state.code = True
    visit.run()
    exec(visit.app.code[0].value, {})
    count = visit.rows["*a* <b>.json (brought)"]["count"]
    assert f"*a* <b>.json (brought) {count} False" in capsys.readouterr().out

    visit.key, visit.tab = "vocabulary_tab", "Shared or separate"
    go_to(visit.app, "vocabulary")
    assert "this is the default BPE" in visit.run()
    button(visit.app, "Use one BPE for both sides").click()
    assert "this is the default BPE" not in visit.run()
    assert visit.you.pipe.src_tok is visit.you.pipe.trg_tok is not tok


def test_a_candidate_that_cannot_be_trained_leaves_the_others():
    visit = Visit("tokens", "Side by side", kind="char", vocab_size=100)
    visit.you.brought["yours"] = train_tokenizer(["ab"], kind="char")
    visit.run()
    assert "smallest vocab_size" in visit.rows["gpt2"]["error"]
    assert [name for name, row in visit.rows.items() if "count" in row] == [
        *("yours", "yours (brought)", "word")
    ]
    visit.app.text_input(key="tokens_text").set_value("")
    assert "There is no text" in visit.run()
    visit.app.text_input(key="tokens_text").set_value("a" * 900)
    assert "Only the first 500 characters" in visit.run()
    assert visit.rows["yours"]["count"] == 500


def test_large_work_is_a_job_that_can_be_stopped_and_resumed(monkeypatch, jobs_held):
    monkeypatch.setattr(background, "INLINE_CHARACTERS", 0)
    visit = Visit("tokens", "On the corpus", [("stop me", "para")], ["char"])
    assert visit.job is None  # the tab is not open yet
    with jobs_held():
        assert "yours (1 of 2)" in visit.run()
    visit.job.finished.wait()
    with jobs_held():
        assert "char (2 of 2)" in visit.run()
        visit.app.button(key="stop_background").click()
        assert "Stopped" in visit.run()
    assert visit.job is None
    assert ("ratio" in visit.rows["yours"], "ratio" in visit.rows["char"]) == (True, False)

    button(visit.app, "Resume").click()
    with jobs_held():
        visit.run()
    visit.job.finished.wait()
    assert "The shortest is" in visit.run()
    assert visit.rows["char"]["ratio"] == f"{len('para') / len('stop me'):.2f}"

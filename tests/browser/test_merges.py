"""The Merges page in a browser: ties, trees, search, a long run, and the trainer's tab."""

import random
from collections import Counter
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT, server, streamlit_run
from enc2dec import Config, Pipeline, train_tokenizer
from enc2dec.analysis.lazy_run import record_run
from enc2dec.ui.opening import OPENING
from tests.browser.actions import enter, idle, point_at, takeaway

MARKUP = "<img src=x> *x* <img src=x> *x*"


def step_to(page, step):
    page.get_by_role("slider", name="Step").fill(str(step))


def made(page):
    return page.locator(".status b").first


def test_the_textbook_shows_each_tools_pick_and_a_words_tree(visit, url):
    page = visit(f"{url}/merges")
    page.get_by_text("Textbook").click()
    expect(page.locator(".words .word")).to_have_text(["low×5", "lower×2", "newest×6", "widest×3"])
    expect(page.locator(".tie .caption")).to_contain_text("A tie of 2 pairs")
    expect(page.locator(".pick .pair")).to_have_text(["es", "st"])
    expect(page.locator(".pick").last).to_contain_text("subword-nmt")
    expect(page.locator(".view")).to_be_in_viewport(ratio=1)

    page.locator(".words .word", has_text="lower").click()
    expect(page.locator(".tree button bdi")).to_have_text(["lo", "low", "er", "lower"])
    page.locator(".tree button").nth(1).click()
    expect(made(page)).to_have_text("4")
    expect(page.locator(".tree .later bdi")).to_have_text(["er", "lower"])
    expect(page.locator(".words .word").nth(1).locator(".chip")).to_have_text(["low", "e", "r"])


def test_search_and_the_length_curve_move_the_player(visit, url):
    pipe = Pipeline(OPENING)
    tok, page = pipe.src_tok, visit(f"{url}/merges")
    page.get_by_label("Find a token").fill(" and")
    expect(made(page)).to_have_text(str(1 + ["".join(pair) for pair in tok.merges].index(" and")))
    page.get_by_label("Find a token").fill("qqq")
    expect(page.get_by_text("No merge made a token")).to_be_visible()

    plot = page.locator(".plot").bounding_box()
    page.mouse.click(plot["x"] + plot["width"] - 0.01, plot["y"] + 20)
    assert int(made(page).inner_text()) > 0.98 * len(tok.merges)
    step_to(page, len(tok.merges))
    expect(page.locator(".status b").last).to_have_text(f"{len(pipe.side('src').ids.ids):,}")


@pytest.fixture
def long_run(tmp_path):
    """Lines of one word each, and a server that opens on them with 12,000 tokens."""
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghijklmnop", k=8)) for _ in range(4000)] * 2
    (tmp_path / "a.tsv").write_text("".join(f"{word}\tx\n" for word in words))
    config = Config(corpus={"paths": str(tmp_path / "a.tsv")}, tokenizer={"vocab_size": 12_000})
    with server(streamlit_run(ROOT / "app.py"), env={"ENC2DEC_START": config.to_toml()}) as url:
        yield words, url


def test_a_late_tie_in_a_long_run_is_counted_on_request(visit, long_run):
    words, url = long_run
    tok = train_tokenizer(words, vocab_size=12_000)
    earlier = tok.at_size(len(tok) - len(tok.merges) + 9000)
    counts = Counter(pair for word in words for pair in pairwise(earlier.tokenize(word)))
    top = max(counts.values())
    level = [pair for pair, count in counts.items() if count == top]

    page = visit(f"{url}/merges")
    expect(takeaway(page)).to_contain_text(f"With {len(tok.merges):,} merges")
    step_to(page, 9000)
    expect(page.locator(".winner .chip")).to_have_text(tok.merges[9000])
    expect(page.locator(".pick")).to_have_count(0)
    page.get_by_role("button", name="What would each tool pick?").click()
    expect(page.locator(".tie .caption")).to_contain_text(f"A tie of {len(level):,} pairs")
    expect(page.locator(".pick", has_text="subword-nmt").locator(".chip")).to_have_text(max(level))
    expect(made(page)).to_have_text("9,000")


def test_typed_text_stays_text(visit, url):
    page = visit(f"{url}/merges")
    page.get_by_text("Your text").click()
    enter(page, "Text to train on", MARKUP)
    expect(page.locator(".words .word").first).to_have_text("<×1")
    page.get_by_role("tab", name="Inside the trainer").click()
    enter(page, "A tiny text", MARKUP)
    expect(page.locator(".weight")).to_have_text(["×2"] * 3)
    step_to(page, len(record_run(MARKUP).frames) - 1)
    expect(page.locator(".slots .chip")).to_have_text(["▁<img", "▁src=x>", "▁*x*"])


def test_the_trainer_leaves_a_stale_position_and_drops_it_at_the_recount(visit, url):
    page = visit(f"{url}/merges")
    page.get_by_role("tab", name="Inside the trainer").click()
    expect(page.locator(".story")).to_contain_text("The only pass")
    expect(page.locator(".view")).to_be_in_viewport(ratio=1)
    enter(page, "A tiny text", "abc ab ab bc")
    expect(page.locator(".weight")).to_have_text(["×1", "×2", "×1"])
    idle(page)

    record = page.locator(".record", has=page.locator(".pair", has_text="bc")).first
    step_to(page, 1)
    expect(page.locator(".story")).to_contain_text("scaled down")
    expect(record.locator(".tally")).to_have_text("2")
    step_to(page, 3)
    expect(record.locator(".tally")).to_have_text("?")
    expect(record.locator(".stale")).to_have_text("0:2,3")
    step_to(page, 4)
    expect(record.locator(".tally")).to_have_text("1")
    expect(record.locator(".dropped")).to_have_text("0:2,3")

    point_at(record.get_by_text("2:1,2"))
    expect(page.locator(".bits b")).to_have_text(["00000002", "0001", "0002"])
    expect(page.locator(".slots .lit")).to_have_text(["b", "c"])
    enter(page, "A tiny text", "x" * 40)
    expect(page.locator(".e2d-error")).to_contain_text("has 40 characters")


def test_byte_level_merges_are_drawn_as_characters_and_hex(visit, url):
    page = visit(f"{url}/merges")
    page.get_by_role("combobox", name="Style").click()
    page.get_by_role("option", name="Style: gpt2").click()
    page.get_by_text("Target", exact=True).click()
    enter(page, "Your words", "é%")
    expect(page.locator(".words .chip")).to_have_text(["‹C3›", "‹A9›", "%"])
    page.get_by_label("Find a token").fill("é")
    expect(page.locator(".words .chip")).to_have_text(["é", "%"])


def test_a_size_with_no_room_for_merges_says_so(visit, url):
    page = visit(f"{url}/merges")
    page.get_by_role("slider", name="Vocabulary size").press("Home")
    expect(takeaway(page)).to_contain_text("no room for a merge")
    expect(page.locator(".status")).to_have_text("0of 0 merges made")

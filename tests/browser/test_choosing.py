"""The tabs that compare tokenizers and sizes, in a browser."""

from playwright.sync_api import expect

from enc2dec import sweep_sizes
from tests.browser.actions import enter, go_to, idle, point_at, takeaway, upload
from tests.browser.test_views import MARKUP, tsv


def open_tab(page, name, picture):
    page.get_by_role("tab", name=name).click()
    expect(page.locator(picture)).to_be_in_viewport(ratio=1)
    expect(takeaway(page)).to_be_in_viewport(ratio=1)
    idle(page)


def test_the_suggested_size_and_sharing_are_one_click_each(visit, url, sample):
    size = sweep_sizes(sample).suggestion.size
    page = visit(f"{url}/vocabulary")
    open_tab(page, "Choose a size", ".st-key-sweep .js-plotly-plot")
    page.get_by_role("button", name=f"Use {size:,} tokens").click()
    expect(takeaway(page)).to_contain_text(f"{size:,} is the suggested size")
    expect(page.get_by_role("slider", name="Vocabulary size")).to_have_attribute(
        "aria-valuetext", f"{size:,}"
    )
    open_tab(page, "Shared or separate", ".st-key-sharing .js-plotly-plot")
    page.get_by_role("button", name="Use one BPE for both sides").click()
    expect(page.get_by_role("button", name="Use a BPE for each side")).to_be_visible()


def test_hover_lights_the_same_characters_under_every_tokenizer(visit, url):
    page = visit(f"{url}/tokens")
    enter(page, "Text", "the house")
    expect(takeaway(page)).to_contain_text("9 characters in")
    open_tab(page, "Side by side", ".st-key-rivals .view")
    rows = page.locator(".rival")
    point_at(rows.filter(has_text="word").last.locator(".chip", has_text="house"))
    expect(rows.last.locator(".chip.lit")).to_have_text(list("house"))
    open_tab(page, "On the corpus", ".st-key-scores .view")


def test_a_changed_line_is_marked_stays_text_and_opens_on_home(visit, url):
    page = visit(f"{url}/corpus")
    upload(page, tsv(f"sun\tsol\ntwo  spaces\tdos\n{MARKUP}\tmar\n"))
    expect(takeaway(page)).to_contain_text("3 pairs")
    go_to(page, "Tokens")
    open_tab(page, "On the corpus", ".st-key-scores .view")
    page.locator("button.score", has=page.get_by_text("word", exact=True)).click()
    expect(page.get_by_text("word: 2 of 6 lines come back changed", exact=True)).to_be_visible()
    expect(page.locator(".loss").first.locator("del")).to_have_text("␣")
    kept = page.locator(".loss").last.locator(".changes > :not(ins)").all_text_contents()
    assert "".join(kept).replace("␣", " ") == MARKUP
    page.get_by_role("button", name="Open line 2").click()
    expect(page.get_by_label("Source", exact=True)).to_have_value("two  spaces")

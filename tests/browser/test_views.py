"""What only a browser can show: hover, players, direction, and text that must stay text."""

from playwright.sync_api import expect

from enc2dec import Config
from tests.browser.actions import enter, go_to, point_at, takeaway, upload

MARKUP = "$3 or $4 *x* :smile: a->b <s> ![](x) <img src=x>"


def tsv(text, name="a.tsv"):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_hover_lights_a_token_in_every_stage(visit, url):
    page = visit(url)
    point_at(page.locator(".chip", has_text="␣suis").first)
    index = page.locator(".id.lit").inner_text()
    expect(page.locator(".span.lit")).to_have_text(" suis")
    expect(page.locator(".chip.lit")).to_have_text(["␣suis"] * 3)
    expect(page.locator(".cell.lit")).to_have_text([index] * 2)


def test_the_pair_and_the_settings_carry_across_pages(visit, url):
    page = visit(url)
    enter(page, "Target", "abc")
    page.get_by_text("char", exact=True).click()
    expect(takeaway(page)).to_contain_text("14 tokens and the target 3.")
    for title in ("Shifting", "Home", "Shifting"):
        go_to(page, title)
        expect(page.get_by_label("Target", exact=True)).to_have_value("abc")
    expect(takeaway(page)).to_contain_text("3 target tokens, 4 scored predictions")

    go_to(page, "Padding")
    page.locator("button.card", has_text="bucket").click()
    expect(takeaway(page)).to_contain_text("shuffling makes it")
    go_to(page, "Truncation and memory")
    expect(page.get_by_role("slider", name="Rows in a batch")).to_have_attribute(
        "aria-valuetext", "32"
    )
    page.get_by_text("More settings").click()
    with page.expect_download() as download:
        page.get_by_text("Save all settings").click()
    saved = Config.load(download.value.path())
    assert (saved.tokenizer.kind, saved.batching.order) == ("char", "bucket")

    other = visit(f"{url}/padding")
    other.get_by_text("More settings").click()
    other.locator("input[type=file]").set_input_files(download.value.path())
    expect(takeaway(other)).to_contain_text("shuffling makes it")


def test_the_merges_player_plays_pauses_steps_and_resegments(visit, url):
    page = visit(f"{url}/merges")
    enter(page, "Your words", "the")
    pieces, made = page.locator(".words .chip"), page.locator(".status b").first
    expect(pieces).to_have_text(["t", "h", "e"])
    expect(page.locator(".entry")).to_have_count(7)
    page.get_by_role("button", name="Step forward").click()
    expect(made).to_have_text("1")
    page.get_by_role("button", name="Play").click()
    expect(pieces).to_have_text(["t", "he"])
    page.get_by_role("button", name="Pause").click()
    paused = made.inner_text()
    page.wait_for_timeout(1500)
    page.get_by_role("button", name="Step back").click()
    expect(made).to_have_text(str(int(paused) - 1))


def test_bytes_group_under_their_character_and_order_is_the_tensors(visit, url):
    page = visit(f"{url}/tokens")
    owl = page.locator(".bytes", has_text="🦉")
    expect(owl.locator(".chip")).to_have_text(["0xF0", "0x9F", "0xA6", "0x89"])

    go_to(page, "Corpus")
    upload(page, tsv("x\tשלום עולם 12\n" * 3))
    expect(takeaway(page)).to_contain_text("3 pairs")
    go_to(page, "Shifting")
    chips = page.locator("tr").nth(1).locator(".chip")
    expect(chips).to_have_text(["<start>", "שלום", "␣עולם", "␣12"])
    lefts = [chip.bounding_box()["x"] for chip in chips.all()]
    assert lefts == sorted(lefts)


def test_text_stays_text_and_visitors_see_only_their_own(visit, url):
    one, two = visit(f"{url}/corpus"), visit(f"{url}/corpus")
    upload(one, tsv(f"{MARKUP}\t5\xa0kg\n"))
    upload(two, tsv("sun\tsol\n"))
    expect(one.locator(".st-key-pairs td")).to_have_text(["1", MARKUP, "5⍽kg"])
    expect(two.locator(".st-key-pairs td")).to_have_text(["1", "sun", "sol"])

    upload(two, tsv("a\tb\nc\td\te\nf\tg\n", name="*x* $1$ :smile:.tsv"))
    expect(two.locator(".e2d-error")).to_contain_text("*x* $1$ :smile:.tsv, line 2")
    expect(two.locator(".st-key-pairs td")).to_have_text(["1", "sun", "sol"])
    go_to(one, "Home")
    expect(one.locator(".text").first).to_contain_text("…")  # so long a row is folded
    one.locator("button.fold").first.click()
    expect(one.locator(".text").first).to_have_text(MARKUP)

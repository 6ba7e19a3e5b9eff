"""The Audit page and the saved report in a real browser, with text that tries to be markup."""

from playwright.sync_api import expect

from enc2dec import read_corpus, sample_corpus
from tests.browser.actions import choose_file, go_to, takeaway, upload

HOSTILE = "</script><img src=x onerror=alert(1)> <!-- $3 or $4 *x* :smile: ![](x) \u202eab"
DRAWN = HOSTILE.replace("\u202e", "‹202E›")


def hostile_files(folder):
    """Unequal, with the hostile text on line 1."""
    sample, paths = sample_corpus(), [folder / "<img src=x>.en", folder / "t.fr"]
    sides = [HOSTILE, *sample.src[:220]], ["Bonjour.", *sample.trg[:150], *sample.trg[151:220]]
    for path, lines in zip(paths, sides, strict=True):
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return paths


def open_finding(page, code):
    finding = page.locator(f'details[data-name^="{code} "]')
    finding.locator("summary .badge").click()
    return finding


def test_the_saved_report_draws_itself_and_fetches_nothing(new_tab, cli, tmp_path):
    assert cli("audit", *hostile_files(tmp_path), "--html", tmp_path / "a.html")[0] == 1
    page, trouble = new_tab(), []
    for event in ("request", "pageerror", "dialog", "console"):
        page.on(event, lambda what: trouble.append(getattr(what, "url", what)))
    page.goto((tmp_path / "a.html").as_uri())
    expect(page.locator("h1")).to_have_text("Audit of <img src=x>.en + t.fr")
    expect(open_finding(page, "invisible-character").locator(".passage.src")).to_have_text(DRAWN)
    expect(page.locator(".slipped .right").first).to_be_visible()
    page.locator(".histogram button:enabled").last.click()
    expect(page.get_by_text("Scores from")).to_be_visible()
    assert page.locator("img").count() == 0
    assert trouble == [(tmp_path / "a.html").as_uri()]


def test_unequal_files_are_audited_cleaned_and_followed_home(visit, url, tmp_path):
    page = visit(f"{url}/audit")
    expect(page.locator("details.finding").nth(5)).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="more notes").click()
    expect(page.locator("details.finding.note").first).to_be_visible()
    page.get_by_role("button", name="Unequal files").click()
    boxes = page.get_by_test_id("stPopoverBody").locator("input[type=file]")
    for number, path in enumerate(hostile_files(tmp_path)):
        choose_file(boxes.nth(number), path)
    page.get_by_role("button", name="Audit these files").click()
    expect(takeaway(page)).to_contain_text("<img src=x>.en + t.fr")
    expect(open_finding(page, "uneven")).to_contain_text("has 221 lines but t.fr has 220")

    page.get_by_role("tab", name="Clean").click()
    for name in ("clean.en", "clean.fr", "rejected.jsonl"):
        with page.expect_download() as download:
            page.get_by_role("button", name=name).click()
        download.value.save_as(tmp_path / name)
    kept = read_corpus(tmp_path / "clean.en", tmp_path / "clean.fr")
    assert len(kept) + (tmp_path / "rejected.jsonl").read_bytes().count(b"\n") == 221
    expect(takeaway(page)).to_contain_text(f"keeps {len(kept)},")

    page.get_by_role("tab", name="Findings").click()
    finding = open_finding(page, "invisible-character")
    expect(finding.locator(".passage.src")).to_have_text(DRAWN)
    finding.get_by_role("button", name="Open line 1").click()
    expect(page.locator('input[aria-label="Source"]')).to_have_value(HOSTILE)


def test_a_line_of_your_own_corpus_opens_on_home_by_its_number(visit, url):
    rows = ["src\ttrg", "Good day\tBonjour", "", "R&amp;D\tLa recherche", "The sea\tLa mer"]
    page = visit(f"{url}/corpus")
    upload(page, {"name": "a.tsv", "mimeType": "text/plain", "buffer": "\n".join(rows).encode()})
    expect(takeaway(page)).to_contain_text("3 pairs")
    go_to(page, "Audit")
    open_finding(page, "escapes").get_by_role("button", name="Open line 4").click()
    expect(page.locator('input[aria-label="Source"]')).to_have_value("R&amp;D")
    expect(page.locator('input[aria-label="Or corpus line"]')).to_have_value("4")

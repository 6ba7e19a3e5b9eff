"""The whole pipeline on a real corpus. What is drawn is compared with the library's answers."""

from playwright.sync_api import expect

from enc2dec import ModelSpec, make_loader, predict_memory, train_tokenizer
from enc2dec.text import byte_size, percent
from tests.browser.actions import enter, go_to, idle, takeaway, tensor, upload


def unpadded(ids, lengths):
    return [row[:length] for row, length in zip(ids.tolist(), lengths.tolist(), strict=True)]


def test_upload_train_and_visit_every_page(visit, url, data, multi30k):
    src_tok, trg_tok = (
        train_tokenizer(side, vocab_size=8000) for side in (multi30k.src, multi30k.trg)
    )
    loader = make_loader(multi30k, src_tok, trg_tok, batch_size=32)
    padding, batches = loader.plan.padding_share, list(loader)

    page = visit(f"{url}/corpus")
    upload(page, data / "multi30k/train.en.gz", data / "multi30k/train.de.gz")
    expect(takeaway(page)).to_contain_text("29,000 pairs")
    page.get_by_text("More settings").click()
    expect(page.get_by_label("Exact size")).to_have_value("2000")
    enter(page, "Exact size", 8000)
    total = len(trg_tok.encode_all(multi30k.trg).ids)
    expect(page.get_by_role("cell", name=f"{total:,}")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".st-key-lengths .bars .point").first).to_be_visible()

    enter(page, "Search both sides", multi30k.src[7365][:40].upper())
    page.get_by_role("button", name="Open line 7366").click()
    number, batch = next((n, b) for n, b in enumerate(batches) if 7365 in b.indices)
    row = batch.indices.tolist().index(7365)
    expect(takeaway(page)).to_contain_text(f"row {row} of batch {number},")
    expect(page.locator(".text").nth(1)).to_contain_text("⇥")
    assert [1, *trg_tok.encode(multi30k.trg[7365])] in tensor(page, "Decoder input")

    go_to(page, "Shifting")
    expect(page.get_by_label("Source", exact=True)).to_have_value(multi30k.src[7365])
    page.get_by_role("slider", name="Step").fill(str(int(batch.trg_lengths[row]) - 1))
    expect(page.locator(".chip.asked")).to_have_text("<end>")
    scored = page.locator(".mask").nth(2).locator(".row.now .cell.trg")
    expect(scored).to_have_count(int(batch.trg_lengths[row]))

    go_to(page, "Tokens")
    enter(page, "Text", "Two snowboarders unwinding")
    expect(page.locator(".id")).to_have_text(
        list(map(str, src_tok.encode("Two snowboarders unwinding")))
    )

    go_to(page, "Vocabulary")
    expect(takeaway(page)).to_contain_text("With 8,000 ids")
    expect(page.locator(".st-key-counts .ytick").first).to_have_text("␣a")
    word, pieces = page.locator("tbody td").first, page.locator("tbody tr").first.locator(".chip")
    expected = src_tok.tokenize(word.inner_text().replace("␣", " "))
    expect(pieces).to_have_text([token.replace(" ", "␣") for token in expected])

    go_to(page, "Merges")
    for step in (0, 5000, len(src_tok.merges) - 1):
        page.get_by_role("slider", name="Step").fill(str(step))
        winner = [half.replace(" ", "␣") for half in src_tok.merges[step]]
        expect(page.locator(".winner .chip")).to_have_text(winner)

    go_to(page, "Padding")
    expect(takeaway(page)).to_contain_text(f"{percent(padding)} of this epoch is padding")
    expect(page.locator("[data-tensor]")).to_have_count(2)
    assert tensor(page, "Encoder input") == unpadded(batches[0].src, batches[0].src_lengths)
    assert tensor(page, "Target") == unpadded(batches[0].trg_out, batches[0].trg_lengths)

    go_to(page, "Truncation and memory")
    spec = ModelSpec(src_vocab_size=8000, trg_vocab_size=8000)
    peak = max(predict_memory(spec, *b.src.shape, b.trg_in.shape[1]).peak_bytes for b in batches)
    expect(takeaway(page)).to_contain_text(byte_size(peak))
    suggestion = page.get_by_role("button", name="Try limits of")
    limit = int(suggestion.inner_text().split()[-1])
    suggestion.click()
    cut = make_loader(multi30k, src_tok, trg_tok, 32, src_max=limit, trg_max=limit).plan.losses
    expect(page.locator(".e2d-tiles b").first).to_have_text(f"{len(cut.cut):,}")
    idle(page)
    page.get_by_text(f"Cut: {len(cut.cut):,}").click()
    expect(page.get_by_role("button", name=f"Open line {cut.cut[0]}", exact=True)).to_be_visible()


def test_one_click_fetches_a_corpus_and_long_work_can_be_stopped(visit, mirrored_url):
    page = visit(f"{mirrored_url}/corpus")
    sidebar = page.get_by_test_id("stSidebar")
    page.get_by_role("button", name="Fetch NTREX").click()
    expect(sidebar).to_contain_text("1,997 pairs. Federmann, Kocmi, Xin")
    page.get_by_role("button", name="Fetch Multi30k").click()
    expect(sidebar).to_contain_text("29,000 pairs. Elliott, Frank")
    before = takeaway(page).inner_text()

    sidebar.get_by_text("word", exact=True).click()
    expect(page.locator(".e2d-progress")).to_contain_text("counting words")
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.locator(".e2d-progress")).to_have_count(0)
    expect(sidebar.get_by_role("radio", name="bpe")).to_be_checked()
    expect(takeaway(page)).to_have_text(before)

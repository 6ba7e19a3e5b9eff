from playwright.sync_api import expect

from benchmarks.harness import ENC2DEC_APP, ROOT, server
from enc2dec import Pipeline, read_corpus
from enc2dec.classroom.questions import ask
from tests.browser.actions import idle

MARKDOWN = "__a__ `b` :smile: $c$"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).press("Enter")
    idle(page)


def test_a_teachers_lesson_by_keyboard_and_on_a_phone(visit, tmp_path):
    corpus, lesson = tmp_path / "pairs.tsv", tmp_path / "mine.toml"
    corpus.write_text("".join(f"one two {'three ' * n}\t{MARKDOWN}\n" for n in range(9)))
    text = (ROOT / "tests/fixtures/lesson-v1.toml").read_text("utf-8")
    text = text.replace("Set Order to sorted.", f"{MARKDOWN} ![](x) <img src=x>")
    steps = text.split("[[step]]")
    kinds = ("decoder-input", "next-merge")
    asking = [f'\ntitle = "Q"\nquestion = "{kind}"\n' for kind in kinds]
    lesson.write_text("[[step]]".join([*steps[:2], *asking]), "utf-8")
    first, second = (ask(kind, 0, Pipeline(corpus=read_corpus(corpus))) for kind in kinds)

    options = [str(corpus), "--guests", "--lessons", str(lesson), "--port"]
    with server([*ENC2DEC_APP[:-1], *options]) as url:
        page = visit(url)
        card = page.locator(".st-key-lesson_card")
        page.get_by_role("button", name="Lessons").press("Enter")
        press(page, "Lesson 7")
        expect(card).to_contain_text(f"Try it: {MARKDOWN} ![](x) <img src=x>")
        expect(card).to_contain_text("Corpus: pairs.tsv")
        page.get_by_text("sorted", exact=True).click()
        expect(card).to_contain_text("Done.")

        press(page, "Next")
        labels = card.get_by_role("radiogroup").locator("code")
        expect(labels).to_have_text([choice.text for choice in first.choices])
        expect(page.get_by_role("button", name="Next", exact=True)).to_be_focused()
        at, wrong = next(item for item in enumerate(first.choices) if item[1].misconception)
        card.get_by_role("radio").nth(at).press("Space")
        idle(page)
        press(page, "Reveal")
        expect(card).to_contain_text(wrong.misconception)
        expect(page.get_by_text("The decoder sees the source")).to_be_in_viewport(ratio=1)
        assert card.bounding_box()["height"] < 720 / 4

        page.set_viewport_size({"width": 390, "height": 844})
        press(page, "Next")
        press(page, "Reveal")
        expect(card).to_contain_text(second.answer.text)
        merge = second.shown["controls"]["merges_start"] + 1
        expect(page.get_by_text(f"Which pair is merge {merge}?")).to_be_visible()
        assert card.evaluate("card => card.scrollWidth <= card.clientWidth")
        assert card.bounding_box()["height"] < 844 / 2

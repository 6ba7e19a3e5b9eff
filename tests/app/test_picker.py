"""Files that raise a question, and the controls that overrule a guess."""

import pytest

from benchmarks.session import finish_work, go_to, start
from tests.corpus.writing import zipped


@pytest.fixture
def app():
    return go_to(start(), "corpus").segmented_control(key="way").set_value("Path").run()


def press(app, label):
    return finish_work(next(b for b in app.button if b.label == label).click().run())


def choose(app, label, value):
    next(b for b in app.main.selectbox if b.label.startswith(label)).set_value(value).run()


def test_one_question_leads_to_the_next_and_no_answer_outlives_its_file(app, tmp_path):
    polish = "żółć\n".encode("cp1250")
    (tmp_path / "a.zip").write_bytes(zipped({"one": "bile\n", "two": polish, "three": "x\n"}))
    app.text_input(key="path_src").set_value(str(tmp_path / "a.zip"))
    visitor = press(app, "Load").session_state.visitor
    assert (visitor.error, visitor.pipe) == (None, visitor.sample_pipe)
    choose(app, "Target file", "two")
    choose(press(app, "Read"), "Encoding", "cp1250")
    press(app, "Read")
    assert (visitor.pipe.corpus.src, visitor.pipe.corpus.trg) == (("bile",), ("żółć",))
    assert visitor.config.corpus.member == "one,two"

    had = visitor.pipe
    press(press(app, "Load"), "Cancel")
    assert visitor.pipe is had
    assert "Read" not in [button.label for button in app.button]


def test_a_guess_is_shown_and_can_be_overruled(app, tmp_path):
    (tmp_path / "a.csv").write_text("a,b;c\nd,e;f\n")
    app.text_input(key="path_src").set_value(str(tmp_path / "a.csv"))
    visitor = press(app, "Load").session_state.visitor
    assert any("between its columns" in element.proto.body for element in app.get("html"))
    app.text_input(key="read_separator").set_value(",")
    press(app, "Load")
    assert visitor.pipe.corpus.src == ("a", "d")

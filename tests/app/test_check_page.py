"""The Batch check page without a browser."""

from benchmarks.session import go_to, start
from tests.app.test_pages import button, text_of


def test_examples_options_and_the_code_behind_them(capsys):
    app = go_to(start(), "check")
    app.selectbox("check_example").select("No end token").run()
    assert "1 error in a batch of 3 rows. It is in 3 cells" in text_of(app)
    assert "Repaired" in text_of(button(app, "Repair it for me").click().run())

    app.text_area("check_text").set_value("labels: tensor([[300, 2], [301, 0]])").run()
    app.number_input("check_ignore_index").set_value(-100)
    app.toggle("check_tokenizers").set_value(True).run()
    assert app.selectbox("check_example").value is None
    app.session_state.code = True
    assert "2 errors" in text_of(app.run())
    exec(app.code[0].value, {})
    printed = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert printed == ["2", "missing-end", "padding-in-loss"]

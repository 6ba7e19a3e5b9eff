"""The Batch check page without a browser."""

import io
import subprocess
import sys

import numpy as np

from benchmarks.session import go_to, start
from enc2dec.corpus.upload import Upload
from enc2dec.ui.serving.hosting import GUESTS_VARIABLE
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


def test_a_guests_paste_and_upload_are_capped(monkeypatch):
    monkeypatch.setenv(GUESTS_VARIABLE, "1")
    app = go_to(start(), "check")
    app.text_area("check_text").set_value(f"src = {[5] * 70_000}")
    assert "this shared server allows 200,000" in text_of(app.run())
    for rows, said in ((2, "in 2 rows"), (2000, "2,000,000 cells")):
        np.savez_compressed(
            file := io.BytesIO(), src=np.full((rows, 1000), 5, np.int8), padding_index=0
        )
        app.session_state.check_bench.upload = Upload("b.npz", file.getvalue())
        if job := app.run().session_state.background.job:
            job.finished.wait()
        assert said in text_of(app.run())


def test_drawing_the_check_the_lab_and_the_blocks_loads_no_torch():
    code = """
import sys
from benchmarks.session import go_to, start
app = start()
for page in ("check", "lab", "shifting"):
    app.session_state.shifting_tab = "Blocks"
    assert any(view.proto.bytes for view in go_to(app, page).get("bidi_component"))
print(app.session_state.blocks_opened, "torch" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.split() == ["True", "False"], done.stderr

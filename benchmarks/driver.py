"""AppTest cannot run an `st.App` file, but it can run this, which calls the same shell."""

from pathlib import Path

from enc2dec.ui.shell import run

run(Path(__file__).parent.parent / "pages")

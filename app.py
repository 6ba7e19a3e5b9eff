"""The app's entry point: `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from enc2dec.ui.serving import server
from enc2dec.ui.shell import run


def main() -> None:
    server.arrive()
    run(Path(__file__).parent / "pages")


# Beside a pages/ folder, navigation at the top level would be skipped by a first visit that is a
# deep link. Inside st.App it never is.
app = st.App(main, middleware=server.prepare())

"""The script that runs beside every page: downloads, and the keyboard on Plotly's charts.

It finds the charts and the views by itself, so none of them costs the server anything more.
"""

from functools import cache
from importlib.resources import files

import streamlit as st

_PARTS = ("elements.js", "plots.js", "csv.js", "png.js", "downloads.js", "copying.js", "page.js")


def mount() -> None:
    st.components.v2.component("enc2dec_page", js=source(*_PARTS))(key="page_script")


@cache
def source(*names: str) -> str:
    """Some files of `web/`, as one."""
    folder = files(__package__) / "web"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)

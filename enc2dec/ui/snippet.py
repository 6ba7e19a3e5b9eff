"""The "Show the code" panel: the lines of Python that give a page's numbers."""

import streamlit as st

from enc2dec.config import Config
from enc2dec.ui.state import visitor


def show_code(*lines: str, config: Config | None = None) -> None:
    """`lines` may use `pipe`. Any text in them must have gone through `repr`."""
    config = config or visitor().pipe.config
    changed = config.model_dump(mode="json", exclude_defaults=True)
    sections = [f"    {name}={values!r}," for name, values in changed.items() if values]
    files = ["# Run this where these paths lead to your corpus."] if config.corpus.paths else []
    code = [
        "from enc2dec import Config, Pipeline",
        "",
        *files,
        "config = Config(",
        *sections,
        ")",
        "pipe = Pipeline(config)",
        "",
        *lines,
    ]
    # Only when open: the highlighter is the largest script that the browser would have to load.
    box = st.expander("Show the code", icon=":material/code:", key="code", on_change="rerun")
    if box.open:
        box.code("\n".join(code), language="python")


def follow_code() -> str:
    you = visitor()
    src, trg = you.pair
    call = f"follow_line({you.line})" if you.line else f"follow({src!r}, {trg!r})"
    return f"journey = pipe.{call}"

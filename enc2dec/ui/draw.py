"""Putting things on a page. Streamlit's own text elements read Markdown, so none gets user text."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from html import escape
from typing import Any, NamedTuple

import plotly.io
import streamlit as st
from plotly.basedatatypes import BaseFigure
from pydantic_core import PydanticSerializationError, to_json

from enc2dec.charts.figure import Figure
from enc2dec.charts.tables import pairs_view
from enc2dec.charts.view import View, script, stylesheet
from enc2dec.ragged import Ints
from enc2dec.text import visible
from enc2dec.ui.state import visitor

LISTED_LINES = 100


class _Checked(BaseFigure):  # type: ignore[misc]
    """A figure that Plotly takes on trust. The tests validate every one, and a click need not."""

    def __init__(self, figure: Figure) -> None:
        self._figure = figure

    def to_dict(self) -> Figure:
        return {**self._figure, "layout": {"template": _theme(), **self._figure["layout"]}}


@cache
def _theme() -> Any:
    return plotly.io.templates[plotly.io.templates.default].to_plotly_json()


class _Markup(str):
    """Streamlit takes this as it is, where it would search a plain string for indentation."""

    def _repr_html_(self) -> str:
        return self


def html(markup: str) -> None:
    """Any text in it must have been escaped."""
    st.html(_Markup(markup))


def heading(title: str, lead: str) -> None:
    html(f'<h1 class="e2d-title">{escape(title)}</h1><p class="e2d-lead">{escape(lead)}</p>')


def say(text: str, style: str = "small") -> None:
    """A paragraph of exact text, in one of the styles of `app.css`."""
    role = ' role="alert"' if style == "error" else ""
    lines = "\n".join(escape(visible(line)) for line in text.split("\n"))
    html(f'<p class="e2d-{style}"{role}>{lines}</p>')


def takeaway(text: str) -> None:
    say(text, "takeaway")


def offer(text: str, action: str, on_click: Callable[[], None]) -> None:
    """A takeaway, with a button that tries what it suggests."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        takeaway(text)
        st.button(action, on_click=on_click, type="primary")


def notes(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        say(sentence, "note")


def tiles(figures: Mapping[str, str]) -> None:
    cells = (f"<div><b>{escape(v)}</b> <span>{escape(k)}</span></div>" for k, v in figures.items())
    html(f'<div class="e2d-tiles">{"".join(cells)}</div>')


def chart(figure: Figure, key: str, description: str) -> None:
    st.plotly_chart(_Checked(figure), key=key, alt=description, config={"displayModeBar": False})


def open_line(line: Any) -> None:
    visitor().open_line(line)
    st.session_state.go_home = True


class Packed(NamedTuple):
    """A view as it is sent. It is far cheaper to keep than its data."""

    name: str
    json: bytes

    @classmethod
    def of(cls, picture: "View | Packed") -> "Packed":
        return picture if isinstance(picture, Packed) else cls(picture.name, _as_json(picture.data))


def view(picture: View | Packed, key: str, on_pick: Callable[[Any], None] = open_line) -> None:
    """Mount a view. What it emits is a line number, unless `on_pick` says otherwise."""

    def picked() -> None:
        if (value := st.session_state[key].get("picked")) is not None:
            on_pick(value)

    # As bytes: given anything else, Streamlit imports pandas to look for data frames in it.
    name, data = Packed.of(picture)
    _component(name)(key=key, data=data, on_picked_change=picked)


@cache
def _component(name: str) -> Callable[..., object]:
    return st.components.v2.component(f"enc2dec_{name}", js=script(name), css=stylesheet(name))


def _as_json(data: object) -> bytes:
    try:
        return to_json(data)
    except PydanticSerializationError:  # half a surrogate pair, which only the slower one escapes
        return json.dumps(data).encode()


def lines_behind(title: str, lines: Ints, key: str) -> None:
    """A total that opens into its pairs. It is drawn only while it is open."""
    if not len(lines):
        return
    box = st.expander(f"{title}: {len(lines):,}", key=f"open_{key}", on_change="rerun")
    if box.open:
        corpus = visitor().pipe.corpus
        with box:
            view(pairs_view(corpus, map(corpus.row_of, lines[:LISTED_LINES].tolist())), key)
            if len(lines) > LISTED_LINES:
                say(f"These are the first {LISTED_LINES}.")

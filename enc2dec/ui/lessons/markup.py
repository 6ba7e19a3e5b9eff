"""A card's pieces as HTML. A lesson's words and a corpus's tokens are always escaped."""

from collections.abc import Iterable
from html import escape

import regex
import streamlit as st

from enc2dec.charts.cells import label
from enc2dec.classroom.questions.records import Given
from enc2dec.text import visible
from enc2dec.ui.browser import source

_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}\p{Bidi_Class=AN}]")
_ROLES = {"<start>": "start", "<end>": "end", "<unk>": "unk", "<pad>": "pad"}


def style() -> None:
    st.html(f"<style>{source('lessons.css')}</style>")


def paragraph(text: str, kind: str, lead: str = "", code: str = "") -> str:
    """`lead` comes first, in bold, and then `code`."""
    parts = [f"<b>{_safe(lead)}</b>"] * bool(lead)
    parts += [f"<code>{_in_tensor_order(_safe(code))}</code>"] * bool(code)
    role = ' role="status"' if kind in ("done", "right", "wrong") else ""
    return f'<p class="e2d-{kind}"{role}>{" ".join([*parts, _safe(text)])}</p>'


def givens(items: Iterable[Given]) -> str:
    return f'<div class="e2d-givens">{"".join(map(_given, items))}</div>'


def as_code(text: str) -> str:
    """A widget's label is Markdown, in which only a code span keeps text as it is.

    >>> as_code("a `b` $c$")
    '`` a `b` $c$ ``'
    >>> as_code("<start> של ום").count("\u2068")
    2
    """
    fence = "`" * (1 + max(map(len, regex.findall("`+", text)), default=0))
    # Streamlit rewrites this one prefix before it parses anything, so a word joiner splits it.
    text = text.replace(":material/", ":\u2060material/")
    return f"{fence} {_in_tensor_order(text)} {fence}"


def _in_tensor_order(tokens: str) -> str:
    """Right-to-left tokens are isolated, or a browser would draw a run of them backwards."""
    each = tokens.split(" ")
    return " ".join(f"\u2068{t}\u2069" if _RIGHT_TO_LEFT.search(t) else t for t in each)


def _given(given: Given) -> str:
    def chip(token: str) -> str:
        hue = _ROLES.get(token, given.side)
        return f'<code style="--hue:var(--{hue})"><bdi>{escape(label(token))}</bdi></code>'

    rows = "".join(f"<span>{' '.join(map(chip, row))}</span>" for row in given.rows)
    return f"<div><b>{escape(given.name)}</b> {rows}</div>"


def _safe(text: str) -> str:
    return escape(visible(text))

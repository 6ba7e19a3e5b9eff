"""A view is plain data, and the name of the script in `web/` that draws it.

Users' text travels only in the data, and the scripts write it only as text nodes.
"""

from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache
from importlib.resources import files
from typing import Any

from enc2dec.charts.palette import css_variables

Data = dict[str, Any]

_SHARED = ("dom.js", "explore.js", "cells.js", "player.js")


@dataclass(frozen=True)
class View:
    name: str
    data: Data


@cache
def script(name: str) -> str:
    """A JavaScript module: the shared helpers, the view's `draw(root, data, emit)`, its parts."""
    folder = files(__package__) / "web"
    parts = sorted(file.name for file in folder.iterdir() if fnmatch(file.name, f"{name}.*.js"))
    return "\n".join(map(_read, (*_SHARED, f"{name}.js", *parts)))


@cache
def stylesheet(name: str) -> str:
    return f".view{{{css_variables()}}}\n{_read('shared.css')}\n{_read(f'{name}.css')}"


def _read(file: str) -> str:
    return (files(__package__) / "web" / file).read_text(encoding="utf-8")

"""One field of a lesson file. Whatever is wrong with it raises a SettingError that names it."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any

from enc2dec.classroom.lessons.figures import FIGURES
from enc2dec.classroom.scene import Scene
from enc2dec.config.base import Settings
from enc2dec.text import quoted

Table = Mapping[str, Any]
MAX_TITLE, MAX_TEXT = 80, 300
NO_LIMIT = "no limit"
"""TOML has no None."""
refuse = Settings.refuse


def only(table: Table, fields: Collection[str], of: str, way: str = "") -> None:
    for key in table:
        one_of(key, fields, f"{way}{key}", "field", f" in {of}")


def one_of(name: object, names: Collection[str], key: str, what: str, where: str = "") -> str:
    if isinstance(name, str) and name in names:
        return name
    hint = "".join(f"Did you mean {close}? " for close in get_close_matches(str(name), names, n=1))
    remedy = f"{hint}The valid ones are {', '.join(names)}."
    raise refuse(key, f"there is no {what} {quoted(name)}{where}", remedy)


def sentence(table: Table, key: str, most: int = MAX_TEXT, required: bool = False) -> str:
    """Its line breaks are the file's own, so they are undone."""
    value = table.get(key, "")
    if not isinstance(value, str):
        raise refuse(key, f"{quoted(value)} is not text", "Put it in quotes.")
    value = " ".join(value.split())
    if required and not value:
        raise refuse(key, "it is missing", f'Add a line {key} = "…".')
    if len(value) > most:
        raise refuse(key, f"it has {len(value):,} characters", f"A card holds {most}: shorten it.")
    return value


def without_limits(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_limits(each) for key, each in value.items()}
    return None if value == NO_LIMIT else value


def check_figure(name: object, key: str, scene: Scene) -> None:
    needs = FIGURES[one_of(name, FIGURES, key, "figure")].needs
    if needs and not scene.controls.keys() & needs:
        raise refuse(
            key, f"{name} has nothing to measure", f"Set controls.{needs[0]} in this step."
        )

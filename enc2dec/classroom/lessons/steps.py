"""One [[step]] of a lesson file. Whatever is wrong with it raises a SettingError with its field."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any

from enc2dec.classroom.controls import CONTROLS
from enc2dec.classroom.lessons.figures import FIGURES, named_in
from enc2dec.classroom.lessons.records import ANYTHING, Goal, Step, value_in
from enc2dec.classroom.questions import KINDS
from enc2dec.classroom.scene import BASE, Scene
from enc2dec.config.base import SettingError, Settings
from enc2dec.text import quoted

Table = Mapping[str, Any]
MAX_TITLE, MAX_TEXT = 80, 300
NO_LIMIT = "no limit"
"""TOML has no None."""
SCENE_FIELDS = ("page", "settings", "controls", "pair", "line")
PROSE = ("text", "task", "then")
refuse = Settings.refuse


def read_step(table: Table) -> Step:
    if "question" in table:
        only(table, ("title", "text", "question"), "a question")
        kind = one_of(table["question"], KINDS, "question", "question")
        scene, done = KINDS[kind].waiting, None
    else:
        only(table, ("title", *PROSE, "done", "question", *SCENE_FIELDS), "a step")
        for needed in ("page", "task"):
            sentence(table, needed, required=True)
        kind, scene = None, _scene(table)
        done = _goal(table["done"], scene) if "done" in table else None
        if "then" in table and not done:
            raise refuse("then", "it would never be shown", "Add done, or remove then.")
    prose = {key: sentence(table, key) for key in PROSE}
    for key, text in prose.items():
        for name in named_in(text):
            _check_figure(name, key, scene)
    title = sentence(table, "title", MAX_TITLE, required=True)
    return Step(title, scene.replace(corpus="current"), done=done, question=kind, **prose)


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


def _scene(table: Table) -> Scene:
    fields = {key: table[key] for key in SCENE_FIELDS if key in table}
    if isinstance(settings := fields.get("settings"), dict):
        if "corpus" in settings:
            cause = "a lesson runs on the corpus that is open, and cannot name another"
            raise refuse("settings.corpus", cause, "Remove it, and start the app on that corpus.")
        fields["settings"] = _without_limits(settings)
    return Scene(**fields)


def _without_limits(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_limits(each) for key, each in value.items()}
    return None if value == NO_LIMIT else value


def _goal(table: object, scene: Scene) -> Goal:
    if not isinstance(table, dict) or not table.keys() & {"change", "figure"}:
        remedy = 'Write done = { change = "batching.order" }, or give it a figure.'
        raise refuse("done", "it names neither a change nor a figure", remedy)
    only(table, ("change", "to", "figure", "at_least", "at_most"), "done", "done.")
    bounds = {key: table[key] for key in ("at_least", "at_most") if key in table}
    for key, bound in bounds.items():
        if type(bound) not in (int, float) or bound != bound:
            raise refuse(f"done.{key}", f"{quoted(bound)} is no number", "Write 5% as 0.05.")
    if ("figure" in table) != bool(bounds):
        remedy = "Give a figure together with at_least or at_most."
        raise refuse("done.figure", "a figure and its bound go together", remedy)
    if bounds:
        _check_figure(table["figure"], "done.figure", scene)
    goal = Goal(table.get("change"), _wanted(table, scene), table.get("figure"), **bounds)
    if goal.at_least > goal.at_most:
        raise refuse("done.at_least", "it is over at_most, so it is never met", "Swap the two.")
    return goal


def _wanted(done: Table, scene: Scene) -> Any:
    """The value that `change` must reach, once both are known to be possible."""
    if "change" not in done:
        if "to" in done:
            raise refuse("done.to", "nothing is named to change", "Add change, or remove to.")
        return ANYTHING
    settings = [f"{name}.{key}" for name, part in BASE if name != "corpus" for key in dict(part)]
    name = one_of(
        done["change"], ["pair", *CONTROLS, *settings], "done.change", "setting or control"
    )
    if name not in settings and value_in(scene, name) is None:
        cause = f"the step gives {name} no value to start from"
        raise refuse("done.change", cause, f"Set {'controls.' * (name != 'pair')}{name}.")
    if "to" not in done:
        return ANYTHING
    section, _, key = name.partition(".")
    fields: Table = {"controls": {name: done["to"]}} if name in CONTROLS else {"pair": done["to"]}
    if key:
        changed = {**scene.settings.get(section, {}), key: _without_limits(done["to"])}
        fields = {"settings": {section: changed}}
    try:
        wanted = value_in(Scene(**fields), name)
    except SettingError as error:
        raise refuse("done.to", error.cause, error.remedy) from None
    if wanted == value_in(scene, name):
        raise refuse("done.to", f"{name} starts at that value", "Start the step at another.")
    return wanted


def _check_figure(name: object, key: str, scene: Scene) -> None:
    needs = FIGURES[one_of(name, FIGURES, key, "figure")].needs
    if needs and not scene.controls.keys() & needs:
        raise refuse(
            key, f"{name} has nothing to measure", f"Set controls.{needs[0]} in this step."
        )

"""A step's `done` field. A goal that could never be met is refused."""

from typing import Any

from enc2dec.classroom.controls import CONTROLS
from enc2dec.classroom.lessons.fields import (
    Table,
    check_figure,
    one_of,
    only,
    refuse,
    without_limits,
)
from enc2dec.classroom.lessons.figures import FIGURES
from enc2dec.classroom.lessons.records import ANYTHING, TO_THE_END, Goal, value_in
from enc2dec.classroom.scene import BASE, Scene
from enc2dec.config.base import SettingError
from enc2dec.text import percent, quoted

KINDS = ("change", "figure", "played", "trained")
WITH_A_PLAYER = ("merges", "shifting", "lab")


def read_goal(table: object, scene: Scene) -> Goal:
    if not isinstance(table, dict) or not table.keys() & KINDS:
        remedy = 'Write done = { change = "batching.order" }, or give it a figure.'
        raise refuse("done", f"it has none of {', '.join(KINDS)}", remedy)
    only(table, (*KINDS, "to", "at_least", "at_most"), "done", "done.")
    bounds = {key: table[key] for key in ("at_least", "at_most") if key in table}
    for key, bound in bounds.items():
        if type(bound) not in (int, float) or bound != bound:
            raise refuse(f"done.{key}", f"{quoted(bound)} is no number", "Write 5% as 0.05.")
    if ("figure" in table) != bool(bounds):
        remedy = "Give a figure together with at_least or at_most."
        raise refuse("done.figure", "a figure and its bound go together", remedy)
    if bounds:
        check_figure(table["figure"], "done.figure", scene)
    for key, bound in bounds.items():
        if FIGURES[table["figure"]].write is percent and not 0 <= bound <= 1:
            raise refuse(f"done.{key}", f"a share cannot be {bound}", "Write 5% as 0.05.")
    goal = Goal(
        table.get("change"),
        _wanted(table, scene),
        table.get("figure"),
        played=_played(table, scene),
        trained=_trained(table, scene),
        **bounds,
    )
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
        changed = {**scene.settings.get(section, {}), key: without_limits(done["to"])}
        fields = {"settings": {section: changed}}
    try:
        wanted = value_in(Scene(**fields), name)
    except SettingError as error:
        raise refuse("done.to", error.cause, error.remedy) from None
    if wanted == value_in(scene, name):
        raise refuse("done.to", f"{name} starts at that value", "Start the step at another.")
    return wanted


def _played(done: Table, scene: Scene) -> int:
    if "played" not in done:
        return 0
    steps = TO_THE_END if done["played"] == "all" else done["played"]
    if type(steps) is not int or steps < 1:
        cause = f"{quoted(steps)} is no number of steps"
        raise refuse("done.played", cause, 'Write a whole number from 1, or "all".')
    if scene.page not in WITH_A_PLAYER:
        remedy = f"Those that have one are {', '.join(WITH_A_PLAYER)}."
        raise refuse("done.played", "this step's page has no player", remedy)
    return steps


def _trained(done: Table, scene: Scene) -> bool:
    if "trained" in done and (done["trained"] is not True or scene.page != "lab"):
        remedy = 'Write trained = true, in a step with page = "lab".'
        raise refuse("done.trained", "it can only wait for the Lab to finish", remedy)
    return "trained" in done

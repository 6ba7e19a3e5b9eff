"""One [[step]] of a lesson file: a task on a page, or a question."""

from enc2dec.classroom.lessons.fields import (
    MAX_TITLE,
    Table,
    check_figure,
    one_of,
    only,
    refuse,
    sentence,
    without_limits,
)
from enc2dec.classroom.lessons.figures import named_in, near_misses
from enc2dec.classroom.lessons.goals import read_goal
from enc2dec.classroom.lessons.records import Step
from enc2dec.classroom.questions import KINDS
from enc2dec.classroom.scene import BASE, Scene
from enc2dec.text import quoted

SCENE_FIELDS = ("page", "settings", "controls", "pair", "line")
PROSE = ("text", "task", "then")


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
        done = read_goal(table["done"], scene) if "done" in table else None
        if "then" in table and not done:
            raise refuse("then", "it would never be shown", "Add done, or remove then.")
    prose = {key: sentence(table, key) for key in PROSE}
    for key, text in prose.items():
        for name in named_in(text):
            check_figure(name, key, scene)
        for name in near_misses(text):
            raise refuse(key, f"{name} is not written as a figure", f"Write exactly {{{name}}}.")
    title = sentence(table, "title", MAX_TITLE, required=True)
    return Step(title, scene.replace(corpus="current"), done=done, question=kind, **prose)


def _scene(table: Table) -> Scene:
    fields = {key: table[key] for key in SCENE_FIELDS if key in table}
    if isinstance(settings := fields.get("settings"), dict):
        if "corpus" in settings:
            cause = "a lesson runs on the corpus that is open, and cannot name another"
            raise refuse("settings.corpus", cause, "Remove it, and start the app on that corpus.")
        for key, value in settings.items():
            if not isinstance(value, dict):
                section = next((name for name, part in BASE if key in dict(part)), "batching")
                remedy = f"Settings go by section, as in settings.{section} = {{ name = value }}."
                raise refuse(f"settings.{key}", f"{quoted(key)} is no table of settings", remedy)
        fields["settings"] = without_limits(settings)
    return Scene(**fields)

"""A scene is what the app shows: a page, its settings and what was typed. It is plain data.

Links and lessons both hold scenes, and come from strangers. So no scene can name a file or code.
"""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictBool, model_validator

from enc2dec.classroom.controls import CONTROLS, MAX_WHOLE, Whole, checked
from enc2dec.config import Config, CorpusSettings
from enc2dec.config.base import SettingError, Settings
from enc2dec.config.blocks import PATHS
from enc2dec.text import quoted

Page = Literal[
    "home",
    "tokens",
    "vocabulary",
    "merges",
    "shifting",
    "padding",
    "memory",
    "lab",
    "corpus",
    "audit",
    "check",
]
Side = Literal["src", "trg"]
Lack = Literal["tokenizer", "upload", "text"]
Sentence = Annotated[str, Field(max_length=100_000)]

# Stored scenes are laid over these values, so they cannot change without a migration.
BASE = Config(tokenizer={"vocab_size": 800}, batching={"batch_size": 32})

OF_ONE_MACHINE = {
    "corpus": set(CorpusSettings.model_fields) - {"dataset", "split", "src", "trg"},
    "tokenizer": {"src_file", "trg_file", "device"},
    "batching": {"device"},
    "blocks": {*PATHS, "text_source", "encoding"},
}


class LessonPlace(Settings):
    """Where someone is in a lesson. Steps count from 0, and the seed fixes the questions."""

    name: Annotated[str, Field(max_length=200)]
    step: Whole = 0
    seed: Whole = 0
    revealed: StrictBool = False


class Scene(Settings):
    """A wrong field raises a SettingError, whose `key` is the way to it.

    >>> Scene(page="padding", settings={"batching": {"order": "bucket"}}).config.batching.order
    'bucket'
    >>> try:
    ...     Scene(settings={"tokenizer": {"src_file": "/etc/hosts"}})
    ... except SettingError as error:
    ...     print(error.key)
    settings.tokenizer.src_file
    """

    page: Page = "home"
    corpus: Literal["sample", "teacher", "dataset", "own", "current"] = "sample"
    """"own" is one that could not travel. "current" is whichever the visitor has open."""
    digest: Annotated[str, Field(max_length=64)] = ""
    """How the teacher's corpus's digest starts, to notice a server that has another."""
    settings: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """Those that differ from BASE."""
    saved_tokenizers: tuple[Side, ...] = ()
    """The sides that use the tokenizer which the app was started with."""
    pair: tuple[Sentence, Sentence] | None = None
    line: Annotated[Whole, Field(ge=1)] | None = None
    controls: dict[str, Any] = Field(default_factory=dict)
    lesson: LessonPlace | None = None
    presenter: StrictBool = False
    left_behind: tuple[Lack, ...] = ()
    """What else its maker had that could not travel."""

    @property
    def config(self) -> Config:
        return BASE.replace(**self.settings)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        for section, values in self.settings.items():
            if section not in Config.model_fields:
                remedy = f"The sections are {', '.join(Config.model_fields)}."
                cause = f"there are no settings {quoted(section)}"
                raise self.refuse(f"settings.{section}", cause, remedy)
            for key in sorted(OF_ONE_MACHINE.get(section, set()) & values.keys()):
                cause = f"{key} cannot be set here, since it belongs to one machine"
                raise self.refuse(f"settings.{section}.{key}", cause, "Remove it.")
            for key, value in values.items():
                if isinstance(value, int) and value > MAX_WHOLE:
                    cause, way = f"{key} cannot be {quoted(value)}", f"settings.{section}.{key}"
                    raise self.refuse(way, cause, f"It should be at most {MAX_WHOLE:,}.")
        try:
            dataset = self.config.corpus.dataset
        except SettingError as error:
            way = ".".join(filter(None, ["settings", error.section, error.key]))
            raise self.refuse(way, error.cause, error.remedy) from None
        if bool(dataset) != (self.corpus == "dataset"):
            remedy = 'Give corpus = "dataset" and a dataset in the corpus settings, or neither.'
            key = "settings.corpus" if dataset else "corpus"
            raise self.refuse(key, "the corpus is only half named", remedy)
        for name, value in self.controls.items():
            self._check_control(name, value)
        return self

    def _check_control(self, name: str, value: Any) -> None:
        if name not in CONTROLS:
            close = "".join(f"Did you mean {n}? " for n in get_close_matches(name, CONTROLS, n=1))
            remedy = f"{close}The controls are {', '.join(CONTROLS)}."
            raise self.refuse(f"controls.{name}", f"there is no control {quoted(name)}", remedy)
        try:
            self.controls[name] = checked(name, value)
        except ValueError as error:
            remedy = f"{str(error)[0].upper()}{str(error)[1:]}."
            cause = f"{name} cannot be {quoted(value)}"
            raise self.refuse(f"controls.{name}", cause, remedy) from None


def portable(config: Config, with_dataset: bool = False) -> dict[str, dict[str, Any]]:
    """A Config as a scene's settings.

    >>> portable(BASE.replace(corpus={"paths": ["a.tsv"], "src": 1}, batching={"seed": 7}))
    {'batching': {'seed': 7}}
    """
    base: Mapping[str, Mapping[str, Any]] = BASE.model_dump()
    if not with_dataset:
        config = config.replace(corpus=BASE.corpus)
    changed = {
        section: {
            key: value
            for key, value in values.items()
            if value != base[section][key] and key not in OF_ONE_MACHINE.get(section, ())
        }
        for section, values in config.model_dump().items()
    }
    return {section: values for section, values in changed.items() if values}

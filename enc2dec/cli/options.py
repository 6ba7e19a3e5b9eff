"""Command-line options made from the Config's own fields, so that the two cannot drift apart."""

import functools
import inspect
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

from enc2dec.cli.custom import is_custom, open_tokenizer
from enc2dec.config import (
    BatchSettings,
    Config,
    CorpusSettings,
    MemorySettings,
    ModelSettings,
    TokenizerSettings,
)
from enc2dec.config.base import Bytes, Settings
from enc2dec.corpus.globs import from_shell
from enc2dec.errors import Enc2DecError
from enc2dec.memory.spec import PRESET_SIZES


def option_for(section: type[Settings], key: str) -> Any:
    """An option with the help and the default of one setting."""
    field = section.model_fields[key]
    default = "" if isinstance(field.default, bool | None) else f" Default: {field.default}."
    panel = section.section.capitalize()
    return typer.Option(help=f"{field.description}{default}", rich_help_panel=panel)


Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
Encoding = Annotated[str | None, typer.Option(help="The text encoding. Guessed if not given.")]
Epoch = Annotated[int, typer.Option(min=0, help="Which epoch's order, from 0.")]
DeviceOption = Annotated[str | None, option_for(TokenizerSettings, "device")]

Custom = dict[str, Any]
Command = Callable[..., None]
SECTIONS = (CorpusSettings, TokenizerSettings, BatchSettings, ModelSettings, MemorySettings)
_RENAMED = {
    ("tokenizer", "order"): "vocab_order",
    ("tokenizer", "src_file"): "src_tokenizer",
    ("tokenizer", "trg_file"): "trg_tokenizer",
    ("tokenizer", "device"): "tokenizer_device",
    ("memory", "device"): "predict_for",
    ("memory", "capacity"): "memory",
}


def with_config(
    *sections: type[Settings], skip: tuple[str, ...] = ()
) -> Callable[[Command], Command]:
    """Replace a command's `config` parameter by CORPUS, --config and these sections' options.

    An option overrides the file, which overrides the default. Tokenizers named as module:attribute
    never enter the Config: a command takes them as `custom`, to pass on to its Pipeline.
    """
    fields = {
        _RENAMED.get((section.section, key), key): (section, key)
        for section in sections
        for key in section.model_fields
        if key not in ("paths", *skip)
    }

    def decorate(command: Command) -> Command:
        takes_custom = "custom" in inspect.signature(command).parameters

        @functools.wraps(command)
        def run(corpus: list[str] | None, config: Path | None, **given: Any) -> None:
            changes: dict[str, dict[str, Any]] = {section.section: {} for section in sections}
            for name, (section, key) in fields.items():
                if (value := given.pop(name)) is not None:
                    changes[section.section][key] = value
            if corpus or changes["corpus"].get("dataset"):  # another corpus, not more settings
                changes["corpus"] = {**dict(CorpusSettings()), **changes["corpus"]}
                changes["corpus"]["paths"] = from_shell(corpus or [])
            if preset := given.pop("model", None):
                changes["model"] = PRESET_SIZES[preset] | changes["model"]
            custom = _take_custom(changes.get("tokenizer", {}), takes_custom)
            given |= {"custom": custom} if takes_custom else {}
            command((Config.load(config) if config else Config()).replace(**changes), **given)

        own = list(inspect.signature(command).parameters.values())[1 + takes_custom :]
        shared = [*_general(ModelSettings in sections), *(_flag(n, *f) for n, f in fields.items())]
        parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared)]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        return run

    return decorate


def by_side(custom: Custom) -> tuple[Any, Any]:
    """The source's custom tokenizer and the target's, or None for a side that has none."""
    return custom.get("src_tok"), custom.get("trg_tok")


def _take_custom(changes: dict[str, Any], allowed: bool) -> Custom:
    custom: Custom = {}
    for side in ("src", "trg"):
        if is_custom(name := changes.get(f"{side}_file", "")):
            if not allowed:
                remedy = "Use it with a command such as show, inspect or audit, or from Python."
                raise Enc2DecError("this command runs no custom tokenizer", remedy, name)
            custom[f"{side}_tok"], changes[f"{side}_file"] = open_tokenizer(name), None
    return custom


def _general(with_model: bool) -> Iterator[inspect.Parameter]:
    about = "One file of pairs, two aligned files, or globs of them. Without any, the sample."
    yield _parameter("corpus", list[str], typer.Argument(help=about, show_default=False))
    yield _parameter("config", Path, typer.Option(help="A TOML file of settings to start from."))
    if with_model:
        option = typer.Option(help="A preset architecture and size.", rich_help_panel="Model")
        yield _parameter("model", Literal[tuple(PRESET_SIZES)], option)


def _flag(name: str, section: type[Settings], key: str) -> inspect.Parameter:
    annotation = section.model_fields[key].annotation
    kind = str if Bytes in get_args(annotation) else _plain_type(annotation)
    return _parameter(name, kind, option_for(section, key))


def _plain_type(annotation: Any) -> Any:
    """The first type in `Annotated[int, ...] | None`. The Config checks the rest."""
    while get_args(annotation) and get_origin(annotation) is not Literal:
        annotation = get_args(annotation)[0]
    return annotation


def _parameter(name: str, kind: Any, option: Any) -> inspect.Parameter:
    annotation = Annotated[kind | None, option]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )

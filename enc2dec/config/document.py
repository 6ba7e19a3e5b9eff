"""The whole Config, and its TOML form."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import tomli_w
from pydantic import field_validator

from enc2dec.config.base import SettingError, Settings
from enc2dec.config.batching import BatchSettings
from enc2dec.config.blocks import PATHS, BlockSettings
from enc2dec.config.corpus import CorpusSettings
from enc2dec.config.memory import MemorySettings
from enc2dec.config.model import ModelSettings
from enc2dec.config.names import is_model_name
from enc2dec.config.sampling import SamplingSettings
from enc2dec.config.tokenizer import TokenizerSettings
from enc2dec.config.toml import parse_toml
from enc2dec.errors import Enc2DecError
from enc2dec.files import StrPath, as_path, protect_inputs, read_document, write_files
from enc2dec.text import quoted

VERSION = 1
MAX_BYTES = 2**20


class Config(Settings):
    """Everything that decides what a model is fed.

    >>> config = Config(batching={"src_max": 40})
    >>> config.replace(batching={"order": "bucket"}).batching.src_max
    40
    """

    corpus: CorpusSettings = CorpusSettings()
    tokenizer: TokenizerSettings = TokenizerSettings()
    batching: BatchSettings = BatchSettings()
    model: ModelSettings = ModelSettings()
    memory: MemorySettings = MemorySettings()
    blocks: BlockSettings = BlockSettings()
    sampling: SamplingSettings = SamplingSettings()

    if TYPE_CHECKING:  # a section may also be given as a dict

        def __init__(self, /, **sections: Settings | Mapping[str, Any]) -> None: ...

    @field_validator("*", mode="before")
    @classmethod
    def _is_a_table(cls, value: object) -> object:
        if not isinstance(value, Mapping | Settings):
            raise ValueError("it should be a table of settings")
        return value

    def replace(self, **changes: Any) -> Self:
        """A validated copy. A dict changes some of a section's settings and keeps the rest."""
        for name, section in self:
            if isinstance(changes.get(name), Mapping):
                changes[name] = {**dict(section), **changes[name]}
        return super().replace(**changes)

    @property
    def files(self) -> tuple[str, ...]:
        """Every file that these settings read."""
        saved = (self.tokenizer.src_file, self.tokenizer.trg_file)
        blocks = (self.blocks.text_file, self.blocks.replay_file)
        return (*self.corpus.paths, *filter(None, saved + blocks))

    def to_toml(self) -> str:
        return tomli_w.dumps({"version": VERSION, **self.model_dump(exclude_none=True)})

    @classmethod
    def from_toml(cls, text: str, name: StrPath = "settings", *, trust_code: bool = False) -> Self:
        """Parse the TOML form. `name` is for error messages."""
        syntax = "Write key = value, with text in quotes and Windows paths in single quotes."
        values = parse_toml(text, name, syntax)
        version = values.pop("version", VERSION)
        if version != VERSION:
            cause = f"these settings have format version {quoted(version)}"
            remedy = f"This enc2dec reads version {VERSION}: upgrade it, or correct the number."
            raise Enc2DecError(cause, remedy, name, _line_of(text, "", "version"))
        try:
            config = cls(**values)
            if config.blocks.text_source and not trust_code:
                cause = "text_source would run Python, which a file of settings may not do unasked"
                remedy = (
                    "Remove it and type it on the command line, "
                    "or open the file with Config.load(path, trust_code=True)."
                )
                raise BlockSettings.refuse("text_source", cause, remedy)
        except SettingError as error:
            line = _line_of(text, error.section, error.key)
            raise Enc2DecError(error.cause, error.remedy, name, line) from None
        return config

    @classmethod
    def load(cls, path: StrPath, *, trust_code: bool = False) -> Self:
        """Read a TOML file. Relative paths in it start from the file's own folder.

        One that names Python code to run is refused, unless you vouch for it with `trust_code`.
        """
        config = cls.from_toml(read_document(path, MAX_BYTES), path, trust_code=trust_code)
        folder = as_path(path).parent
        return config.with_paths(
            lambda file: str(folder / file) if _relative(file) else file, folder
        )

    def save(self, path: StrPath) -> None:
        """Write a TOML file, atomically, whose paths lead to the same files from where it lies."""
        protect_inputs(self.files, [path])
        folder = as_path(path).parent.resolve()
        write_files({path: self.with_paths(lambda file: seen_from(folder, file)).to_toml()})

    def with_paths(self, change: Callable[[str], str], folder: StrPath = "") -> Self:
        """A copy with `change` applied to every path. `folder` is where they start from now."""
        saved = self.tokenizer.model_dump(include={"src_file", "trg_file"}, exclude_none=True)
        blocks = self.blocks.model_dump(include=set(PATHS), exclude_none=True)
        return self.replace(
            corpus={"paths": [change(path) for path in self.corpus.paths]},
            tokenizer={k: change(v) for k, v in saved.items() if not is_model_name(v, folder)},
            blocks={key: change(path) for key, path in blocks.items()},
        )


def _relative(file: str) -> bool:
    return not (Path(file).is_absolute() or file.startswith("~"))


def seen_from(folder: Path, file: str) -> str:
    if not _relative(file):
        return file
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # Windows has no relative path from one drive to another
        return str(Path(file).absolute())


def _line_of(text: str, section: str, key: str) -> int | None:
    """Where a key is set or a table opens. tomllib keeps no positions, so we look for it."""
    table = ""
    for number, line in enumerate(text.split("\n"), start=1):
        if header := re.match(r"\s*\[+\s*([\w-]+)", line):
            table = header[1]
            if (section, key) == ("", table):
                return number
        elif table == section and line.partition("=")[0].strip(" \t\"'") == key:
            return number
    return None

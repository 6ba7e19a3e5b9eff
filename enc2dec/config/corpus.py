"""The [corpus] settings: where the pairs come from."""

from typing import Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from enc2dec.config.base import PathText, Settings


class CorpusSettings(Settings):
    """Where the pairs come from. With no paths and no dataset, it is the built-in sample."""

    section: ClassVar[str] = "corpus"

    paths: tuple[PathText, ...] = Field(default=(), description="One TSV or two aligned files.")
    dataset: Literal["multi30k", "ntrex"] | None = Field(
        default=None, description="A public corpus to download once and keep."
    )
    split: str | None = Field(default=None, description="The dataset's part: train, val or test.")
    src: str | int | None = Field(
        default=None, description="The source: a column's name or number, or a language code."
    )
    trg: str | int | None = Field(default=None, description="The target, named like the source.")
    encoding: str | None = Field(default=None, description="The text encoding, if not Unicode.")
    header: bool | None = Field(
        default=None, description="Whether a TSV starts with column names. Guessed if not given."
    )

    @field_validator("paths", mode="before")
    @classmethod
    def _one_path_is_a_list(cls, value: object) -> object:
        return value if isinstance(value, list | tuple) else [value]

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if len(self.paths) > 2:
            cause = f"a corpus cannot be {len(self.paths)} files"
            raise self.refuse("paths", cause, "Give one TSV or two aligned text files.")
        if self.paths and self.dataset:
            raise self.refuse("dataset", "both files and a dataset are named", "Keep only one.")
        if not (self.paths or self.dataset):
            for key, value in self.reading.items():
                if value is not None:
                    cause = f"{key} is set, but the built-in sample has no such option"
                    raise self.refuse(key, cause, "Name a corpus, or remove it.")
        if self.split and not self.dataset:
            raise self.refuse("split", "only a dataset has splits", "Name one, or remove split.")
        return self

    @property
    def reading(self) -> dict[str, Any]:
        """The options that `read_corpus` takes."""
        return self.model_dump(include={"src", "trg", "encoding", "header"})

"""The [corpus] settings: where the pairs come from."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from enc2dec.config.base import PathText, Settings

FileFormat = Literal["text", "tsv", "csv", "bars", "json", "parquet", "xlsx", "tmx", "xliff", "wmt"]


class CorpusSettings(Settings):
    """Where the pairs come from. With no paths and no dataset, it is the built-in sample."""

    section: ClassVar[str] = "corpus"

    paths: tuple[PathText, ...] = Field(default=(), description="One file or two aligned ones.")
    dataset: Literal["multi30k", "ntrex"] | None = Field(
        default=None, description="A public corpus to download once and keep."
    )
    split: str | None = Field(default=None, description="The dataset's part: train, val or test.")
    src: str | int | None = Field(
        default=None, description="The source: a column's name or number, or a language code."
    )
    trg: str | int | None = Field(default=None, description="The target, named like the source.")
    encoding: str | None = Field(
        default=None, description="The text encoding, such as cp1252. Guessed if not given."
    )
    header: bool | None = Field(
        default=None, description="Whether a table starts with column names. Guessed if not given."
    )
    file_format: FileFormat | None = Field(
        default=None, description="The format. Told from the content if not given."
    )
    separator: str | None = Field(
        default=None, description="The character between columns. Guessed if not given."
    )
    quoting: bool | None = Field(
        default=None, description="Whether quotes around a cell are removed. Guessed if not given."
    )
    skip_rows: Annotated[int, Field(ge=0)] | None = Field(
        default=None, description="How many lines stand above the table. Guessed if not given."
    )
    sheet: str | int | None = Field(
        default=None, description="A workbook's sheet, or a JSON file's list, by name or number."
    )
    member: str | None = Field(
        default=None, description="The file to read in an archive, or two as SOURCE,TARGET."
    )
    inline_codes: bool | None = Field(
        default=None, description="Whether TMX and XLIFF keep codes such as <b>. Kept if not given."
    )

    @field_validator("paths", mode="before")
    @classmethod
    def _one_path_is_a_list(cls, value: object) -> object:
        return value if isinstance(value, list | tuple) else [value]

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if len(self.paths) > 2:
            cause = f"a corpus cannot be {len(self.paths)} files"
            raise self.refuse("paths", cause, "Give one file or two aligned ones.")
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
        return self.model_dump(exclude={"paths", "dataset", "split"})

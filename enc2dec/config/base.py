"""Frozen settings whose validation errors say what would have been valid."""

import os
import re
from difflib import get_close_matches
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted

MAX_PATH = 4096


class SettingError(Enc2DecError):
    """Remembers which setting was wrong, so that a file can point at its line."""

    section = ""
    key = ""


def _no_booleans(value: object) -> object:
    if isinstance(value, bool):  # or batch_size = true would quietly mean 1
        raise ValueError("it should be a whole number")
    return value


def _path_as_text(value: object) -> object:
    # Field(max_length) would also refuse a file's name that is not UTF-8.
    if isinstance(value, str) and len(value) > MAX_PATH:
        raise ValueError(f"it should have at most {MAX_PATH:,} characters")
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _in_bytes(value: object) -> object:
    """
    >>> _in_bytes("8GiB"), _in_bytes("1.5 gb"), _in_bytes("2M"), _in_bytes(1000)
    (8589934592, 1500000000, 2097152, 1000)
    """
    if not isinstance(value, str):
        return _no_booleans(value)
    size = re.fullmatch(r"(\d{1,19}(?:\.\d+)?) *(?:([kmgt])(i?b?)|b?)", value.strip().lower())
    if not size:
        raise ValueError("it should be a size such as 8GiB, 500MB or a number of bytes")
    number, prefix, ending = size.groups()
    return round(float(number) * (1000 if ending == "b" else 1024) ** " kmgt".index(prefix or " "))


def _device_name(name: str) -> str:
    if not re.fullmatch(r"cpu|auto|mps(:0)?|cuda(:(0|[1-9][0-9]?))?", name):
        raise ValueError("it should be cpu, cuda, cuda:N, mps or auto")
    return name


Count = Annotated[int, Field(ge=1, lt=2**31), BeforeValidator(_no_booleans)]
Seed = Annotated[int, Field(ge=0, le=2**63 - 1), BeforeValidator(_no_booleans)]
Bytes = Annotated[int, Field(ge=1, le=2**53), BeforeValidator(_in_bytes)]
DeviceName = Annotated[str, AfterValidator(_device_name)]
PathText = Annotated[str, BeforeValidator(_path_as_text)]


class Settings(BaseModel):
    """A frozen, hashable group of settings. A wrong one raises an Enc2DecError."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    section: ClassVar[str] = ""

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise self._explain(error) from None

    def replace(self, **changes: Any) -> Self:
        """A validated copy with some settings changed."""
        return type(self)(**{**dict(self), **changes})

    @classmethod
    def refuse(cls, key: str, cause: str, remedy: str) -> SettingError:
        error = SettingError(cause, remedy)
        error.section, error.key = cls.section, key
        return error

    @classmethod
    def _explain(cls, error: ValidationError) -> SettingError:
        first = error.errors()[0]
        # Pydantic gives no place for a name that it cannot encode.
        key = str(first["loc"][0]) if first["loc"] else "a setting's name"
        if first["type"] == "extra_forbidden":
            place = f" in [{cls.section}]" if cls.section else ""
            close = get_close_matches(key, cls.model_fields, n=1)
            hint = f"Did you mean {close[0]}? " if close else ""
            remedy = f"{hint}The valid ones are {', '.join(cls.model_fields)}."
            return cls.refuse(key, f"there is no setting {quoted(key)}{place}", remedy)
        if first["type"] == "missing":
            return cls.refuse(key, f"{key} is missing", "Give it a value.")
        rule = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        cause = f"{key} cannot be {quoted(first['input'])}"
        return cls.refuse(key, cause, f"{rule[0].upper()}{rule[1:]}.")

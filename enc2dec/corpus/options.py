"""What a caller may say about a file. Whatever is None, the readers work out and note."""

from dataclasses import dataclass

from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted

Choice = str | int | None
"""A column's heading, language or number from 1. None leaves the choice to the reader."""


@dataclass(frozen=True)
class Options:
    """The arguments of `read_corpus`, which describes them."""

    src: Choice = None
    trg: Choice = None
    encoding: str | None = None
    header: bool | None = None
    file_format: str | None = None
    separator: str | None = None
    quoting: bool | None = None
    skip_rows: int | None = None
    sheet: str | int | None = None
    member: str | None = None
    inline_codes: bool | None = None
    uneven: bool = False

    def __post_init__(self) -> None:
        for key in ("header", "quoting", "inline_codes"):
            if getattr(self, key) not in (True, False, None):
                raise self.refuse(key, "Use True, False or None.")
        for key in ("file_format", "separator", "member"):
            if not isinstance(getattr(self, key), str | None):
                raise self.refuse(key, "Give a string.")
        if not isinstance(self.skip_rows, int | None) or (self.skip_rows or 0) < 0:
            raise self.refuse("skip_rows", "Give a whole number from 0.")

    def refuse(self, key: str, remedy: str) -> Enc2DecError:
        return Enc2DecError(f"the {key} option is {quoted(getattr(self, key))}", remedy)


def is_name(choice: Choice) -> bool:
    """
    >>> is_name("en"), is_name("2"), is_name(2), is_name(None)
    (True, False, False, False)
    """
    return isinstance(choice, str) and not (choice.strip().isdecimal() and len(choice) < 10)

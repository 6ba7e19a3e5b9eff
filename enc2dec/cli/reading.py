"""The input of encode and decode: a file, standard input, or text given in place."""

import sys
from typing import Annotated

import typer

from enc2dec.cli import output
from enc2dec.corpus import TextFile, Upload, read_lines
from enc2dec.errors import Enc2DecError

TokenizerFile = Annotated[
    str, typer.Argument(help="A file, a folder, a Hugging Face model name or module:attribute.")
]
InputFile = Annotated[
    str | None, typer.Argument(help="A file to read line by line. Default: standard input.")
]


def read_input(file: str | None, given: str | None, option: str, encoding: str | None) -> TextFile:
    if given is not None:
        if file is not None:
            raise Enc2DecError(f"both a file and {option} are given", "Keep only one.")
        return TextFile(option, (given,), ())
    if file is None and sys.stdin.isatty():
        raise Enc2DecError("there is no input", f"Name a file, pipe one in, or use {option}.")
    source = Upload("standard input", sys.stdin.buffer.read()) if file in (None, "-") else file
    lines = read_lines(source or "", encoding=encoding)
    output.print_notes(lines.notes, aside=True)
    return lines

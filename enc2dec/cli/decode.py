"""enc2dec decode: lines of ids back to lines of text."""

import re
import sys
from typing import Annotated

import typer

from enc2dec.cli import output
from enc2dec.cli.custom import open_tokenizer
from enc2dec.cli.options import Encoding, Json
from enc2dec.cli.reading import InputFile, TokenizerFile, read_input
from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted, visible


def command(
    tokenizer: TokenizerFile,
    file: InputFile = None,
    ids: Annotated[str | None, typer.Option(help="Decode these ids instead of a file.")] = None,
    keep_special: Annotated[
        bool, typer.Option("--keep-special", help="Show <start>, <end>, <pad> and -100.")
    ] = False,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Turn each line of ids, parted by spaces or commas, into a line of text."""
    tok = open_tokenizer(tokenizer)
    source = read_input(file, ids, "--ids", encoding)
    texts = []
    for number, line in enumerate(source.lines, start=1):
        try:
            texts.append(tok.decode(_parse(line), skip_special=not keep_special))
            if "\n" in texts[-1] and not as_json:
                cause = "its text holds a line break, which would put every later line out of step"
                raise Enc2DecError(cause, "Use --json.")
        except Enc2DecError as error:
            raise Enc2DecError(error.cause, error.remedy, source.name, number) from None
    for number, text in enumerate(texts, start=1):
        if as_json:
            output.print_json({"line": number, "text": text})
        else:  # a file gets the exact text; a terminal must not be sent control characters
            print(visible(text) if sys.stdout.isatty() else text)


def _parse(line: str) -> list[int]:
    words = re.findall(r"[^\s,\[\]]+", line)
    for word in words:
        if not re.fullmatch(r"-?[0-9]{1,18}", word):
            raise Enc2DecError(
                f"{quoted(word)} is not an id", "Give whole numbers, such as 5 17 2."
            )
    return [int(word) for word in words]

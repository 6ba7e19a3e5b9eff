"""The table of subcommands, and the one place where an error becomes an exit status."""

import io
import sys
from typing import Annotated

import typer

import enc2dec
from enc2dec.cli import (
    app,
    audit,
    batches,
    build_vocab,
    clean,
    decode,
    encode,
    export,
    inspect,
    plan,
    show,
    train_tokenizer,
)
from enc2dec.errors import Enc2DecError
from enc2dec.text import visible

BAD_INPUT = 2

cli = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
COMMANDS = (app, inspect, show, build_vocab, train_tokenizer, encode, decode, batches)
for module in (*COMMANDS, plan, audit, clean, export):
    name = module.__name__.rpartition(".")[2].replace("_", "-")
    cli.command(name, cls=getattr(module, "Command", None))(module.command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"enc2dec {enc2dec.__version__}")
        raise typer.Exit


@cli.callback()
def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """See exactly what an encoder-decoder model is fed, and what that costs."""


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would write a pipe in a legacy encoding
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        cli(arguments, prog_name="enc2dec")
    except Enc2DecError as error:
        print("Error:", "\n".join(map(visible, str(error).split("\n"))), file=sys.stderr)
        sys.exit(BAD_INPUT)

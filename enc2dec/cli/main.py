"""The table of subcommands, and the one place where an error becomes an exit status."""

import io
import sys
from importlib import import_module
from typing import Annotated

import typer

import enc2dec
from enc2dec.errors import Enc2DecError
from enc2dec.text import visible

BAD_INPUT = 2
COMMANDS = (
    *("app", "inspect", "show", "build-vocab", "train-tokenizer", "encode", "decode", "batches"),
    *("blocks", "plan", "audit", "clean", "check", "export", "pack", "sizes"),
)


def _program(asked: str) -> typer.Typer:
    """With only the command that was asked for, which starts sooner, or else with all."""
    cli = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        callback=_overview,
    )
    for name in [asked] if asked in COMMANDS else COMMANDS:
        module = import_module(f"enc2dec.cli.{name.replace('-', '_')}")
        cli.command(name, cls=getattr(module, "Command", None))(module.command)
    return cli


def _print_version(asked: bool) -> None:
    if asked:
        print(f"enc2dec {enc2dec.__version__}")
        raise typer.Exit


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
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        _program(arguments[0] if arguments else "")(arguments, prog_name="enc2dec")
    except Enc2DecError as error:
        print("Error:", "\n".join(map(visible, str(error).split("\n"))), file=sys.stderr)
        sys.exit(BAD_INPUT)

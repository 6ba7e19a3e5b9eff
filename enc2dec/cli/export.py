"""enc2dec export: a tokenizer in another tool's format."""

from typing import Annotated

import typer

from enc2dec.cli import output
from enc2dec.cli.options import Json
from enc2dec.config.names import is_model_name
from enc2dec.export.tokenizers import Format, planned_files
from enc2dec.files import protect_inputs, write_files
from enc2dec.text import visible
from enc2dec.tokenization import load_tokenizer
from enc2dec.tokenization.imported.finding import documents_at


def command(
    tokenizer: Annotated[str, typer.Argument(help="A tokenizer saved by train-tokenizer.")],
    out: Annotated[str, typer.Option("--out", "-o", help="A file, or a folder for vocab-merges.")],
    format: Annotated[Format, typer.Option(help="The format to write.")] = "tokenizer.json",
    as_json: Json = False,
) -> None:
    """Write a tokenizer as tokenizer.json, vocab.json with merges.txt, or subword-nmt codes."""
    files = planned_files(load_tokenizer(tokenizer), out, format)
    inputs = [] if is_model_name(tokenizer) else documents_at(tokenizer)
    protect_inputs([document.name for document in inputs], files)
    write_files(files)
    if as_json:
        output.print_json({"format": format, "paths": list(map(str, files))})
    else:
        print("Wrote", " and ".join(visible(str(path)) for path in files))

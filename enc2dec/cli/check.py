"""enc2dec check: what is wrong with a saved batch, and in which cells."""

from typing import Annotated

import typer

from enc2dec.checks import check_batch, read_batch
from enc2dec.checks.options import ConventionName, TrueMeans
from enc2dec.cli import output
from enc2dec.cli.options import Json
from enc2dec.errors import Enc2DecError, Severity

FOUND = 1
_FILE = "One batch: .json, .npz, .safetensors, .pt, or printed tensors as .txt."
_TOKENIZER = "A file, folder or model name. It gives the special ids and decodes the rows."
Id = Annotated[int | None, typer.Option(help="Detected if left out.")]
Size = Annotated[int | None, typer.Option(min=1, help="Ids must be below this.")]


def command(
    file: Annotated[str, typer.Argument(help=_FILE)],
    tokenizer: Annotated[str | None, typer.Option(help=_TOKENIZER)] = None,
    src_tokenizer: Annotated[str | None, typer.Option(help="If the source has its own.")] = None,
    convention: Annotated[ConventionName | None, typer.Option(help="Detected if left out.")] = None,
    padding_index: Id = None,
    bos_index: Id = None,
    eos_index: Id = None,
    unk_index: Id = None,
    decoder_start_index: Id = None,
    src_padding_index: Id = None,
    ignore_index: Annotated[int | None, typer.Option(help="The id that the loss ignores.")] = None,
    vocab_size: Size = None,
    src_vocab_size: Size = None,
    trg_max: Annotated[int | None, typer.Option(min=1, help="Shorter rows were not cut.")] = None,
    time_major: Annotated[
        bool, typer.Option("--time-major", help="Ids are width by rows.")
    ] = False,
    true_means: Annotated[
        TrueMeans | None, typer.Option(help="In a mask. If left out, its name tells.")
    ] = None,
    fail_on: Annotated[
        Severity, typer.Option(help="Exit with 1 on a finding at least this serious.")
    ] = "error",
    as_json: Json = False,
) -> None:
    """Find what is wrong with a batch from any pipeline, and in which cells."""
    batch = read_batch(file)
    try:
        findings = check_batch(
            batch,
            tokenizer=tokenizer,
            src_tokenizer=src_tokenizer,
            convention=convention,
            padding_index=padding_index,
            bos_index=bos_index,
            eos_index=eos_index,
            unk_index=unk_index,
            decoder_start_index=decoder_start_index,
            src_padding_index=src_padding_index,
            ignore_index=ignore_index,
            vocab_size=vocab_size,
            src_vocab_size=src_vocab_size,
            trg_max=trg_max,
            batch_first=False if time_major else None,
            true_means=true_means,
        )
    except Enc2DecError as error:
        raise Enc2DecError(error.cause, error.remedy, error.path or file, error.line) from None
    if as_json:
        output.print_json({"path": file, **findings.record()})
    else:
        print(findings)
    if findings.at_least(fail_on):
        raise typer.Exit(FOUND)

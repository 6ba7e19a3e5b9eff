"""enc2dec encode: lines of text to lines of ids."""

from typing import Annotated

import typer

from enc2dec.cli import output
from enc2dec.cli.custom import open_tokenizer
from enc2dec.cli.options import DeviceOption, Encoding, Json
from enc2dec.cli.reading import InputFile, TokenizerFile, read_input
from enc2dec.errors import name_lines
from enc2dec.text import visible
from enc2dec.tokenization.backends import CPU, backend_for, stays_on_cpu


def command(
    tokenizer: TokenizerFile,
    file: InputFile = None,
    text: Annotated[str | None, typer.Option(help="Encode this text instead of a file.")] = None,
    bos: Annotated[bool, typer.Option("--bos", help="Put <start> first.")] = False,
    eos: Annotated[bool, typer.Option("--eos", help="Put <end> last.")] = False,
    tokens: Annotated[bool, typer.Option("--tokens", help="Print tokens instead of ids.")] = False,
    encoding: Encoding = None,
    device: DeviceOption = None,
    as_json: Json = False,
) -> None:
    """Turn each line of text into a line of ids."""
    tok = open_tokenizer(tokenizer)
    if (backend := backend_for(device or "cpu")) is not CPU and not tok.word_by_word:
        output.print_notes([stays_on_cpu(tok.kind, backend)], aside=True)
        device = None
    lines = read_input(file, text, "--text", encoding).lines
    before, after = tok.encode("", with_bos=bos), tok.encode("", with_eos=eos)
    with output.progress_on_stderr() as progress:
        encoded = tok.encode_all(lines, device=device or "cpu", progress=progress)

    unknown, unknown_lines = 0, []
    for number, row in enumerate(encoded, start=1):
        ids = [*before, *row.tolist(), *after]
        if count := int((row == tok.unk_index).sum()):
            unknown += count
            unknown_lines.append(number)
        if not (as_json or tokens):
            print(*ids)
            continue
        # Some tools keep the text of a piece that has no id, and only `tokenize` has that.
        own = tok.tokenize(lines[number - 1]) if count else tok.ids_to_tokens(row)
        pieces = [*tok.ids_to_tokens(before), *own, *tok.ids_to_tokens(after)]
        if as_json:
            output.print_json({"line": number, "ids": ids, "tokens": pieces})
        else:
            print(*(visible(token, space="␣") for token in pieces))
    if unknown:
        note = f"<unk> stands for {unknown:,} of the tokens ({name_lines(unknown_lines)})."
        output.print_notes([note], aside=True)

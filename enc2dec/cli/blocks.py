"""enc2dec blocks: the (x, y) windows that a decoder-only model is fed."""

from pathlib import Path
from typing import Annotated, Any

import typer

from enc2dec.batching.blocks import Blocks, Part
from enc2dec.cli import output
from enc2dec.cli.custom import is_custom, open_tokenizer
from enc2dec.cli.options import Encoding, Json, option_for
from enc2dec.config import BlockSettings, Config, Kind, SamplingSettings
from enc2dec.config.sampling import Method
from enc2dec.errors import Enc2DecError
from enc2dec.pipeline import Pipeline
from enc2dec.text import counted, visible


def command(
    text: Annotated[
        str | None,
        typer.Argument(help="A text file, or module:attribute. Default: the corpus's target side."),
    ] = None,
    config: Annotated[Path | None, typer.Option(help="A TOML file of settings.")] = None,
    kind: Annotated[Kind | None, typer.Option(help="What a token is. Default: bpe.")] = None,
    vocab_size: Annotated[int | None, typer.Option(help="The most tokens.")] = None,
    tokenizer: Annotated[
        str | None, typer.Option(help="A saved tokenizer or module:attribute, instead of training.")
    ] = None,
    encoding: Encoding = None,
    block_size: Annotated[int | None, option_for(BlockSettings, "block_size")] = None,
    batch_size: Annotated[int | None, option_for(BlockSettings, "batch_size")] = None,
    seed: Annotated[int | None, option_for(BlockSettings, "seed")] = None,
    test_share: Annotated[float | None, option_for(BlockSettings, "test_share")] = None,
    index_file: Annotated[str | None, option_for(BlockSettings, "index_file")] = None,
    replay_file: Annotated[str | None, option_for(BlockSettings, "replay_file")] = None,
    part: Annotated[Part, typer.Option(help="Which part's windows.")] = "train",
    epoch: Annotated[int | None, typer.Option(min=0, help="Default: the first.")] = None,
    batch: Annotated[int, typer.Option(min=0, help="Which batch to print, from 0.")] = 0,
    generate: Annotated[
        str | None, typer.Option(help="Train a tiny model, and let it continue this text.")
    ] = None,
    method: Annotated[Method | None, option_for(SamplingSettings, "method")] = None,
    temperature: Annotated[float | None, option_for(SamplingSettings, "temperature")] = None,
    as_json: Json = False,
) -> None:
    """Cut a text into a decoder-only model's (x, y) windows, and print one batch."""
    cutting = _given(
        encoding=encoding,
        block_size=block_size,
        batch_size=batch_size,
        seed=seed,
        test_share=test_share,
    )
    if text is not None:
        named = "text_source" if is_custom(text) else "text_file"
        cutting |= {"text_file": None, "text_source": None, named: text}
    if index_file or replay_file:
        cutting |= {"index_file": index_file, "replay_file": replay_file}
    settings = (Config.load(config) if config else Config()).replace(
        blocks=cutting,
        tokenizer=_given(kind=kind, vocab_size=vocab_size),
        sampling=_given(method=method, temperature=temperature, seed=seed),
    )
    with output.progress_on_stderr() as progress:
        tok = open_tokenizer(tokenizer) if tokenizer else None
        blocks = Pipeline(settings, trg_tok=tok, progress=progress).blocks()
        record = _one_pass(blocks, part, epoch, batch)
        if generate is not None:
            from enc2dec.lab.language_model import train_language_model

            model = train_language_model(blocks, progress)
            record["generated"] = model.generate(generate, sampling=settings.sampling).text
    if as_json:
        output.print_json(record | {"notes": output.note_records(record["notes"])})
    else:
        _print(record, blocks)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _one_pass(blocks: Blocks, part: Part, epoch: int | None, batch: int) -> dict[str, Any]:
    """The loader runs to its end, so that an index records the whole epoch."""
    loader = blocks.loader(part)
    if epoch is not None:
        loader.set_epoch(epoch)
    if batch >= (count := len(loader)):
        raise Enc2DecError(f"there is no batch {batch}", f"Batches count from 0 to {count - 1}.")
    ((x, y),) = (windows for number, windows in enumerate(loader) if number == batch)
    sizes = {"train_tokens": len(blocks.train), "test_tokens": len(blocks.test), "batches": count}
    return {**sizes, "batch": batch, "x": x.tolist(), "y": y.tolist(), "notes": loader.notes}


def _print(record: dict[str, Any], blocks: Blocks) -> None:
    print(
        f"{counted(record['train_tokens'], 'token')} to train on, and {record['test_tokens']:,} "
        f"to test. This is batch {record['batch']:,} of {record['batches']:,}."
    )
    for row, windows in enumerate(zip(record["x"], record["y"], strict=True)):
        for name, ids in zip("xy", windows, strict=True):
            print(f"{name}[{row}]", *(visible(t, "␣") for t in blocks.tok.ids_to_tokens(ids)))
    if "generated" in record:
        print("\nGenerated:", *map(visible, record["generated"].split("\n")), sep="\n")
    output.print_notes(record["notes"])

"""enc2dec show: pairs followed through every stage."""

from typing import Annotated, Any

import typer

from enc2dec.analysis.journey import Passage
from enc2dec.cli import output
from enc2dec.cli.options import SECTIONS, Custom, Epoch, Json, with_config
from enc2dec.config import Config
from enc2dec.devices import find_device
from enc2dec.pipeline import Pipeline
from enc2dec.text import counted, visible


@with_config(*SECTIONS)
def command(
    config: Config,
    custom: Custom,
    context: typer.Context,
    line: Annotated[list[int] | None, typer.Option(help="A line to show. May be repeated.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="Without --line, this many first pairs.")] = 3,
    epoch: Epoch = 0,
    as_json: Json = False,
) -> None:
    """Show pairs as text, tokens, ids and shifted rows, with their place in the epoch."""
    if context.params["device"] not in (None, "cpu"):
        find_device(config.batching.device)
    with output.progress_on_stderr() as progress:
        pipe = Pipeline(config, **custom, progress=progress)
        pairs = [_record(pipe, at, epoch) for at in line or pipe.sequences.lines[:limit].tolist()]
    if as_json:
        notes = output.note_records(pipe.notes)
        output.print_json({"pairs": len(pipe.corpus), "shown": pairs, "notes": notes})
        return
    print(f"{visible(pipe.corpus.name)}: {counted(len(pipe.corpus), 'pair')}")
    for pair in pairs:
        _print(pipe, pair)
    output.print_notes(pipe.notes, aside=True)


def _record(pipe: Pipeline, line: int, epoch: int) -> dict[str, Any]:
    journey = pipe.follow_line(line, epoch)
    record: dict[str, Any] = {
        "line": line,
        "src": _passage(journey.src),
        "trg": _passage(journey.trg),
        "left_out": journey.left_out,
        "batch": journey.batch_number,
        "row": journey.row,
        **{name: [] for name in ("encoder_input", "decoder_input", "target")},
    }
    if journey.batch is not None and (row := journey.row) is not None:
        batch = journey.batch
        record["encoder_input"] = batch.src[row, batch.src_mask[row]].tolist()
        record["decoder_input"] = batch.trg_in[row, batch.trg_mask[row]].tolist()
        record["target"] = batch.trg_out[row, batch.trg_mask[row]].tolist()
    return record


def _passage(passage: Passage) -> dict[str, Any]:
    return {
        "text": passage.text,
        "tokens": [piece.token for piece in passage.pieces],
        "ids": [piece.id for piece in passage.pieces],
        "cut": len(passage.pieces) - passage.kept,
    }


def _print(pipe: Pipeline, pair: dict[str, Any]) -> None:
    place = pair["left_out"] or f"batch {pair['batch']}, row {pair['row']}"
    print(f"\nLine {pair['line']}: {'left out, because ' if pair['left_out'] else ''}{place}")
    for name, side in {"source": pair["src"], "target": pair["trg"]}.items():
        tokens = [visible(token, space="␣") for token in side["tokens"]]
        if side["cut"] and not pair["left_out"]:
            tokens.insert(len(tokens) - side["cut"], f"[{side['cut']} cut:]")
        print(f"  {name + ' text':<15}{visible(side['text'])}")
        print(f"  {name + ' tokens':<15}{' '.join(tokens)}")
    if not pair["left_out"]:
        # One column width for both decoder rows, so that the shift can be seen.
        width = len(str(len(pipe.trg_tok) - 1))
        for name in ("encoder_input", "decoder_input", "target"):
            print(f"  {name.replace('_', ' '):<15}{' '.join(f'{i:>{width}}' for i in pair[name])}")

"""enc2dec batches: the epoch that the loader will yield."""

from typing import Annotated, Any

import typer

from enc2dec.batching.collate import FIELDS
from enc2dec.cli import output
from enc2dec.cli.options import SECTIONS, Custom, Epoch, Json, with_config
from enc2dec.config import Config
from enc2dec.devices import find_device
from enc2dec.pipeline import Pipeline
from enc2dec.text import byte_size, counted, percent

LISTED = 20


@with_config(*SECTIONS)
def command(
    config: Config,
    custom: Custom,
    context: typer.Context,
    batch: Annotated[
        int | None, typer.Option(min=0, help="Print this batch's tensors. The first is 0.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="List this many. Default: 20, or all in JSON.")
    ] = None,
    epoch: Epoch = 0,
    as_json: Json = False,
) -> None:
    """List an epoch's batches with their shapes, padding and memory, or print one's tensors.

    CORPUS may be a pack.
    """
    # A list takes only lengths, so a file of settings for a GPU can be listed on a laptop.
    device, gathers = config.batching.device, batch is not None or context.params["device"]
    if gathers and device != "cpu":
        find_device(device)
    with output.progress_on_stderr() as progress:
        pipe = Pipeline(config, **custom, progress=progress)
        pipe.plan(epoch)
    if batch is None:
        _list(pipe, epoch, limit or (None if as_json else LISTED), as_json)
    else:
        _tensors(pipe, epoch, batch, as_json)


def _list(pipe: Pipeline, epoch: int, limit: int | None, as_json: bool) -> None:
    plan, memory = pipe.plan(epoch), pipe.memory(epoch)
    peaks, label = memory.peak_bytes, memory[memory.worst].label
    records: list[dict[str, Any]] = [
        {
            "batch": number,
            "rows": int(plan.rows[number]),
            "src_width": int(plan.src_width[number]),
            "trg_width": int(plan.trg_width[number]),
            "padding_share": float(plan.pad_cells[number] / plan.cells[number]),
            "estimated_bytes": int(peaks[number]),
            "lines": pipe.sequences.lines[plan.batches[number]].tolist(),
        }
        for number in range(len(plan))[:limit]
    ]
    if as_json:
        totals: dict[str, Any] = {
            "count": len(plan),
            "padding_share": plan.padding_share,
            "worst": memory.worst,
        }
        totals["memory_label"] = label
        output.print_json({**totals, "batches": records, "notes": output.note_records(pipe.notes)})
        return
    shape = ("batch", "rows", "src_width", "trg_width")
    rows = [
        (*map(r.get, shape), percent(r["padding_share"]), byte_size(r["estimated_bytes"]))
        for r in records
    ]
    output.print_table([*shape, "padding", f"memory ({label})"], rows)
    if len(rows) < len(plan):
        print(f"... and {len(plan) - len(rows):,} more: raise --limit to list them.")
    print(
        f"\n{counted(len(plan), 'batch', 'batches')}, {percent(plan.padding_share)} padding. "
        f"The worst is batch {memory.worst}, at about {byte_size(peaks[memory.worst])}"
        f"{'' if memory.cost.verified else f' ({label})'}."
    )
    output.print_notes(pipe.notes)


def _tensors(pipe: Pipeline, epoch: int, number: int, as_json: bool) -> None:
    batch, figure = pipe.batch(number, epoch), pipe.memory(epoch)[number]
    if (device := pipe.config.batching.device) != "cpu":
        from enc2dec.batching.resident import collate_on

        batch = collate_on(find_device(device), pipe.sequences, pipe.plan(epoch), number)
    tensors = {name: getattr(batch, name) for name in FIELDS}
    if as_json:
        lists = {name: array.tolist() for name, array in tensors.items()}
        output.print_json({"batch": number, **lists, "memory": output.memory_record(figure)})
        return
    for name, array in tensors.items():
        axes = " (time-major: a column for each pair)" * (
            batch.layout.time_major and array.ndim > 1
        )
        print(f"{name} {list(array.shape)}{axes}")
        width = len(str(array.max()))
        for row in array.reshape(-1, array.shape[-1]).tolist():
            print(" ", *(f"{cell:>{width}}" for cell in row))
    print()
    output.print_memory(figure)

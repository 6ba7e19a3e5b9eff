"""enc2dec inspect: a corpus at a glance, from its lengths to its worst batch."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from enc2dec.analysis.lengths import PERCENTILES, summarise_lengths
from enc2dec.cli import output
from enc2dec.cli.options import SECTIONS, Custom, Json, by_side, with_config
from enc2dec.cli.scale import SchedulerOption, ScratchOption, WorkersOption, streaming
from enc2dec.config import Config
from enc2dec.errors import Enc2DecError
from enc2dec.files import protect_inputs
from enc2dec.pipeline import Pipeline
from enc2dec.scale.lengths import Measured, measure
from enc2dec.text import byte_size, counted, percent, visible


@with_config(*SECTIONS)
def command(
    config: Config,
    custom: Custom,
    save_config: Annotated[Path | None, typer.Option(help="Write these settings as TOML.")] = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    scratch: ScratchOption = None,
    as_json: Json = False,
) -> None:
    """Summarise a corpus: lengths, vocabularies, losses, padding and memory."""
    if save_config and custom:
        raise Enc2DecError("settings cannot name a custom tokenizer", "Leave out --save-config.")
    protect_inputs(config.files, filter(None, [save_config]))
    with output.progress_on_stderr() as progress:
        opened = streaming(config.corpus, workers, scheduler, scratch, progress=progress)
        with opened as (big, pool):
            measured = measure(big, config.tokenizer, pool, by_side(custom), progress)
        pipe = Pipeline(config, corpus=measured, progress=progress)
        report = _report(pipe, measured)
    if save_config:
        config.save(save_config)
    if as_json:
        output.print_json(report)
    else:
        _print(pipe, report)


def _report(pipe: Pipeline, measured: Measured) -> dict[str, Any]:
    corpus, plan, memory = measured.big, pipe.plan(), pipe.memory()
    found = {"src": (measured.src_tok, measured.src), "trg": (measured.trg_tok, measured.trg)}
    sides = {
        name: {
            "kind": tok.kind,
            "vocab_size": len(tok),
            "unknown_tokens": unknown.count,
            "lengths": asdict(summarise_lengths(ids.lengths, measured.lines)),
        }
        for (name, (tok, ids)), unknown in zip(found.items(), measured.unknown, strict=True)
    }
    return {
        "corpus": corpus.name,
        "credit": corpus.credit,
        "pairs": len(corpus),
        "monolingual": corpus.monolingual,
        **sides,
        "batches": len(plan),
        "padding_share": plan.padding_share,
        "lost_tokens": {"src": plan.losses.src_tokens, "trg": plan.losses.trg_tokens},
        "worst_batch": memory.worst,
        "memory": output.memory_record(memory[memory.worst]),
        "notes": output.note_records(pipe.notes),
    }


def _print(pipe: Pipeline, report: dict[str, Any]) -> None:
    size = counted(report["pairs"], "line" if report["monolingual"] else "pair")
    print(f"{visible(report['corpus'])}: {size}")
    print(f"{report['credit']}\n" if report["credit"] else "")
    rows = []
    for name, side in {"source": report["src"], "target": report["trg"]}.items():
        lengths = side["lengths"]
        longest = f"{lengths['longest']:,} (line {lengths['longest_line']})"
        counts = (side["vocab_size"], lengths["total"], side["unknown_tokens"])
        rows.append((name, side["kind"], *counts, *lengths["percentiles"].values(), longest))
    ranks = (f"p{rank}" for rank in PERCENTILES)
    output.print_table(["", "kind", "size", "tokens", "<unk>", *ranks, "longest"], rows)

    plan, worst = pipe.plan(), report["worst_batch"]
    print(
        f"\nAn epoch is {counted(len(plan), 'batch', 'batches')}, with "
        f"{percent(plan.padding_share)} padding and {percent(plan.losses.token_share)} of the "
        f"tokens lost.\nThe worst is batch {worst}: {counted(int(plan.rows[worst]), 'row')}, "
        f"{plan.src_width[worst]} source and {plan.trg_width[worst]} target cells wide, "
        f"about {byte_size(report['memory']['peak_bytes'])}.\n"
    )
    output.print_memory(pipe.memory()[worst])
    if pipe.notes:
        print()
        output.print_notes(pipe.notes)

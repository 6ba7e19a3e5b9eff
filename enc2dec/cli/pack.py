"""enc2dec pack: the tokenised corpus, as arrays that a loader maps."""

from pathlib import Path
from typing import Annotated, Any

import typer

from enc2dec.cli import output
from enc2dec.cli.options import Custom, Json, with_config
from enc2dec.cli.scale import SchedulerOption, ScratchOption, WorkersOption, streaming
from enc2dec.config import Config, CorpusSettings, TokenizerSettings
from enc2dec.packs import Pack, open_pack
from enc2dec.packs.manifest import VERSION
from enc2dec.packs.place import claim
from enc2dec.scale.packing import bring, write_pack
from enc2dec.scale.tokenizers import device_notes
from enc2dec.text import byte_size, counted, visible


@with_config(CorpusSettings, TokenizerSettings)
def command(
    config: Config,
    custom: Custom,
    out: Annotated[Path, typer.Option("--out", "-o", help="The pack: a folder of its own.")],
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    scratch: ScratchOption = None,
    as_json: Json = False,
) -> None:
    """Tokenise a corpus of any size once, into arrays that a loader opens at once.

    If it is stopped, the same command goes on from where it was.
    """
    brought = bring(config, **custom)
    with output.progress_on_stderr() as progress, claim(out) as place:
        scale = (workers, scheduler, scratch or place.scratch)
        with streaming(config.corpus, *scale, progress=progress) as (big, pool):
            reused = write_pack(big, config, brought, place, pool, progress)
    pack = open_pack(out)
    record, toks = _record(pack, reused), (pack.src_tok, pack.trg_tok)
    notes = dict.fromkeys(
        [*pack.notes, *(n for t in toks for n in device_notes(t, config.tokenizer))]
    )
    if as_json:
        output.print_json({**record, "notes": output.note_records(notes)})
        return
    size = f"{counted(len(pack), 'pair')} in {byte_size(record['bytes'])}"
    print(f"{visible(pack.name)} holds {size}.")
    if reused:
        done = "All" if reused == len(pack) else f"The first {reused:,}"
        print(f"{done} had been packed by an earlier run, from the same text and settings.")
    rows = [(name, *record[side].values()) for name, side in (("source", "src"), ("target", "trg"))]
    output.print_table(["", "tokenizer", "vocabulary", "tokens", "stored as"], rows)
    output.print_notes(notes)


def _record(pack: Pack, reused: int) -> dict[str, Any]:
    sides = {"src": (pack.src_tok, pack.src.ids), "trg": (pack.trg_tok, pack.trg.ids)}
    return {
        "path": pack.name,
        "version": VERSION,
        "pairs": len(pack),
        "reused_pairs": reused,
        "bytes": sum(Path(file).stat().st_size for file in pack.paths),
        **{
            side: {
                "kind": tok.kind,
                "vocab_size": len(tok),
                "tokens": len(ids),
                "dtype": ids.dtype.name,
            }
            for side, (tok, ids) in sides.items()
        },
    }

"""enc2dec train-tokenizer: learn one tokenizer and save it."""

from typing import Annotated, Literal

import typer

from enc2dec.cli import output
from enc2dec.cli.options import DeviceOption, Json, with_config
from enc2dec.cli.scale import SchedulerOption, ScratchOption, WorkersOption, streaming
from enc2dec.config import Config, CorpusSettings, TokenizerSettings
from enc2dec.errors import Enc2DecError
from enc2dec.files import protect_inputs
from enc2dec.scale.tokenizers import SIDES, device_notes, train_on
from enc2dec.text import counted, visible
from enc2dec.tokenization.training import check_size

Sides = Literal["src", "trg", "both"]


@with_config(CorpusSettings, TokenizerSettings, skip=("shared", "src_file", "trg_file", "device"))
def command(
    config: Config,
    context: typer.Context,
    out: Annotated[str, typer.Option("--out", "-o", help="The file to write.")] = "tokenizer.json",
    side: Annotated[Sides, typer.Option(help="Which side of a corpus to learn from.")] = "both",
    word2id: Annotated[bool, typer.Option("--word2id", help="Write plain word2id JSON.")] = False,
    device: DeviceOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    scratch: ScratchOption = None,
    as_json: Json = False,
) -> None:
    """Train a tokenizer on a corpus, or on one plain text file, and save it."""
    protect_inputs([*config.files, *filter(None, [context.params["config"]])], [out])
    if word2id and (kind := config.tokenizer.kind) != "word":
        cause = f"word2id JSON cannot say how a {kind} tokenizer splits text"
        raise Enc2DecError(cause, "Use --kind word, or leave out --word2id.")
    settings = config.tokenizer.replace(device=device or config.tokenizer.device)
    check_size(settings)  # before a long read
    with (
        output.progress_on_stderr() as progress,
        streaming(config.corpus, workers, scheduler, scratch, progress=progress) as (big, pool),
    ):
        sides = ("src",) if big.monolingual else SIDES if side == "both" else (side,)
        (tok,) = train_on(big, [sides], settings, pool, progress)
    (tok.save_word2id if word2id else tok.save)(out)

    notes = [note for note in big.notes if note.code != "monolingual"]  # which is no surprise here
    notes, count = [*notes, *device_notes(tok, settings), *tok.notes], len(big) * len(sides)
    if as_json:
        record = {"path": out, "kind": tok.kind, "vocab_size": len(tok), "lines": count}
        output.print_json({**record, "notes": output.note_records(notes)})
    else:
        lines = counted(count, "line")
        print(f"Wrote {len(tok):,} {tok.kind} tokens, learnt from {lines}, to {visible(out)}")
        output.print_notes(notes)

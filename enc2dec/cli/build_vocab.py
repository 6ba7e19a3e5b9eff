"""enc2dec build-vocab: word2id files, with the flags of graykode/enc2dec-dataloader."""

import json
from typing import Annotated, Any

import typer

from enc2dec.cli import output
from enc2dec.cli.options import DeviceOption, Encoding, Json
from enc2dec.cli.scale import SchedulerOption, ScratchOption, WorkersOption, streaming
from enc2dec.config import CorpusSettings, TokenizerSettings
from enc2dec.files import protect_inputs, write_files
from enc2dec.scale import tokenizers_for
from enc2dec.text import visible


def _option(name: str, about: str, **limits: Any) -> Any:
    return typer.Option(f"--{name}", f"--{name.replace('_', '-')}", help=about, **limits)


def command(
    src_path: Annotated[
        str, _option("src_path", "The source text, or a glob in quotes.")
    ] = "./data/src_train.txt",
    trg_path: Annotated[
        str, _option("trg_path", "The target text, or a glob in quotes.")
    ] = "./data/trg_train.txt",
    src_word2id_path: Annotated[
        str, _option("src_word2id_path", "The source vocabulary to write.")
    ] = "./data/src_word2id.json",
    trg_word2id_path: Annotated[
        str, _option("trg_word2id_path", "The target vocabulary to write.")
    ] = "./data/trg_word2id.json",
    min_word_count: Annotated[
        int, _option("min_word_count", "How often a word must be seen.", min=0)
    ] = 4,
    encoding: Encoding = None,
    device: DeviceOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    scratch: ScratchOption = None,
    as_json: Json = False,
) -> None:
    """Write a word2id file for each side: lower-cased NLTK words, numbered as first seen."""
    paths = {"src": src_word2id_path, "trg": trg_word2id_path}
    protect_inputs([src_path, trg_path], paths.values())
    files = CorpusSettings(paths=(src_path, trg_path), encoding=encoding)
    settings = TokenizerSettings(
        kind="word",
        lowercase=True,
        order="first-seen",
        min_count=max(1, min_word_count),
        device=device or "cpu",
    )
    with (
        output.progress_on_stderr() as progress,
        streaming(files, workers, scheduler, scratch, progress=progress) as (corpus, pool),
    ):
        trained = tokenizers_for(corpus, settings, pool, progress=progress)
    toks = dict(zip(paths, trained, strict=True))
    write_files({paths[name]: json.dumps(tok.vocab) for name, tok in toks.items()})

    if as_json:
        written = {
            name: {
                "path": paths[name],
                "vocab_size": len(t),
                "notes": output.note_records(t.notes),
            }
            for name, t in toks.items()
        }
        output.print_json({**written, "notes": output.note_records(corpus.notes)})
        return
    output.print_notes(corpus.notes)
    for name, tok in toks.items():
        print(f"Wrote {len(tok):,} tokens to {visible(paths[name])}")
        output.print_notes(tok.notes)

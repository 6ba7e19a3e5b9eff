"""enc2dec train-tokenizer: learn one tokenizer and save it."""

from collections.abc import Sequence
from typing import Annotated, Literal

import typer

from enc2dec.cli import output
from enc2dec.cli.device import DeviceOption
from enc2dec.cli.options import Json, with_config
from enc2dec.config import Config, CorpusSettings, TokenizerSettings
from enc2dec.errors import Enc2DecError, Note
from enc2dec.files import protect_inputs
from enc2dec.pipeline import open_corpus
from enc2dec.progress import Progress
from enc2dec.text import counted, visible
from enc2dec.tokenization.backends import backend_for
from enc2dec.tokenization.training import learn

Sides = Literal["src", "trg", "both"]


@with_config(CorpusSettings, TokenizerSettings, skip=("shared", "src_file", "trg_file", "device"))
def command(
    config: Config,
    context: typer.Context,
    out: Annotated[str, typer.Option("--out", "-o", help="The file to write.")] = "tokenizer.json",
    side: Annotated[Sides, typer.Option(help="Which side of a corpus to learn from.")] = "both",
    word2id: Annotated[bool, typer.Option("--word2id", help="Write plain word2id JSON.")] = False,
    device: DeviceOption = None,
    as_json: Json = False,
) -> None:
    """Train a tokenizer on a corpus, or on one plain text file, and save it."""
    protect_inputs([*config.files, *filter(None, [context.params["config"]])], [out])
    if word2id and (kind := config.tokenizer.kind) != "word":
        cause = f"word2id JSON cannot say how a {kind} tokenizer splits text"
        raise Enc2DecError(cause, "Use --kind word, or leave out --word2id.")
    settings = config.tokenizer.replace(device=device or config.tokenizer.device)
    backend_for(settings.device)  # a missing device is named before a long read
    with output.progress_on_stderr() as progress:
        texts, notes = _texts(config.corpus, side, progress)
        run = learn(texts, settings, progress)
        tok = run.tokenizer(settings)
    (tok.save_word2id if word2id else tok.save)(out)

    notes = (*notes, *run.notes, *tok.notes)
    if as_json:
        record = {"path": out, "kind": tok.kind, "vocab_size": len(tok), "lines": len(texts)}
        output.print_json({**record, "notes": output.note_records(notes)})
    else:
        lines = counted(len(texts), "line")
        print(f"Wrote {len(tok):,} {tok.kind} tokens, learnt from {lines}, to {visible(out)}")
        output.print_notes(notes)


def _texts(
    settings: CorpusSettings, side: Sides, progress: Progress
) -> tuple[Sequence[str], tuple[Note, ...]]:
    corpus = open_corpus(settings, progress)
    if corpus.monolingual:  # which is no surprise here, so it needs no note
        return corpus.src, tuple(note for note in corpus.notes if note.code != "monolingual")
    texts = {"src": corpus.src, "trg": corpus.trg, "both": corpus.src + corpus.trg}
    return texts[side], corpus.notes

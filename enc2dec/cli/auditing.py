"""What audit and clean share: the --against option, and getting from settings to a report."""

import sys
from collections.abc import Sequence
from itertools import takewhile
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from enc2dec.audit import audit_corpus
from enc2dec.audit.records import Report
from enc2dec.cli.options import Custom, by_side, with_config
from enc2dec.config import BatchSettings, Config, CorpusSettings, TokenizerSettings
from enc2dec.config.names import is_model_name
from enc2dec.corpus import Corpus
from enc2dec.corpus.opening import open_corpus
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.errors import Enc2DecError
from enc2dec.export.streamed_json import json_pieces
from enc2dec.progress import Progress
from enc2dec.scale.tokenizers import tokenizers_for
from enc2dec.tokenization.imported.finding import documents_at
from enc2dec.workers import Workers

Against = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FILE [FILE]",
        help="A validation or test set, as one or two files or globs. Repeat it for each set.",
    ),
]
_LIMITS = {"src_max", "trg_max", "max_tokens", "overflow", "src_end"}
with_audit_config = with_config(
    CorpusSettings,
    TokenizerSettings,
    BatchSettings,
    skip=tuple(set(BatchSettings.model_fields) - _LIMITS),  # these cut nothing
)
_JOINT = "\0"  # the one character that no path holds


class Command(TyperCommand):
    """Lets --against take one path or two. Otherwise the second would become part of CORPUS."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        rest, joined = list(args), []
        while rest:
            joined.append(word := rest.pop(0))
            if word.partition("=")[0] == "--against":
                paths = list(takewhile(lambda word: not word.startswith("-"), rest))
                del rest[: len(paths)]
                given = [word.partition("=")[2]] if "=" in word else []
                joined[-1] = "--against=" + _JOINT.join([*given, *paths])
        return super().parse_args(ctx, joined)


def sets_in(against: Sequence[str] | None, config: Config) -> list[list[str]]:
    sets = [paths.split(_JOINT) for paths in against or ()]
    if any(len(paths) > 2 or not all(paths) for paths in sets):
        remedy = "Name the corpus first, and repeat --against for each set."
        raise Enc2DecError("--against takes one file or two", remedy)
    if sets and config.corpus == CorpusSettings():
        raise Enc2DecError("there is no corpus to compare", "Name it before --against.")
    return sets


def input_files(context: typer.Context, config: Config, sets: list[list[str]]) -> list[str]:
    """Every file that the command reads, and so must not write."""
    files = [*config.corpus.paths, *(path for paths in sets for path in paths)]
    for name in (config.tokenizer.src_file, config.tokenizer.trg_file):
        if name and not is_model_name(name):
            files += [document.name for document in documents_at(name)]
    return files + [str(file) for file in [context.params["config"]] if file]


def run_audit(
    corpus: ShardedCorpus,
    config: Config,
    custom: Custom,
    sets: list[list[str]],
    scores: bool,
    workers: Workers,
    progress: Progress,
) -> Report:
    against = [_read_set(paths, config.corpus) for paths in sets]
    options: dict[str, Any] = {"scores": scores, "workers": workers, "progress": progress}
    # The default BPE loses nothing, and with no limit nothing is cut: training would only delay.
    limits = config.batching.model_dump(include=_LIMITS, exclude_defaults=True)
    if custom or limits or config.tokenizer != TokenizerSettings():
        given = by_side(custom)
        src_tok, trg_tok = tokenizers_for(corpus, config.tokenizer, workers, given, progress)
        options |= {"src_tok": src_tok, "trg_tok": trg_tok, "batching": config.batching}
    return audit_corpus(corpus, against, **options)


def print_json(record: object) -> None:
    """A record lists every line, so it is printed as it is made."""
    sys.stdout.writelines(json_pieces(record))
    print()


def _read_set(paths: list[str], settings: CorpusSettings) -> Corpus:
    """A set has no options of its own. It borrows the corpus's columns, or all options, or none."""
    errors = []
    for options in ({"src": settings.src, "trg": settings.trg}, settings.reading, {}):
        try:
            return open_corpus(CorpusSettings(paths=tuple(paths), **options))
        except Enc2DecError as error:
            errors.append(error)
    raise errors[0]

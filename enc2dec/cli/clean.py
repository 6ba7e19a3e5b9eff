"""enc2dec clean: the chosen repairs and filters, applied to new files."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from enc2dec.audit import CLEANING, clean_corpus
from enc2dec.charts.cleaning import heuristics
from enc2dec.cli import auditing, output, scale
from enc2dec.cli.clean_report import examples_of, left_in, print_cleaning
from enc2dec.cli.options import Custom, Json
from enc2dec.config import Config
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.errors import Enc2DecError, Note
from enc2dec.export.clean_files import write_cleaned
from enc2dec.export.cleaned import default_names, format_of, formats_for
from enc2dec.export.rejects import is_jsonl
from enc2dec.export.report_json import cleaning_record
from enc2dec.export.report_text import reading_notes, sampling
from enc2dec.files import protect_inputs
from enc2dec.text import quoted, visible

Command = auditing.Command
Names = list[str] | None


@auditing.with_audit_config
def command(
    config: Config,
    custom: Custom,
    context: typer.Context,
    out: Annotated[
        Names,
        typer.Option("--out", "-o", help="A folder, a .tsv, a .jsonl, or twice for aligned files."),
    ] = None,
    rejected: Annotated[
        str | None, typer.Option(help="A .jsonl or .csv. Default: a .jsonl beside the output.")
    ] = None,
    against: auditing.Against = None,
    only: Annotated[Names, typer.Option(help="Use these rules instead of the defaults.")] = None,
    add: Annotated[Names, typer.Option(help="Use these rules too, as name,name.")] = None,
    skip: Annotated[Names, typer.Option(help="Leave these rules out.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show it, and write nothing.")] = False,
    examples: Annotated[int, typer.Option(min=0, help="How many to print for each rule.")] = 1,
    list_rules: Annotated[bool, typer.Option("--list-rules", help="List the rules.")] = False,
    workers: scale.WorkersOption = None,
    scheduler: scale.SchedulerOption = None,
    scratch: scale.ScratchOption = None,
    as_json: Json = False,
) -> None:
    """Repair and filter a corpus into new files, and write what is rejected with the reasons."""
    if list_rules:
        return _list_rules(as_json)
    defaults = [name for name, rule in CLEANING.items() if rule.default]
    rules = {*(_known(only) if only else defaults), *_known(add)} - {*_known(skip)}
    if not (out or dry_run):
        raise Enc2DecError("there is nowhere to write", "Give --out, or --dry-run.")
    sets = auditing.sets_in(against, config)
    inputs = auditing.input_files(context, config, sets)
    protect_inputs(inputs, [*(out or ()), *([rejected] if rejected else ())])

    files: list[str] = []
    notes: tuple[Note, ...] = ()
    with (
        output.progress_on_stderr() as progress,
        scale.streaming(
            config.corpus, workers, scheduler, scratch, uneven=True, progress=progress
        ) as (corpus, pool),
        scale.scratch_folder(scratch) if dry_run else nullcontext() as trial,
    ):
        if out:
            files = _files(out, rejected, corpus)
            protect_inputs([*inputs, *corpus.files], files)
        report = auditing.run_audit(corpus, config, custom, sets, True, pool, progress)
        cleaned = clean_corpus(corpus, report, rules, workers=pool, progress=progress)
        shown = examples_of(cleaned, 0 if as_json else examples)
        if files:  # a dry run goes this far too, so that it refuses what the real one would
            notes = write_cleaned(
                cleaned, files[:-1], files[-1], dry_run_in=trial, workers=pool, progress=progress
            )
        record = cleaning_record(cleaned, report, pool) if as_json else None

    if record:
        written = {"dry_run": dry_run, "paths": files, "notes": output.note_records(notes)}
        return auditing.print_json(record | written)
    print_cleaning(cleaned, shown, heuristics(report), examples)
    output.print_notes(left_in(report, rules))
    output.print_notes([*reading_notes(corpus, report), *filter(None, [sampling(report)]), *notes])
    print("A dry run: nothing was written." if dry_run else visible(f"Wrote {', '.join(files)}"))


def _known(given: Names) -> list[str]:
    names = [name.strip() for group in given or () for name in group.split(",") if name.strip()]
    for name in names:
        if name not in CLEANING:
            raise Enc2DecError(f"there is no rule {quoted(name)}", f"Use {', '.join(CLEANING)}.")
    return names


def _files(out: Sequence[str], rejected: str | None, corpus: ShardedCorpus) -> list[str]:
    """The files of the kept pairs, then that of the rejected. Bad names are refused at once.

    One name that is a folder, or has no extension, stands for the usual files inside it.
    """
    folder, paths = Path(out[0]).expanduser(), list(out)
    if len(out) == 1 and (out[0].endswith(("/", "\\")) or not folder.suffix or folder.is_dir()):
        paths = [str(folder / name) for name in default_names(corpus, formats_for(corpus)[0])]
    first = Path(paths[0])
    rejected = rejected or str(first.parent / f"{first.stem}.rejected.jsonl")
    format_of(paths, corpus.monolingual)
    is_jsonl(rejected)
    return [*paths, rejected]


def _list_rules(as_json: bool) -> None:
    if as_json:
        keys = ("name", "kind", "default", "description")
        output.print_json([{key: getattr(rule, key) for key in keys} for rule in CLEANING.values()])
        return
    width = max(map(len, CLEANING))
    for name, rule in CLEANING.items():
        print(
            f"{name:<{width}}  {rule.kind}  {'on ' if rule.default else 'off'}  {rule.description}"
        )

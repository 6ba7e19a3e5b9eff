"""enc2dec clean: the chosen repairs and filters, applied to new files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from enc2dec.audit import CLEANING, Cleaned, clean_corpus
from enc2dec.charts.cleaning import heuristics
from enc2dec.cli import auditing, output
from enc2dec.cli.options import Custom, Json
from enc2dec.config import Config
from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.export.cleaned import corpus_files, default_names, formats_for
from enc2dec.export.rejects import rejects_text
from enc2dec.export.report_json import cleaning_record
from enc2dec.export.report_text import outcome, reading_notes
from enc2dec.files import StrPath, protect_inputs, write_files
from enc2dec.text import quoted, visible

SHOWN_CHARACTERS = 110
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

    files: dict[StrPath, str] = {}
    notes = []
    with output.progress_on_stderr() as progress:
        corpus, report = auditing.run_audit(config, custom, sets, True, progress)
        progress("Cleaning", 0)
        cleaned = clean_corpus(corpus, report, rules)
        if out:  # a dry run goes this far too, so that it refuses what the real one would
            progress("Checking the new files", 0)
            paths = _paths(out, corpus)
            first = Path(paths[0])
            rejected = rejected or str(first.parent / f"{first.stem}.rejected.jsonl")
            protect_inputs([*inputs, *corpus.paths], [*paths, rejected])
            kept = corpus_files(cleaned.kept, paths)
            files.update(kept.texts.items())
            files[rejected] = rejects_text(cleaned.rejected, rejected)
            notes = list(kept.notes)
    if not dry_run:
        write_files(files)

    if as_json:
        written = {"dry_run": dry_run, "paths": list(files), "notes": output.note_records(notes)}
        return output.print_json(cleaning_record(cleaned, corpus) | written)
    _print(cleaned, corpus, heuristics(report), examples)
    output.print_notes([*reading_notes(corpus, report), *notes])
    print(
        "A dry run: nothing was written."
        if dry_run
        else visible(f"Wrote {', '.join(map(str, files))}")
    )


def _known(given: Names) -> list[str]:
    names = [name.strip() for group in given or () for name in group.split(",") if name.strip()]
    for name in names:
        if name not in CLEANING:
            raise Enc2DecError(f"there is no rule {quoted(name)}", f"Use {', '.join(CLEANING)}.")
    return names


def _paths(out: Sequence[str], corpus: Corpus) -> list[str]:
    """One name that is a folder, or has no extension, stands for the usual files inside it."""
    folder = Path(out[0]).expanduser()
    if len(out) == 1 and (out[0].endswith(("/", "\\")) or not folder.suffix or folder.is_dir()):
        return [str(folder / name) for name in default_names(corpus, formats_for(corpus)[0])]
    return list(out)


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


def _print(cleaned: Cleaned, corpus: Corpus, guesses: set[str], examples: int) -> None:
    print(f"{visible(corpus.name)}: {outcome(cleaned)}\n")
    effects = [effect for effect in cleaned.effects if len(effect.rows)]
    if effects:
        names = {e.name: e.name + " (heuristic)" * (e.name in guesses) for e in effects}
        rows = [(names[e.name], e.kind, e.changed, e.rejected, e.only) for e in effects]
        output.print_table(["rule", "kind", "repaired", "rejected", "by it alone"], rows)
        print()
    sides = {"src": "text"} if corpus.monolingual else {"src": "source", "trg": "target"}
    for name in (effect.name for effect in effects):
        for change in [c for c in cleaned.changes if name in c.rules][:examples]:
            print(f"{name} repairs line {change.line}")
            for side, title in sides.items():
                before, after = getattr(change.before, side), getattr(change.after, side)
                if before != after:
                    print(f"  {title} before  {_from_difference(before, after)}")
                    print(f"  {title} after   {_from_difference(after, before)}")
        for pair in [r for r in cleaned.rejected if name in r.reasons][:examples]:
            print(f"{name} rejects line {pair.line}")
            for side, title in sides.items():
                print(f"  {title}  {quoted(getattr(pair, side), SHOWN_CHARACTERS)}")
    if effects and examples:
        print()


def _from_difference(text: str, other: str) -> str:
    """A long text is shown from shortly before the place where the other differs."""
    same = next((at for at, (a, b) in enumerate(zip(text, other, strict=False)) if a != b), None)
    at = min(len(text), len(other)) if same is None else same
    start = at - 30 if at > SHOWN_CHARACTERS - 20 else 0
    return quoted("…" * (start > 0) + text[start:], SHOWN_CHARACTERS)

"""enc2dec audit: what is wrong with a corpus, and on which lines."""

from typing import Annotated

import typer

from enc2dec.cli import auditing, output, scale
from enc2dec.cli.options import Custom, Json
from enc2dec.config import Config
from enc2dec.errors import SEVERITIES, Severity
from enc2dec.export.report_html import report_html
from enc2dec.export.report_json import report_record
from enc2dec.export.report_text import reading_notes, report_text
from enc2dec.files import protect_inputs, write_files
from enc2dec.text import visible

FOUND = 1
Command = auditing.Command


@auditing.with_audit_config
def command(
    config: Config,
    custom: Custom,
    context: typer.Context,
    against: auditing.Against = None,
    html: Annotated[str | None, typer.Option(help="Also write the report as HTML.")] = None,
    fail_on: Annotated[
        Severity, typer.Option(help="Exit with 1 on a finding at least this serious.")
    ] = "error",
    scores: Annotated[bool, typer.Option(help="Score translations and look for slips.")] = True,
    examples: Annotated[
        int | None, typer.Option(min=0, max=5, help="How many to print for each finding.")
    ] = None,
    workers: scale.WorkersOption = None,
    scheduler: scale.SchedulerOption = None,
    scratch: scale.ScratchOption = None,
    as_json: Json = False,
) -> None:
    """Find what is wrong with a corpus, and on which lines."""
    sets = auditing.sets_in(against, config)
    protect_inputs(auditing.input_files(context, config, sets), [html] if html else [])
    with (
        output.progress_on_stderr() as progress,
        scale.streaming(
            config.corpus, workers, scheduler, scratch, uneven=True, progress=progress
        ) as (corpus, pool),
    ):
        protect_inputs(corpus.files, [html] if html else [])  # a dataset's are known only now
        report = auditing.run_audit(corpus, config, custom, sets, scores, pool, progress)
        if html:
            write_files({html: report_html(report, corpus, pool)})
        record = report_record(report, corpus, pool) if as_json else None
    if record:
        auditing.print_json(record)
    else:
        print(report_text(report, corpus, examples))
        if notes := reading_notes(corpus, report):
            print()
            output.print_notes(notes)
        if html:
            print("\nWrote", visible(html))
    failing = SEVERITIES[: SEVERITIES.index(fail_on) + 1]
    if any(finding.severity in failing for finding in report.findings):
        raise typer.Exit(FOUND)

"""enc2dec plan: the limits, budget and order that fit a device."""

import shlex
import sys
from contextlib import ExitStack
from math import ceil
from pathlib import Path
from typing import Annotated, Literal

import typer

from enc2dec.cli import output
from enc2dec.cli.options import SECTIONS, Custom, Json, by_side, with_config
from enc2dec.cli.plan_report import plan_record, print_plan, print_verification, verification_record
from enc2dec.cli.scale import SchedulerOption, ScratchOption, WorkersOption, streaming
from enc2dec.config import Config
from enc2dec.errors import Enc2DecError
from enc2dec.export.plan import export_plan
from enc2dec.memory import check_measurement
from enc2dec.packs import Pack, tokenised_for
from enc2dec.pipeline import Pipeline
from enc2dec.planning import By, TrainingPlan, plan_training
from enc2dec.planning.planner import capacity_in
from enc2dec.planning.verify import verify_plan
from enc2dec.scale.lengths import measure
from enc2dec.text import visible

OVER_MEMORY = 1


@with_config(*SECTIONS, skip=("device",))
def command(
    config: Config,
    custom: Custom,
    context: typer.Context,
    device: Annotated[
        Literal["cpu", "cuda"] | None,
        typer.Option(
            "--device", "--predict-for", help="What to plan for. This machine need not have it."
        ),
    ] = None,
    by: Annotated[
        By | None, typer.Option(help="Fill batches to a token or a memory budget. Default: chosen.")
    ] = None,
    verify: Annotated[
        bool, typer.Option("--verify", help="Run the worst batch here, and measure it.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="A folder for the settings, tokenizers and scripts."),
    ] = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    scratch: ScratchOption = None,
    as_json: Json = False,
) -> None:
    """Find the limits, budget and order that fit --memory with the least data lost.

    Limits and budgets that you set are kept, or lowered if they do not fit. CORPUS may be a pack.
    """
    capacity_in(config)  # before a corpus is read, which may take minutes
    with output.progress_on_stderr() as progress, ExitStack() as stack:
        if isinstance(ids := tokenised_for(config, None, **custom), Pack):
            config = config.replace(corpus=ids.config.corpus, tokenizer=ids.config.tokenizer)
        else:
            opened = streaming(config.corpus, workers, scheduler, scratch, progress=progress)
            big, pool = stack.enter_context(opened)
            ids = measure(big, config.tokenizer, pool, by_side(custom), progress)
            pool.close()  # the search needs their memory more than them
        progress("Planning", 0)
        pipe = Pipeline(config, corpus=ids, progress=progress)
        plan = plan_training(pipe, device=device, by=by, order=context.params["order"])
        written = []
        if out:  # before any printing, which a closed pipe would end
            written = export_plan(plan, out, protect=filter(None, [context.params["config"]]))
    if not as_json:
        print_plan(plan)
        if written:
            print(f"\nWrote {', '.join(path.name for path in written)} in {visible(str(out))}")
            script = shlex.quote(written[0].with_name("train.py").as_posix())
            print(f"To train: python {visible(script)} --steps 100")

    checked = refusal = None
    if verify:
        try:
            _announce(plan)
            checked = verify_plan(plan)
        except Enc2DecError as error:  # the plan still stands, so it is printed first
            refusal = Enc2DecError(f"the plan was not verified: {error.cause}", error.remedy)
    if as_json:
        verdict = {"refusal": str(refusal)} if refusal else checked and verification_record(checked)
        output.print_json(
            {**plan_record(plan), "files": list(map(str, written)), "verify": verdict}
        )
    elif checked:
        print_verification(checked, plan)
    if refusal:
        raise refusal
    if checked and not checked.fits:
        raise typer.Exit(OVER_MEMORY)


def _announce(plan: TrainingPlan) -> None:
    cost = plan.search.cost
    check = check_measurement(cost.spec, *plan.chosen.worst_shape, cost.device)
    if not check.refusal:
        print(f"Running the worst batch: roughly {ceil(check.seconds):,} s.", file=sys.stderr)

"""Printing. Results go to stdout; progress and remarks go to stderr; text is never markup."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn
from rich.progress import Progress as Bars
from rich.table import Table
from rich.text import Text

from enc2dec.errors import Note
from enc2dec.memory import MemoryFigure
from enc2dec.progress import Progress
from enc2dec.text import byte_size, visible

SECONDS_BETWEEN_LOG_LINES = 2


def print_json(record: object) -> None:
    print(json.dumps(record, ensure_ascii=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for number, title in enumerate(header):
        table.add_column(Text(title), justify="right" if number else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(f"{c:,}" if isinstance(c, int) else visible(str(c))) for c in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


def print_notes(notes: Iterable[str], *, aside: bool = False) -> None:
    for note in notes:
        print("Note:", visible(note), file=sys.stderr if aside else sys.stdout)


def print_memory(figure: MemoryFigure) -> None:
    moments = figure.moments.values()
    rows = [(part, *(byte_size(at[part]) for at in moments)) for part in figure.parts]
    rows.append(("total", *(byte_size(sum(at.values())) for at in moments)))
    print_table([figure.label, *(f"at the {moment}" for moment in figure.moments)], rows)


def memory_record(figure: MemoryFigure) -> dict[str, object]:
    return {
        "is_estimate": figure.is_estimate,
        "device": figure.device,
        "verified": figure.verified,
        "label": figure.label,
        "headroom_bytes": figure.headroom_bytes,
        "peak_bytes": figure.peak_bytes,
        "parts": figure.parts,
        "moments": figure.moments,
    }


def note_records(notes: Iterable[Note]) -> list[dict[str, object]]:
    return [{"code": n.code, "message": str(n), "path": n.path, "lines": n.lines} for n in notes]


@contextmanager
def progress_on_stderr() -> Iterator[Progress]:
    """A bar on a terminal. In a log, a line now and then, and none for quick work."""
    if sys.stderr.isatty():
        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
        )
        with Bars(*columns, console=Console(stderr=True), transient=True) as bars:
            bar = bars.add_task("Starting", total=1)
            yield lambda task, done: bars.update(bar, description=visible(task), completed=done)
        return
    last = time.monotonic()

    def log(task: str, done: float) -> None:
        nonlocal last
        if time.monotonic() - last > SECONDS_BETWEEN_LOG_LINES:
            last = time.monotonic()
            print(f"{visible(task)}: {done:.0%}", file=sys.stderr)

    yield log

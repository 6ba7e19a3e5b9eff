"""The options and the setting-up of the commands that stream a corpus."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from enc2dec.config import CorpusSettings
from enc2dec.corpus.shards import ShardedCorpus, open_shards
from enc2dec.errors import Enc2DecError
from enc2dec.packs import is_pack
from enc2dec.progress import Progress, silent
from enc2dec.text import quoted
from enc2dec.workers import Workers, open_workers


def _option(about: str, **more: Any) -> Any:
    return typer.Option(help=about, rich_help_panel="Scale", **more)


WorkersOption = Annotated[int | None, _option("How many processes. Default: one a core.", min=1)]
SchedulerOption = Annotated[
    str | None, _option("Use the workers of this dask scheduler.", metavar="ADDRESS")
]
ScratchOption = Annotated[
    Path | None, _option("A folder for temporary files, such as an unpacked corpus.")
]


@contextmanager
def streaming(
    settings: CorpusSettings,
    workers: int | None = None,
    scheduler: str | None = None,
    scratch: Path | None = None,
    *,
    uneven: bool = False,
    progress: Progress = silent,
) -> Iterator[tuple[ShardedCorpus, Workers]]:
    """A command's corpus and workers. However it ends, no process or temporary file is left."""
    for path in filter(is_pack, settings.paths):
        cause = "this is a pack, which holds ids and not text"
        raise Enc2DecError(cause, "Name the text that it was made from.", path)
    with (
        _ended_gently(),
        scratch_folder(scratch) as folder,
        open_workers(workers, scheduler) as pool,
    ):
        big = open_shards(
            settings,
            uneven=uneven,
            scratch=folder,
            shard_rows=_shard_rows(),
            workers=pool,
            progress=progress,
        )
        yield big, pool


@contextmanager
def scratch_folder(scratch: Path | None) -> Iterator[Path]:
    """A new folder inside `scratch` or the system's temporary one, removed afterwards."""
    try:
        if scratch is not None:
            scratch = scratch.expanduser().absolute()
            scratch.mkdir(parents=True, exist_ok=True)
        folder = TemporaryDirectory(prefix="enc2dec-", dir=scratch, ignore_cleanup_errors=True)
    except OSError as error:
        cause = f"temporary files cannot be written here ({error.strerror})"
        raise Enc2DecError(cause, "Name another folder with --scratch.", scratch) from None
    with folder as name:
        yield Path(name)


def _shard_rows() -> int | None:
    rows = os.environ.get("ENC2DEC_SHARD_ROWS") or "0"
    if not rows.isdecimal():
        cause = f"ENC2DEC_SHARD_ROWS cannot be {quoted(rows)}"
        raise Enc2DecError(cause, "Set it to a whole number of lines, or unset it.")
    return int(rows) or None


@contextmanager
def _ended_gently() -> Iterator[None]:
    """`kill` and job schedulers send SIGTERM, which by default skips all cleaning up."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def end(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    before = signal.signal(signal.SIGTERM, end)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)

"""Files that are written a piece at a time, and replace their targets only when all are whole."""

import os
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from enc2dec.errors import Enc2DecError
from enc2dec.files.paths import StrPath, as_path, reason_of


def write_files(texts: Mapping[StrPath, str]) -> None:
    """Write UTF-8 files atomically: none is replaced until all are safely on disk."""
    with drafts_of(list(texts)) as drafts:
        for draft, (path, text) in zip(drafts, texts.items(), strict=True):
            fill([draft], [str(path)], [[text.encode("utf-8", "backslashreplace")]])


@contextmanager
def drafts_of(paths: Sequence[StrPath], elsewhere: Path | None = None) -> Iterator[list[Path]]:
    """Hidden files beside the targets. Those made `elsewhere`, for a dry run, replace nothing."""
    targets = list(map(_target, paths))
    drafts = [
        (elsewhere or target.parent) / f".{secrets.token_hex(8)}.part{target.suffix}"
        for target in targets
    ]
    new_folders: set[Path] = set()
    try:
        for path, target, draft in zip(paths, targets, drafts, strict=True):
            with _writing(path):
                new_folders.update(folder for folder in draft.parents if not folder.exists())
                if target.exists() and not target.is_file():
                    cause = "this is a folder or a device"
                    raise Enc2DecError(cause, "Name a file to write.", path)
                draft.parent.mkdir(parents=True, exist_ok=True)
                draft.touch(exist_ok=False)
        yield drafts
        for path, target, draft in zip(paths, targets, drafts, strict=True):
            if elsewhere is None:
                with _writing(path):
                    draft.replace(target)
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()
        for folder in sorted(new_folders, reverse=True):
            with suppress(OSError):  # it stays if it now holds a target
                folder.rmdir()


def fill(drafts: Sequence[Path], names: Sequence[str], pieces: Iterable[Sequence[bytes]]) -> None:
    """Write each draft afresh. Every item of `pieces` has some bytes for each of them."""
    with _writing(" and ".join(names)), ExitStack() as stack:
        streams = [stack.enter_context(draft.open("wb")) for draft in drafts]
        for piece in pieces:
            for stream, data in zip(streams, piece, strict=True):
                stream.write(data)
        for stream in streams:
            stream.flush()
            os.fsync(stream.fileno())


def _target(path: StrPath) -> Path:
    with _writing(path, RuntimeError):  # a loop of links
        return as_path(path).resolve()


@contextmanager
def _writing(name: StrPath, *others: type[Exception]) -> Iterator[None]:
    caught: tuple[type[Exception], ...] = (OSError, *others)
    try:
        yield
    except caught as error:
        cause = f"the file cannot be written ({reason_of(error)})"
        raise Enc2DecError(cause, "Free some space or choose another place.", name) from None

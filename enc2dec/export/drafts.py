"""Files that are written a piece at a time, and replace their targets only when all are whole."""

import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from enc2dec.errors import Enc2DecError
from enc2dec.files import as_path


@contextmanager
def drafts_of(paths: Sequence[str], elsewhere: Path | None = None) -> Iterator[list[Path]]:
    """Hidden files beside the targets. Those made `elsewhere`, for a dry run, replace nothing."""
    targets = [as_path(path).resolve() for path in paths]
    drafts = [
        (elsewhere or target.parent) / f".{secrets.token_hex(8)}.part{target.suffix}"
        for target in targets
    ]
    new_folders = {folder for draft in drafts for folder in draft.parents if not folder.exists()}
    try:
        for path, target, draft in zip(paths, targets, drafts, strict=True):
            with _writing(path):
                if target.exists() and not target.is_file():
                    raise Enc2DecError("this is a folder or a device", "Name a file.", path)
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


@contextmanager
def _writing(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"the file cannot be written ({error.strerror or error})"
        raise Enc2DecError(cause, "Free some space or choose another place.", name) from None

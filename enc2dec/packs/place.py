"""Where a pack is written: in a folder beside it, which one rename then puts in its place.

corpus.pack.partial/
    enc2dec.lock     marks the folder as ours, and keeps a second writer out
    progress.json    the manifest of what is safely on disk so far
    pack/            becomes corpus.pack
    scratch/         an unpacked corpus, which the next run clears away if this one is killed
    replaced/        an earlier corpus.pack, for the moment of the change
"""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from enc2dec.errors import Enc2DecError
from enc2dec.files import StrPath, as_path
from enc2dec.packs.manifest import ARRAYS, FILES, FORMAT, MANIFEST
from enc2dec.text import quoted

LOCK, JOURNAL = "enc2dec.lock", "progress.json"
FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
ELSEWHERE = "Choose another place, or move it away."


@dataclass(frozen=True)
class Place:
    out: Path

    @property
    def partial(self) -> Path:
        return Path(f"{self.out}.partial")

    @property
    def journal(self) -> Path:
        return self.partial / JOURNAL

    @property
    def draft(self) -> Path:
        return self.partial / "pack"

    @property
    def scratch(self) -> Path:
        return self.partial / "scratch"

    @property
    def unfinished(self) -> bool:
        return not os.path.lexists(self.out) and _ours(self.journal)

    def check(self) -> None:
        """Only an empty folder or a pack is ever replaced, and only if it holds nothing else."""
        out, partial = self.out, self.partial
        if out.exists() and not out.is_dir():
            raise Enc2DecError("a file is already there, and a pack is a folder", ELSEWHERE, out)
        names = sorted(entry.name for entry in out.glob("*"))
        strange = [name for name in names if name not in FILES or (out / name).is_dir()]
        if strange or (names and not _was_packed(out)):
            cause = f"this folder holds {quoted((strange or names)[0])}, which is no part of a pack"
            raise Enc2DecError(cause, ELSEWHERE, out)
        if out.is_mount() or out == Path.cwd():
            cause = "a pack is put in place by a rename, which cannot replace this folder"
            raise Enc2DecError(cause, "Name a new folder inside it.", out)
        marked = (partial / LOCK).is_file() or _ours(self.journal)
        if partial.is_file() or (any(partial.glob("*")) and not marked):
            cause = "this is where the pack would be drafted, and it is not a draft"
            raise Enc2DecError(cause, ELSEWHERE, partial)

    def publish(self) -> None:
        self.check()  # hours may have passed
        replaced = self.partial / "replaced"
        shutil.rmtree(replaced, ignore_errors=True)
        if self.out.exists():
            self.out.rename(replaced)
        try:
            self.draft.rename(self.out)
        finally:
            if replaced.exists() and not self.out.exists():
                replaced.rename(self.out)
        self.discard()

    def discard(self) -> None:
        self.journal.unlink(missing_ok=True)
        for folder in (self.draft, self.partial / "replaced"):
            shutil.rmtree(folder, ignore_errors=True)
        for leftover in self.partial.glob(".*.part*"):  # of a journal that was being written
            leftover.unlink()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Explain a write that fails. A disk that is full gets all its space back."""
        try:
            yield
        except (OSError, Enc2DecError) as error:
            failure = error if isinstance(error, OSError) else error.__context__
            if not isinstance(failure, OSError):
                raise
            if failure.errno in FULL:
                self.discard()
            cause = f"the pack cannot be written ({failure.strerror or failure})"
            raise Enc2DecError(
                cause, "Free some space or choose another place.", self.out
            ) from None


@contextmanager
def claim(out: StrPath) -> Iterator[Place]:
    """The place, for this process alone. Afterwards only work that can be resumed is left."""
    from filelock import FileLock, Timeout  # it loads asyncio, which only a writer should wait for

    place = Place(Path(os.path.realpath(as_path(out))))
    lock = FileLock(place.partial / LOCK)
    with place.writing():
        place.check()
        place.partial.mkdir(parents=True, exist_ok=True)
        with suppress(Timeout):
            lock.acquire(blocking=False)
    if not lock.is_locked:
        cause = "another process is writing this pack"
        raise Enc2DecError(cause, "Wait for it, or choose another place.", out)
    try:
        shutil.rmtree(place.scratch, ignore_errors=True)
        with place.writing():
            place.scratch.mkdir(exist_ok=True)
        yield place
    finally:
        shutil.rmtree(place.scratch, ignore_errors=True)
        if spent := not place.journal.exists():
            place.discard()
        lock.release()
        if spent:
            with suppress(OSError):
                (place.partial / LOCK).unlink(missing_ok=True)
                place.partial.rmdir()


def _was_packed(folder: Path) -> bool:
    """Names such as pack.json may be anyone's. All of ours together are not."""
    return _ours(folder / MANIFEST) or all((folder / name).is_file() for name in ARRAYS)


def _ours(manifest: Path) -> bool:
    """Even a damaged one, or one of a later version, begins by naming the format."""
    with suppress(OSError, ValueError), manifest.open("rb") as stream:
        return FORMAT.encode() in stream.read(64)
    return False

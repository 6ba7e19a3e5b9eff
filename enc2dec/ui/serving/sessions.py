"""Who is on the server and what they hold, to be counted, and let go when they leave."""

import time
from dataclasses import dataclass, field
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakSet

from streamlit.runtime.scriptrunner import get_script_run_ctx

from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.text import byte_size
from enc2dec.tokenization import Tokenizer
from enc2dec.ui import opening
from enc2dec.ui.serving.caps import AT_HOME, CAPS, check_corpus
from enc2dec.ui.serving.hosting import is_local
from enc2dec.ui.work.footprint import parts

if TYPE_CHECKING:
    from enc2dec.ui.large.source import Large
    from enc2dec.ui.work.shared_jobs import Watcher

T = TypeVar("T")


@dataclass(eq=False)
class Session:
    state: dict[Any, Any] = field(default_factory=dict)
    """Its session state, as its last run found it."""
    watchers: "WeakSet[Watcher | Large]" = field(default_factory=WeakSet)
    seen: float = field(default_factory=time.monotonic)
    """When it was last connected."""
    waits_until: float = 0
    """Until then, its run waits for a job instead of drawing progress."""


present: dict[str, Session] = {}


def current_id() -> str | None:
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else None


def current() -> Session | None:
    """None where there is no server."""
    return present.get(current_id() or "")


def admit(result: T) -> T:
    """Let a guest keep what a job has made, if it is within the caps and there is room for it."""
    if is_local():
        return result
    if isinstance(result, Corpus):
        check_corpus(result)
    brought, mine = isinstance(result, Corpus | Tokenizer), current()
    if brought and _weigh(result, mine and mine.state) > CAPS.visitor_bytes:
        cause = f"you would hold over the {byte_size(CAPS.visitor_bytes)} that a guest may"
        raise Enc2DecError(cause, f"Remove a test set or a tokenizer, or {AT_HOME}.")
    cap = CAPS.brought_bytes if brought else CAPS.held_bytes
    if not _census.has_room_for(result, cap):
        cause = f"this shared server is full: its guests would hold over {byte_size(cap)}"
        raise Enc2DecError(cause, f"Try a smaller corpus, wait for others to leave, or {AT_HOME}.")
    return result


def _weigh(*held: object) -> int:
    """Their bytes, apart from what the server would hold anyway."""
    known = parts([opening.sample_pipeline(), opening.start()])
    already = sum(known.values())
    for each in held:
        known |= parts(each, known)
    return sum(known.values()) - already


class _Census:
    """What all sessions hold. Counting is slow, so between counts it adds up what was let in."""

    def __init__(self) -> None:
        self._counted, self._added, self._lock = 0, 0, Lock()

    def has_room_for(self, result: object, cap: int) -> bool:
        size = sum(parts(result).values())
        with self._lock:
            # What is let in grows, into ids and plans, so the sum is not trusted for long.
            if self._added + size > (cap - self._counted) // 8:
                self._counted = _weigh(*(session.state for session in list(present.values())))
                self._added = 0
            fits = self._counted + self._added + size <= cap
            self._added += size * fits
        return fits


_census = _Census()

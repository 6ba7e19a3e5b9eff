"""What the server does besides running pages: getting ready, and clearing up after visitors."""

import asyncio
import gc
import time
from threading import Thread
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import runtime

from enc2dec.errors import Enc2DecError
from enc2dec.text import byte_size
from enc2dec.ui import opening
from enc2dec.ui.serving import hosting, sending, sessions, tuning
from enc2dec.ui.serving.caps import CAPS, confine_reading
from enc2dec.ui.work import heap
from enc2dec.ui.work.jobs import Job
from enc2dec.ui.work.worker import rehearse

SWEEP_SECONDS = 1.0
PATIENCE_SECONDS = 15
"""A connection that drops for less than this keeps its jobs."""
COLLECT_SECONDS = 30
QUICK_SECONDS = 0.4
"""A guest's run waits this long for its jobs, since most then need no progress bar."""


def prepare() -> list[Middleware]:
    """Call this before the first request, and give `st.App` what it returns."""
    hosting.take_charge()
    tuning.tune()
    Thread(target=opening.warm_up, daemon=True).start()
    if not hosting.is_local():
        for _ in range(CAPS.slots):
            Job(rehearse)
        opening.start()  # the teacher's corpus is read before the guests' limit applies
        confine_reading()
        tuning.preload()
    return [Middleware(_Sweeper), Middleware(sending.SendFirst)]


class _Sweeper:
    """Starts with the first event. A lifespan would not do, as a mounted app never runs its own."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._task: asyncio.Task[None] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._task = self._task or asyncio.create_task(_keep_sweeping())
        await self._app(scope, receive, send)


def arrive() -> None:
    """At the start of every run."""
    session = sessions.present.setdefault(sessions.current_id() or "", sessions.Session())
    if not hosting.is_local():
        session.waits_until = time.monotonic() + QUICK_SECONDS
        session.state = st.session_state.to_dict()


async def _keep_sweeping() -> None:
    """On the event loop, since only that may close a session."""
    server, collected, garbage = runtime.get_instance(), time.monotonic(), False
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        garbage |= _sweep(server)
        if not hosting.is_local():
            _trim_uploads(server.uploaded_file_mgr)
        if time.monotonic() - collected > COLLECT_SECONDS:
            if garbage:  # a session is full of cycles, and a collection holds everybody up
                gc.collect()
            heap.give_back()
            collected, garbage = time.monotonic(), False


def _sweep(server: runtime.Runtime) -> bool:
    """Stop the jobs of those who have gone, and later close their sessions. Were any closed?"""
    now, closed = time.monotonic(), False
    # Streamlit forgets a session after this long, but leaves its uploads until others push it out.
    kept_for = st.get_option("server.disconnectedSessionTTL") - 3 * SWEEP_SECONDS
    for name, session in list(sessions.present.items()):
        if server.is_active_session(name):
            session.seen = now
        elif now - session.seen > min(PATIENCE_SECONDS, kept_for):
            for watcher in list(session.watchers):
                watcher.stop()
            if now - session.seen > kept_for:
                server.close_session(name)
                server.uploaded_file_mgr.remove_session_files(name)
                del sessions.present[name]
                closed = True
    return closed


def _trim_uploads(manager: Any) -> None:
    """Streamlit keeps every file until its session ends. Whoever has most loses their oldest."""
    held = {name: list(files.values()) for name, files in list(manager.file_storage.items())}
    sizes = {name: sum(len(file.data) for file in files) for name, files in held.items()}
    while sum(sizes.values()) > CAPS.uploaded_bytes:
        name = max(sizes, key=sizes.__getitem__)
        file = held[name].pop(0)
        manager.remove_file(name, file.file_id)
        sizes[name] -= len(file.data)
        if (session := sessions.present.get(name)) and "visitor" in session.state:
            cause = (
                f"it was dropped, as this server keeps {byte_size(CAPS.uploaded_bytes)} of files"
            )
            remedy = "What you loaded from it stays. To load it anew, upload it again."
            session.state["visitor"].error = Enc2DecError(cause, remedy, file.name)

"""Getting a run's fifty messages to the browser in a few steps, and not in fifty.

These reach into Streamlit. Each does nothing if what it replaces is no longer there.
"""

import asyncio
import time
from collections.abc import Callable
from threading import Lock
from typing import Any

from starlette.types import ASGIApp, Message, Receive, Scope, Send

BATCH_SECONDS = 0.02
QUIET_SECONDS = 0.001
BUNDLE = 100
"""Streamlit hangs up on a browser for which 500 messages are waiting."""


def install() -> None:
    _hand_over_in_batches()
    _send_in_bundles()


class SendFirst:
    """Middleware that lets finished work leave before more is done.

    With pages running, each message would wait for the GIL several times, and an answer is fifty.
    """

    last_sent = 0.0

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def noted(message: Message) -> None:
            SendFirst.last_sent = time.monotonic()
            await send(message)

        await self._app(scope, receive, noted if scope["type"] == "websocket" else send)

    @staticmethod
    def give_way() -> None:
        while time.monotonic() - SendFirst.last_sent < QUIET_SECONDS:
            time.sleep(QUIET_SECONDS)


def _hand_over_in_batches() -> None:
    """A page wakes the event loop for every element, and the two threads then swap the GIL."""
    from streamlit.runtime.app_session import AppSession

    if not (at_once := getattr(AppSession, "_call_soon_on_event_loop", None)):
        return

    def soon(session: Any, callback: Callable[[], None]) -> None:
        batch = vars(session).setdefault("_batch", _Batch())
        if batch.add(callback):
            at_once(session, batch.run_later)
        SendFirst.give_way()

    AppSession._call_soon_on_event_loop = soon  # type: ignore[assignment]


class _Batch:
    """One session's calls on their way to the event loop, in order."""

    def __init__(self) -> None:
        self._calls: list[Callable[[], None]] = []
        self._lock = Lock()

    def add(self, call: Callable[[], None]) -> bool:
        """Returns whether it is the first, for which the loop must be woken."""
        with self._lock:
            self._calls.append(call)
            return len(self._calls) == 1

    def run_later(self) -> None:
        asyncio.get_running_loop().call_later(BATCH_SECONDS, self._run)

    def _run(self) -> None:
        with self._lock:
            calls, self._calls = self._calls, []
        loop = asyncio.get_running_loop()
        for call in calls:
            loop.call_soon(call)  # each by itself, so that one that fails does not lose the rest


def _send_in_bundles() -> None:
    """The event loop would go round once for each message, and write each to the socket alone."""
    from streamlit.runtime import Runtime
    from streamlit.runtime.app_session import AppSession

    flush = getattr(AppSession, "flush_browser_queue", None)
    send = getattr(Runtime, "_send_message", None)
    if not (flush and send):
        return

    def bundles(session: Any) -> list[Any]:
        messages = flush(session)
        return [messages[at : at + BUNDLE] for at in range(0, len(messages), BUNDLE)]

    def send_each(runtime: Any, receiver: Any, bundle: list[Any]) -> None:
        for message in bundle:
            send(runtime, receiver, message)

    AppSession.flush_browser_queue = bundles  # type: ignore[assignment]
    Runtime._send_message = send_each  # type: ignore[assignment]

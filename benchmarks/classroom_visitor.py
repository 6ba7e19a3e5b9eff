"""One seeded visitor, who keeps changing a control or a page, and what is recorded of that."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from benchmarks.classroom_tab import Broken, Tab

PAGE_SHARE = 0.25
"""This share of the actions opens another page."""
TIMEOUT = 30.0
_LIKE_A_BROWSER: dict[str, Any] = {"max_size": None, "ping_interval": None, "proxy": None}


@dataclass(frozen=True)
class Action:
    page: str
    control: str
    seconds: float
    """From when it was due until its script run finished."""
    cpu: float
    """What the server's process used meanwhile, for all visitors."""


@dataclass
class Record:
    actions: list[Action] = field(default_factory=list)
    jobs: list[tuple[str, float | None]] = field(default_factory=list)
    """A page, and the time until its progress bar went. None if the visitor went first."""
    errors: Counter[str] = field(default_factory=Counter)
    refusals: Counter[str] = field(default_factory=Counter)
    """The app's own messages about what it will not do, such as a size that is too small."""


@dataclass
class Visitor:
    random: Random
    words: Sequence[str]
    every: float
    record: Record
    cpu: Callable[[], float]
    timeout: float = TIMEOUT

    async def visit(self, url: str, end: float) -> None:
        """Stay until `end`, on the loop's clock. After an error, reload the page."""
        loop, address = asyncio.get_running_loop(), f"{url.replace('http', 'ws')}/_stcore/stream"
        await asyncio.sleep(self.random.uniform(0, self.every))
        while loop.time() < end:
            try:
                async with connect(address, open_timeout=self.timeout, **_LIKE_A_BROWSER) as socket:
                    await self._browse(Tab(socket), end)
            except (Broken, OSError, WebSocketException) as error:  # a timeout is an OSError
                self.record.errors[f"{type(error).__name__}: {error}"] += 1
                await asyncio.sleep(self.every)

    async def _browse(self, tab: Tab, end: float) -> None:
        clock = asyncio.get_running_loop().time
        due, job = clock(), None
        while due < end:
            before, refused, cpu = tab.page, set(tab.refusals), self.cpu()
            control = await asyncio.wait_for(self._act(tab), self.timeout)
            self.record.actions.append(Action(tab.page, control, clock() - due, self.cpu() - cpu))
            if job is not None and not (tab.timers and tab.page == before):
                self.record.jobs.append((before, None))
                job = None
            if tab.timers and job is None:
                job = due
            # The pace is kept while a job runs, and however slowly the last answer came.
            due = max(clock(), due + self.every * self.random.uniform(0.5, 1.5))
            await tab.wait(due, self.timeout)
            if job is not None and not tab.timers:
                self.record.jobs.append((tab.page, clock() - job))
                job = None
            self.record.refusals.update(tab.refusals - refused)
            await asyncio.sleep(due - clock())
        if job is not None:
            self.record.jobs.append((tab.page, None))

    async def _act(self, tab: Tab) -> str:
        if not tab.pages:
            await tab.run()
            return "arriving"
        popovers = {at: widget for at, widget in tab.widgets.items() if widget.kind == "popover"}
        opened = {at: box for at, box in popovers.items() if tab.values[box.id].bool_value}
        if not tab.widgets or self.random.random() < PAGE_SHARE:
            page = self.random.choice([name for name in tab.pages if name != tab.page])
            await tab.run(*(box.state(False) for box in opened.values()), page=page)
            return "opening the page"
        place, widget = self.random.choice(list(tab.widgets.items()))
        # A click anywhere else closes a popover.
        closed = [box.state(False) for at, box in opened.items() if place[: len(at)] != at]
        now = tab.values.get(widget.id, WidgetState())
        moved = widget.state(widget.another(now, self.random, self.words))
        await tab.run(*closed, moved, fragment=widget.fragment)
        return widget.key

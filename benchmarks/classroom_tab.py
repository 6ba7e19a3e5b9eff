"""A browser tab without the drawing: Streamlit's protocol over a real websocket.

Like a browser, it sends every widget's value with every request, and names the large messages that
it still holds. It does not fetch the static files, which a browser does once.
"""

import asyncio
import html
import re
from dataclasses import dataclass, field
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection

from benchmarks.classroom_widgets import Widget, widget_of

Place = tuple[int, ...]
_REFUSAL = re.compile(r'<p class="e2d-error"[^>]*>([^<\n]*)')


class Broken(Exception):
    """The page shows an exception, or is not there."""


@dataclass
class Tab:
    socket: ClientConnection
    page: str = ""
    pages: dict[str, str] = field(default_factory=dict)
    """The hash that asks for each page, by its name."""
    widgets: dict[Place, Widget] = field(default_factory=dict)
    values: dict[str, WidgetState] = field(default_factory=dict)
    timers: dict[str, float] = field(default_factory=dict)
    """The fragments that run again by themselves, and how often. They show a job's progress."""
    refusals: set[str] = field(default_factory=set)
    _held: dict[str, tuple[ForwardMsg, int]] = field(default_factory=dict)
    _runs: int = 0
    _most_age: int = 0
    _fault: str = ""

    async def run(self, *moved: WidgetState, page: str = "", fragment: str = "") -> None:
        """Ask for a run, and return when its last message has come."""
        request = BackMsg()
        state = request.rerun_script
        state.page_script_hash = self.pages.get(page or self.page, "")
        state.fragment_id, state.is_auto_rerun = fragment, bool(fragment and not moved)
        state.cached_message_hashes.extend(self._held)
        sent = self.values | {value.id: value for value in moved}
        state.widget_states.widgets.extend(sent.values())
        self.values = {key: value for key, value in sent.items() if not value.trigger_value}
        await self.socket.send(request.SerializeToString())
        while not self._take(ForwardMsg.FromString(await self.socket.recv(decode=False))):
            pass
        fault, self._fault = self._fault, ""
        if fault:
            raise Broken(fault)

    async def wait(self, until: float, timeout: float) -> None:
        """Keep a job's progress moving until it ends, or until this time on the loop's clock."""
        while self.timers:
            interval = min(self.timers.values())
            if asyncio.get_running_loop().time() + interval > until:
                return
            await asyncio.sleep(interval)
            for fragment in list(self.timers):
                if fragment in self.timers:
                    await asyncio.wait_for(self.run(fragment=fragment), timeout)

    def _take(self, message: ForwardMsg) -> bool:
        """Whether it ends the run."""
        kind, place = message.WhichOneof("type"), tuple(message.metadata.delta_path)
        if kind == "ref_hash" or message.metadata.cacheable:
            message = self._held[message.ref_hash][0] if kind == "ref_hash" else message
            self._held[message.hash] = message, self._runs
            kind = "delta"
        if kind == "delta":
            self._show(place, message.delta)
        elif kind == "new_session" and not message.metadata.run.fragment_ids:
            self.widgets, self.timers, self.refusals = {}, {}, set()
            self._most_age = message.new_session.config.max_cached_message_age
        elif kind == "navigation":
            listed = message.navigation.app_pages
            self.pages = {page.url_pathname or "home": page.page_script_hash for page in listed}
            names = {page: name for name, page in self.pages.items()}
            self.page = names[message.navigation.page_script_hash]
        elif kind == "auto_rerun":
            self.timers[message.auto_rerun.fragment_id] = message.auto_rerun.interval
        elif kind == "stop_auto_rerun":
            for fragment in message.stop_auto_rerun.fragment_ids:
                self.timers.pop(fragment, None)
        elif kind == "page_not_found":
            self._fault = "no such page"
        elif kind == "script_finished":
            return self._finish(message.script_finished)
        return False

    def _show(self, place: Place, delta: Any) -> None:
        holder = getattr(delta, delta.WhichOneof("type"))
        if delta.HasField("new_transient") or (kind := holder.WhichOneof("type")) is None:
            return
        proto = getattr(holder, kind)
        if kind == "exception":
            self._fault = f"{proto.type or 'an exception'} on {self.page or 'the page'}"
        elif kind == "html" and (refusal := _REFUSAL.match(proto.body)):
            self.refusals.add(html.unescape(refusal[1]))
        elif kind == "tab" and (tabs := self.widgets.get(place[:-1])):
            tabs.options.append(proto.label)
            if place[-1] == tabs.proto.default_tab_index:
                self.values[tabs.id] = tabs.state(proto.label)
        elif widget := widget_of(kind, proto, delta.fragment_id):
            self.widgets[place] = widget
            if widget.id not in self.values or getattr(proto, "set_value", True):
                self.values[widget.id] = widget.state(widget.given())

    def _finish(self, status: int) -> bool:
        if status == ForwardMsg.FINISHED_WITH_COMPILE_ERROR:
            self._fault = "a script does not compile"
        elif status == ForwardMsg.FINISHED_SUCCESSFULLY:
            self._runs += 1
            oldest = self._runs - self._most_age
            self._held = {key: held for key, held in self._held.items() if held[1] >= oldest}
            shown = (widget.id for widget in self.widgets.values())
            self.values = {key: self.values[key] for key in shown if key in self.values}
        return status != ForwardMsg.FINISHED_EARLY_FOR_RERUN

"""Making a run cheap and sure. A hundred visitors ask for twenty a second, and share one GIL.

These reach into Streamlit. Each does nothing if what it replaces is no longer there.
"""

import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st
from streamlit import config
from streamlit.runtime.scriptrunner import get_script_run_ctx

from enc2dec.ui.serving.turns import Turns

LATE_SECONDS = 10
"""What was typed as a page was left can arrive after its widget has gone."""


def install() -> None:
    _take_turns()
    _look_up_one_key()
    _read_options_without_a_lock()
    _describe_the_theme_once()
    _forget_widgets_that_have_gone()
    _answer_every_upload()


def _take_turns() -> None:
    """Each run is a thread, and a hundred that are waiting for the GIL keep waking each other."""
    from streamlit.runtime.scriptrunner import ScriptRunner

    if not (run := getattr(ScriptRunner, "_run_script_thread", None)):
        return
    turns = Turns()

    def in_turn(runner: Any) -> None:
        with turns.take():
            run(runner)

    ScriptRunner._run_script_thread = in_turn  # type: ignore[assignment]


class _Uncopied:
    """A session's state, for a widget that would copy all of it to look at its own key."""

    filtered_state = st.session_state

    def __init__(self, find: Callable[[], object]) -> None:
        self._find = find

    def __call__(self) -> "_Uncopied":
        return self

    def __getattr__(self, name: str) -> Any:
        return getattr(self._find(), name)


def _look_up_one_key() -> None:
    for widget in ("selectbox", "number_input", "text_widgets"):
        module = sys.modules.get(f"streamlit.elements.widgets.{widget}")
        if find := getattr(module, "get_session_state", None):
            vars(module)["get_session_state"] = _Uncopied(find)


def _read_options_without_a_lock() -> None:
    """Every element reads one, and threads that once meet at the lock queue there from then on.

    Only those of [global]: the lock keeps the guests' rules from being seen half loaded.
    """
    locked = config.get_option

    def get_option(key: str) -> Any:
        option = (getattr(config, "_config_options", None) or {}).get(key)
        return option.value if option and option.section == "global" else locked(key)

    config.get_option = get_option


def _describe_the_theme_once() -> None:
    """Every run would search all the options six times. A new theme now takes a restart."""
    from streamlit.proto.NewSession_pb2 import CustomThemeConfig
    from streamlit.runtime import app_session

    if not (describe := getattr(app_session, "_populate_theme_msg", None)):
        return

    @cache
    def described(section: str) -> CustomThemeConfig:
        describe(message := CustomThemeConfig(), section)
        return message

    def copy(message: CustomThemeConfig, section: str = "theme") -> None:
        if (known := described(section)).ListFields():  # or an empty theme would count as given
            message.CopyFrom(known)

    vars(app_session)["_populate_theme_msg"] = copy


class _Widgets(dict[str, Any]):
    """What Streamlit knows of one session's widgets, by id."""

    def __init__(self, known: dict[str, Any]) -> None:
        super().__init__(known)
        self._gone_since: dict[str, float] = {}

    def keep(self, live: list[str]) -> None:
        # A view's clicks come through a widget that is named after it, and never drawn.
        gone = {name for name in self.keys() - live if not any(each in name for each in live)}
        now = time.monotonic()
        self._gone_since = {name: self._gone_since.get(name, now) for name in gone}
        for name, since in self._gone_since.items():
            if now - since > LATE_SECONDS:
                del self[name]


def _forget_widgets_that_have_gone() -> None:
    """A session would keep the callbacks of every widget it ever had, and the results they use."""
    from streamlit.runtime.state import session_state

    remove_values = getattr(session_state.SessionState, "_remove_stale_widgets", None)
    is_stale = getattr(session_state, "_is_stale_widget", None)
    if not (remove_values and is_stale):
        return

    def remove(state: Any, drawn: frozenset[str]) -> None:
        remove_values(state, drawn)
        context, held = get_script_run_ctx(True), getattr(state, "_new_widget_state", None)
        if context and held is not None and (known := getattr(held, "widget_metadata", None)):
            held.widget_metadata = known = known if isinstance(known, _Widgets) else _Widgets(known)
            fragments = context.fragment_ids_this_run
            known.keep([name for name in known if not is_stale(known[name], drawn, fragments)])

    session_state.SessionState._remove_stale_widgets = remove  # type: ignore[assignment]


def _answer_every_upload() -> None:
    """A run empties the queue as it starts. A file whose address was in it would never be sent."""
    from streamlit.runtime import forward_msg_queue

    if kept := getattr(forward_msg_queue, "_LIFECYCLE_MSG_TYPES", None):
        vars(forward_msg_queue)["_LIFECYCLE_MSG_TYPES"] = kept | {"file_urls_response"}

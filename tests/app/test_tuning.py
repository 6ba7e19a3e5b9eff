"""The short cuts through Streamlit change when things happen, and never what happens."""

import asyncio
import gc
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Thread
from types import SimpleNamespace

import pytest
from streamlit import config
from streamlit.elements.widgets import number_input, selectbox, text_widgets
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.NewSession_pb2 import NewSession
from streamlit.runtime import Runtime, app_session, forward_msg_queue
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunner
from streamlit.runtime.state import SafeSessionState, SessionState
from streamlit.testing.v1 import AppTest

from enc2dec.ui.serving import sending, shortcuts
from enc2dec.ui.serving.turns import Turns, step_aside


def test_calls_from_a_page_reach_the_loop_in_order_and_wake_it_seldom(monkeypatch):
    wakes, done, at_once = [], [], AppSession._call_soon_on_event_loop
    monkeypatch.setattr(
        AppSession, "_call_soon_on_event_loop", lambda *given: wakes.append(at_once(*given))
    )
    sending._hand_over_in_batches()

    class Session:
        send = AppSession._call_soon_on_event_loop

    async def serve():
        session, finished = Session(), asyncio.Event()
        session._event_loop = asyncio.get_running_loop()

        def page():
            for number in range(600):
                session.send(lambda number=number: done.append(number))
                if number % 200 == 0:
                    time.sleep(2 * sending.BATCH_SECONDS)
            session.send(finished.set)

        Thread(target=page).start()
        await asyncio.wait_for(finished.wait(), 60)

    asyncio.run(serve())
    assert done == list(range(600))
    assert 0 < len(wakes) < 100


def test_messages_leave_in_order_in_bundles_that_a_browsers_queue_can_hold(monkeypatch):
    from streamlit.web.server.starlette.starlette_server_config import WEBSOCKET_MAX_SEND_QUEUE_SIZE

    monkeypatch.setattr(AppSession, "flush_browser_queue", AppSession.flush_browser_queue)
    monkeypatch.setattr(Runtime, "_send_message", Runtime._send_message)
    sending._send_in_bundles()
    queue, sent = forward_msg_queue.ForwardMsgQueue(), []
    messages = [ForwardMsg(ref_hash=str(number)) for number in range(1234)]
    for number, message in enumerate(messages):
        message.metadata.delta_path.append(number)
        queue.enqueue(message)
    receiver = SimpleNamespace(client=SimpleNamespace(write_forward_msg=sent.append))
    bundles = AppSession.flush_browser_queue(SimpleNamespace(_browser_queue=queue))
    for bundle in bundles:
        Runtime._send_message(None, receiver, bundle)
    assert sent == messages
    assert 1 < max(map(len, bundles)) < WEBSOCKET_MAX_SEND_QUEUE_SIZE


def test_runs_go_one_at_a_time_and_a_failed_one_frees_its_turn(monkeypatch):
    inside, most = [], []

    def run(runner):
        inside.append(runner)
        time.sleep(0.01)
        most.append(len(inside))
        inside.remove(runner)
        raise LookupError

    monkeypatch.setattr(ScriptRunner, "_run_script_thread", run)
    monkeypatch.setattr(shortcuts, "Turns", lambda: Turns(600))
    shortcuts._take_turns()
    with ThreadPoolExecutor(8) as pool:
        runs = [pool.submit(ScriptRunner._run_script_thread, number) for number in range(8)]
    assert {type(each.exception()) for each in runs} == {LookupError}
    assert most == [1] * 8


@pytest.mark.parametrize(("seconds", "first"), [(0.01, lambda: None), (600, step_aside)])
def test_a_run_that_is_long_or_steps_aside_holds_nobody_up(seconds, first):
    turns, together = Turns(seconds), Barrier(3)

    def run():
        with turns.take():
            first()
            return together.wait(20)

    with ThreadPoolExecutor(3) as pool:
        runs = [pool.submit(run) for _ in range(3)]
    assert sorted(each.result() for each in runs) == [0, 1, 2]


@pytest.mark.parametrize("section", ["theme", "theme.dark", "theme.sidebar"])
def test_the_remembered_theme_is_streamlits_own(section, monkeypatch):
    monkeypatch.setattr(app_session, "_populate_theme_msg", app_session._populate_theme_msg)
    expected, first, second = messages = [NewSession() for _ in range(3)]
    app_session._populate_theme_msg(expected.custom_theme, section)
    shortcuts._describe_the_theme_once()
    for message in messages[1:]:
        app_session._populate_theme_msg(message.custom_theme, section)
    assert first.custom_theme == second.custom_theme == expected.custom_theme


def test_only_the_options_that_every_element_reads_skip_the_lock(monkeypatch):
    expected, locked = config.get_option("global.minCachedMessageSize"), []
    monkeypatch.setattr(config, "get_option", locked.append)
    shortcuts._read_options_without_a_lock()
    assert config.get_option("global.minCachedMessageSize") == expected
    config.get_option("client.showErrorDetails")
    assert locked == ["client.showErrorDetails"]


def widgets():
    import streamlit as st

    st.session_state.setdefault("cleared", None)
    st.session_state.setdefault("empty", None)
    st.session_state.setdefault("count", 7)
    st.selectbox("a", ["x", "y"], key="cleared")
    st.selectbox("b", ["x", "y"], key="unset")
    st.number_input("c", value=3, key="count")
    st.text_input("d", "text", key="empty")


def test_widgets_are_the_same_without_copying_the_state(monkeypatch):
    copies, copy = [], SafeSessionState.filtered_state.fget
    counted = property(lambda state: copies.append(1) or copy(state))
    monkeypatch.setattr(SafeSessionState, "filtered_state", counted)

    def drawn():
        copies.clear()
        app = AppTest.from_function(widgets, default_timeout=60).run()
        assert not app.exception
        shown = [*app.selectbox, *app.number_input, *app.text_input]
        return [str(widget.proto) for widget in shown], len(copies)

    before, copied = drawn()
    for module in (selectbox, number_input, text_widgets):  # so that they are put back
        monkeypatch.setattr(module, "get_session_state", module.get_session_state)
    shortcuts._look_up_one_key()
    assert drawn() == (before, copied - 4)


def a_new_widget_each_run():
    import weakref

    import streamlit as st

    class Result:
        def name(self, option):
            return option

    made = st.session_state.setdefault("made", [])
    made.append(weakref.ref(result := Result()))
    st.selectbox("a", ["x", "y"], key=f"new {len(made)}", on_change=result.name, args=("x",))
    st.number_input("b", value=3, key="stays")
    view = st.components.v2.component("view", js="export default () => {}")
    view(key=f"view {len(made)}", on_picked_change=result.name)


def test_a_widget_that_has_gone_is_forgotten_after_a_while(monkeypatch):
    def alive():
        app = AppTest.from_function(a_new_widget_each_run, default_timeout=60).run()
        app.number_input("stays").set_value(5)
        for _ in range(5):
            assert not app.run().exception
        assert app.number_input("stays").value == 5
        known = app.session_state._state._state._new_widget_state.widget_metadata
        assert any(name.endswith("view 6__events") for name in known)  # its clicks still arrive
        gc.collect()
        return [number for number, made in enumerate(app.session_state["made"]) if made()]

    monkeypatch.setattr(SessionState, "_remove_stale_widgets", SessionState._remove_stale_widgets)
    assert alive() == [0, 1, 2, 3, 4, 5]
    shortcuts._forget_widgets_that_have_gone()
    monkeypatch.setattr(shortcuts, "LATE_SECONDS", 600)
    assert alive() == [0, 1, 2, 3, 4, 5]
    monkeypatch.setattr(shortcuts, "LATE_SECONDS", -1)
    assert alive() == [5]


def test_an_upload_gets_its_address_though_a_run_starts(monkeypatch):
    def sent():
        queue, answer = forward_msg_queue.ForwardMsgQueue(), ForwardMsg()
        answer.file_urls_response.response_id = "a"
        queue.enqueue(answer)
        queue.clear(retain_lifecycle_msgs=True)
        return len(queue.flush())

    name = "_LIFECYCLE_MSG_TYPES"
    monkeypatch.setattr(forward_msg_queue, name, getattr(forward_msg_queue, name))
    assert sent() == 0
    shortcuts._answer_every_upload()
    assert sent() == 1

"""The load benchmark, against a tiny app whose one control does what a file says."""

import asyncio
from contextlib import contextmanager
from random import Random

import pytest

from benchmarks.classroom_visitor import Record, Visitor
from benchmarks.harness import server, streamlit_run

APP = """
import os, pathlib, time
import streamlit as st

@st.fragment(run_every=0.05)
def progress():
    if time.monotonic() > st.session_state.done:
        st.rerun()

def page():
    effect = pathlib.Path("effect").read_text()
    if st.select_slider("Size", [1, 2, 3], key="size") != 1 and effect != "job":
        eval(effect)
    done = st.session_state.setdefault("done", time.monotonic() + 0.5)
    if effect == "job" and time.monotonic() < done:
        progress()

st.navigation([st.Page(page, url_path=name, title=name) for name in "ab"]).run()
"""


@contextmanager
def tiny_app(folder):
    (folder / "app.py").write_text(APP)
    offline = {"STREAMLIT_SERVER_ADDRESS": "127.0.0.1", "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "0"}

    async def until(record, seen, every, timeout):
        visitor = Visitor(Random(0), ["word"], every, record, lambda: 0.0, timeout)
        visiting = asyncio.create_task(visitor.visit(url, float("inf")))
        async with asyncio.timeout(60):
            while not (seen(record) or record.errors):
                await asyncio.sleep(0.02)
        visiting.cancel()

    def run(effect, seen=lambda record: False, every=0.05, timeout=30):
        (folder / "effect").write_text(effect)
        asyncio.run(until(record := Record(), seen, every, timeout))
        return record

    with server(streamlit_run(folder / "app.py"), folder, offline) as url:
        yield run


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    with tiny_app(tmp_path_factory.mktemp("tiny_app")) as run:
        yield run


def test_an_answer_counts_when_its_run_has_finished(visit):
    def controls(record):
        return {action.control for action in record.actions}

    record = visit("st.text('early'), time.sleep(0.2)", lambda record: len(controls(record)) == 3)
    assert not record.errors
    assert controls(record) == {"arriving", "size", "opening the page"}
    assert next(action for action in record.actions if action.control == "size").seconds >= 0.2


def test_a_job_is_followed_until_its_progress_goes(visit):
    record = visit("job", lambda record: record.jobs, every=3)
    assert not record.errors
    assert record.jobs[0][1] >= 0.5


def test_an_exception_is_an_error(visit):
    assert "ZeroDivisionError" in next(iter(visit("1 / 0").errors))


def test_no_answer_is_an_error(visit):
    assert "TimeoutError" in next(iter(visit("time.sleep(3)", timeout=1).errors))


def test_a_dropped_socket_is_an_error(tmp_path):
    with tiny_app(tmp_path) as visit:
        assert "ConnectionClosed" in next(iter(visit("os._exit(1)").errors))

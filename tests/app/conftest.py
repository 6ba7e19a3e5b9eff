"""The app's options, pools and caches belong to the process, so these tests all share them.

The fixtures here put back the options and empty the pools. The caches are left warm: a test that
needs work to be done must ask for it on a text of its own.
"""

from contextlib import contextmanager
from functools import cache
from threading import Event
from unittest.mock import patch

import pytest
import streamlit as st
from streamlit.components.v2 import manifest_scanner

from enc2dec.ui.work.jobs import MAX_RUNNING, Job, usual_pool
from enc2dec.ui.work.pool import Ticket

# Each AppTest searches every installed package for components, which takes as long as ten runs.
scan_once = cache(manifest_scanner.scan_component_manifests)


@pytest.fixture(autouse=True)
def _scan_once():
    with patch.object(manifest_scanner, "scan_component_manifests", scan_once):
        yield


@pytest.fixture(autouse=True)
def _on_loopback():
    """Only the setting: nothing listens here."""
    st.config.set_option("server.address", "127.0.0.1")


@pytest.fixture(autouse=True)
def _own_jobs():
    """A job that is left running would hold a slot, and end in the middle of another test."""
    jobs, start = [], Job.__init__

    def noted(job, *arguments, **options):
        start(job, *arguments, **options)
        jobs.append(job)

    with patch.object(Job, "__init__", noted):
        yield
    for job in reversed(jobs):
        job.stop()


@pytest.fixture
def jobs_held():
    """Inside `with jobs_held():` every slot is taken, so no job can end before it is looked at."""

    @contextmanager
    def hold():
        released = Event()
        for _ in range(MAX_RUNNING):
            usual_pool.submit(Ticket(released.wait, guest=False, owner=None))
        try:
            yield
        finally:
            released.set()

    return hold

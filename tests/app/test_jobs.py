import os
import time

import pytest

from enc2dec import Enc2DecError
from enc2dec.config import CorpusSettings
from enc2dec.ui.visitor import Visitor
from enc2dec.ui.work.jobs import MAX_RUNNING, Job
from tests.app import tasks


def pid_of(job):
    while job.status[1] != 0.5:
        assert not job.finished.is_set()
        time.sleep(0.02)
    return int(job.status[0])


def test_results_errors_and_deaths_come_back():
    assert Job(tasks.answer).result() == 42
    with pytest.raises(Enc2DecError, match="line 3: it is wrong"):
        Job(tasks.refuse).result()
    with pytest.raises(Enc2DecError, match="ended before it was done"):
        Job(tasks.die).result()


def test_the_pool_is_bounded_and_stopping_frees_a_place():
    running = [Job(tasks.for_ever) for _ in range(MAX_RUNNING)]
    try:
        assert len({pid_of(job) for job in running}) == MAX_RUNNING
        waiting = Job(tasks.answer)
        assert not waiting.finished.wait(1.5)
        assert "Waiting" in waiting.status[0]
        running[0].stop()
        assert waiting.result() == 42
    finally:
        for job in running:
            job.stop()


@pytest.mark.skipif(os.name == "nt", reason="signal 0 is not a probe on Windows")
def test_giving_up_kills_the_process_and_keeps_the_corpus():
    visitor = Visitor()
    had = visitor.pipe
    visitor.load(CorpusSettings(paths=["a"]), tasks.for_ever)
    visitor.settle()
    job = visitor.job
    pid = pid_of(job)
    visitor.give_up()
    assert job.finished.wait(30)
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)
    assert (visitor.pipe, visitor.config, visitor.error) == (had, had.config, None)

"""Jobs that several visitors watch, in real processes."""

import os
import time
from functools import partial

import pytest

from enc2dec import Enc2DecError
from enc2dec.ui.work.jobs import MAX_RUNNING, Job
from enc2dec.ui.work.pool import Pool
from enc2dec.ui.work.shared_jobs import Board, Watcher
from tests.app import tasks


@pytest.fixture
def gate(tmp_path):
    """The jobs run until this file exists."""
    yield tmp_path / "open"
    (tmp_path / "open").touch()


def seen(watcher, key, past=-1):
    while not (latest := watcher.latest(key)) or latest[1] <= past:
        assert watcher.busy
        time.sleep(0.01)
    return latest


def test_two_visitors_share_one_process_and_one_stop_does_not_end_it(gate):
    board, work = Board(), {"a": partial(tasks.count_until, gate)}
    ann, bob, late = Watcher(board), Watcher(board), Watcher(board)
    ann.start(work)
    bob.start(work)
    pid = seen(ann, "a")[0]
    assert seen(bob, "a")[0] == pid
    assert late.latest("a") is None

    ann.stop()
    stopped_at = ann.latest("a")
    assert seen(bob, "a", past=stopped_at[1] + 3)[0] == pid
    assert (ann.busy, ann.latest("a")) == (False, stopped_at)

    gate.touch()
    result = bob.jobs["a"].result()
    assert late.latest("a") == result
    late.start(work)
    assert late.jobs == bob.jobs


def test_the_last_stop_kills_the_process_and_leaves_no_result(gate):
    ann = Watcher(Board())
    ann.start({"a": partial(tasks.count_until, gate)})
    job = ann.jobs["a"]
    seen(ann, "a")
    ann.stop()
    assert job.finished.wait(30)
    assert job.failed
    assert Watcher(ann.board).latest("a") is None


def test_a_full_board_refuses_more_and_holds_up_no_other_work(gate):
    board, work = Board(running=MAX_RUNNING, waiting=1), partial(tasks.count_until, gate)
    ann, bob, cy = Watcher(board), Watcher(board), Watcher(board)
    ann.start(dict.fromkeys(range(MAX_RUNNING), work))
    assert len({seen(ann, key)[0] for key in ann.jobs}) == MAX_RUNNING
    bob.start({"b": work})
    with pytest.raises(Enc2DecError, match="others have taken it"):
        cy.start({"c": work})
    cy.start({0: work})  # watching costs nothing

    assert Job(tasks.answer).result() == 42
    assert "Waiting" in bob.jobs["b"].status[0]
    ann.stop()
    assert seen(bob, "b")
    assert cy.busy


@pytest.mark.skipif(os.name == "nt", reason="signal 0 is not a probe on Windows")
def test_a_worker_takes_another_job_survives_a_late_stop_and_at_last_leaves(gate):
    pool, work = Pool(1, linger=4), partial(tasks.count_until, gate)
    gate.touch()
    first = Job(work, pool)
    pid = first.result()[0]
    first.stop()
    assert Job(work, pool).result()[0] == pid
    for _ in range(600):
        try:
            os.kill(pid, 0)
        except ProcessLookupError:
            return
        time.sleep(0.05)
    pytest.fail("the idle worker never left")


def test_a_failure_is_raised_and_is_not_remembered():
    ann = Watcher(Board())
    ann.start({"a": tasks.refuse})
    ann.jobs["a"].finished.wait()
    with pytest.raises(Enc2DecError, match="it is wrong"):
        ann.latest("a")
    ann.start({"a": tasks.answer})
    assert ann.jobs["a"].result() == 42


@pytest.mark.skipif(os.name == "nt", reason="Windows has no niceness")
def test_runs_give_way_on_the_cpu_and_old_results_are_forgotten():
    ann = Watcher(Board(kept=1))
    for key in "ab":
        ann.start({key: tasks.niceness})
        assert ann.jobs[key].result() == min(os.nice(0) + 5, 19)
    ann.stop()
    assert [bool(ann.board.finished(key)) for key in "ab"] == [False, True]

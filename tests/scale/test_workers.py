import gzip
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from enc2dec.errors import Enc2DecError
from enc2dec.workers import local, open_workers
from enc2dec.workers.base import in_order
from tests.waiting import is_alive, wait_until


def test_few_results_wait_and_they_come_in_order():
    sent = []
    results = in_order(lambda item: sent.append(item) or item, range(9), 3, str)
    assert [(result, len(sent)) for result in results][:2] == [("0", 4), ("1", 5)]


def test_processes_do_the_work_and_a_death_is_explained():
    with open_workers(2) as workers:
        assert list(workers.map(pow, range(20), 2)) == [n * n for n in range(20)]
        assert os.getpid() not in set(workers.map(eval, ["__import__('os').getpid()"] * 2))
        assert list(workers.map(lambda item: item, "ab")) == ["a", "b"]  # it cannot be pickled
        with pytest.raises(Enc2DecError, match="worker process ended early"):
            list(workers.map(os._exit, [1, 1]))


@pytest.mark.parametrize("given", [(0, None), (1.5, None), (None, 8786)])
def test_wrong_arguments_are_explained(given):
    with pytest.raises(Enc2DecError, match="cannot be"), open_workers(*given):
        pass


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.max": "max 100000"}, 64),
        ({"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_a_container_starts_no_more_workers_than_its_quota(tmp_path, monkeypatch, files, cores):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(local, "CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert local.count_cores() == cores


@pytest.mark.skipif(os.name != "posix", reason="it signals a process group, as a terminal does")
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_command_leaves_nothing(tmp_path, sent):
    (temporary := tmp_path / "tmp").mkdir()
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"the sun rises\tsale el sol\n" * 200_000))
    process = subprocess.Popen(
        [sys.executable, "-m", "enc2dec", "train-tokenizer", "a.gz", "--kind=word", "--workers=2"],
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(temporary), "ENC2DEC_SHARD_ROWS": "20000"},
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    while len(children := psutil.Process(process.pid).children()) < 3:  # and multiprocessing's own
        assert process.poll() is None
        time.sleep(0.02)
    assert list(temporary.glob("*/*"))
    time.sleep(0.1)
    (os.killpg if sent == signal.SIGINT else os.kill)(process.pid, sent)
    assert b"Traceback" not in process.communicate(timeout=120)[1]
    assert process.returncode == 128 + sent
    wait_until(lambda: not any(map(is_alive, children)))
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.gz", "tmp"]

"""A real `dask scheduler` and two `dask worker` processes, all on the loopback address."""

import gzip
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

import enc2dec
from enc2dec.config import TokenizerSettings
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.errors import Enc2DecError
from enc2dec.scale.counting import count_words
from enc2dec.workers import cluster, open_workers

distributed = pytest.importorskip("distributed")
ROOT = Path(__file__).parents[2]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
COMMANDS = [
    ["inspect", "p*.gz", "--vocab-size", 400],
    ["build-vocab", "--src-path", "a.en", "--trg-path", "a.fr", "--min-word-count", 1],
    ["train-tokenizer", "p*.gz", "--vocab-size", 400, "-o", "data/tokenizer.json"],
    ["audit", "p*.gz", "--kind", "char"],
    ["clean", "p*.gz", "-o", "data/clean.tsv"],
    ["plan", "p*.gz", "--kind", "char", "--model", "tiny", "--memory", "1GiB"],
    ["pack", "p*.gz", "--vocab-size", 400, "-o", "data/pack"],
]


@contextmanager
def dask(folder, *arguments):
    process = subprocess.Popen(
        [sys.executable, "-m", "dask", *arguments, *LOOPBACK],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(ROOT), "TMPDIR": str(folder)},
        stderr=subprocess.DEVNULL,
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@dataclass(frozen=True)
class Fatal:
    """A piece that kills the first worker to read it."""

    piece: object
    mark: Path

    def read(self):
        with suppress(FileExistsError):
            self.mark.touch(exist_ok=False)
            os.kill(os.getpid(), signal.SIGKILL)
        return self.piece.read()


def test_a_cluster_gives_the_local_results(cli, sample, tmp_path, monkeypatch):
    (elsewhere := tmp_path / "cluster").mkdir()
    monkeypatch.chdir(tmp_path)
    with dask(elsewhere, "scheduler", "--port", "0", "--scheduler-file", "s.json") as scheduler:
        address = _address(elsewhere / "s.json", scheduler)
        with monkeypatch.context() as patch:
            patch.setattr(cluster, "PATIENCE_SECONDS", 0)
            assert "has had no worker" in cli("inspect", "--scheduler", address)[2]
        worker = ("worker", address, "--nthreads", "1", "--no-nanny")
        with dask(elsewhere, *worker) as one, dask(elsewhere, *worker) as other:
            with distributed.Client(address, set_as_default=False) as client:
                client.wait_for_workers(2, timeout=120)
            _compare_commands(cli, sample, address, monkeypatch)
            _refusals(cli, address, monkeypatch)
            with open_workers(scheduler=address) as workers:
                _lose_a_worker(sample, workers, tmp_path / "killed")
                assert {one.poll(), other.poll()} == {None, -signal.SIGKILL}
                monkeypatch.setattr(workers._client, "_timeout", 1)
                scheduler.kill()
                with pytest.raises(Enc2DecError, match="no longer answers"):
                    list(workers.map(time.sleep, [1, 1]))


def _address(file, scheduler):
    while True:
        assert scheduler.poll() is None
        with suppress(FileNotFoundError, ValueError):
            return json.loads(file.read_text())["address"]
        time.sleep(0.05)


def _compare_commands(cli, sample, address, monkeypatch):
    lines = [f"{pair.src}\t{pair.trg}\n" for pair in sample][:150]
    lines += [lines[3], "The same.\tThe same.\n", "Alone.\t\n"]
    for part, some in enumerate((lines[:70], lines[70:])):
        Path(f"p{part}.gz").write_bytes(gzip.compress("".join(some).encode()))
    Path("a.en").write_text("\n".join(sample.src[:150]), "utf-8")
    Path("a.fr").write_text("\n".join(sample.trg[:150]), "utf-8")

    def run(rows, *options):
        monkeypatch.setenv("ENC2DEC_SHARD_ROWS", rows)
        printed = [cli(*command, "--json", *options)[:2] for command in COMMANDS]
        files = {path: path.read_bytes() for path in Path("data").rglob("*") if path.is_file()}
        shutil.rmtree("data")
        return [(status, json.loads(out)) for status, out in printed], files

    assert run("30", "--scheduler", address) == run("999", "--workers", 1)


def _refusals(cli, address, monkeypatch):
    with Path("a.en").open() as file:
        only_here = Path(f"/proc/self/fd/{os.dup2(file.fileno(), 777)}")
        if only_here.exists():
            assert "cannot see this" in cli("inspect", only_here, "--scheduler", address)[2]
        os.close(777)
    with monkeypatch.context() as patch:
        patch.setattr(enc2dec, "__version__", "0.0.0")
        assert "but this machine has 0.0.0" in cli("inspect", "--scheduler", address)[2]
    Path("bad.tsv").write_text("a b\tc d\n" * 6000 + "e\n")
    monkeypatch.setenv("ENC2DEC_SHARD_ROWS", "3000")
    assert "bad.tsv, line 6001: the row" in cli("inspect", "bad.tsv", "--scheduler", address)[2]


def _lose_a_worker(sample, workers, mark):
    big, settings = ShardedCorpus.of(sample, 25), TokenizerSettings()
    shards = list(big.shards)
    shards[15] = replace(shards[15], piece=Fatal(shards[15].piece, mark))
    found = count_words(replace(big, shards=shards), ["src", "trg"], settings, workers)
    expected = count_words(ShardedCorpus.of(sample), ["src", "trg"], settings)
    for table, local in zip(found, expected, strict=True):
        assert (table.words, table.counts.tolist()) == (local.words, local.counts.tolist())


def test_no_scheduler_and_no_dask_are_explained(cli, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        assert (
            f"no dask scheduler answers at {address}" in cli("inspect", "--scheduler", address)[2]
        )
        assert "Keep only one" in cli("inspect", "--scheduler", address, "--workers", 2)[2]
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert 'pip install ".[cluster]"' in cli("inspect", "--scheduler", address)[2]

"""What a guest is refused, where the work is done. No widget stands in the way here."""

import json
import os
import pickle
import socket
import sys
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import pytest
import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

from benchmarks.session import go_to, start
from enc2dec import Config, Corpus, Enc2DecError, train_tokenizer
from enc2dec.config import CorpusSettings
from enc2dec.corpus.opening import open_corpus
from enc2dec.tokenization.imported.document import Document
from enc2dec.tokenization.imported.hub import fetch_tokenizer
from enc2dec.ui import opening
from enc2dec.ui.readers import read_pasted, read_uploaded_tokenizer
from enc2dec.ui.serving import hosting, server, sessions
from enc2dec.ui.serving.caps import CAPS, MIB
from enc2dec.ui.visitor import Visitor
from enc2dec.ui.wishes import Delivery
from enc2dec.ui.work import jobs
from enc2dec.ui.work.jobs import Job
from enc2dec.ui.work.pool import Pool
from enc2dec.ui.work.shared_jobs import Board, Watcher
from tests.app import tasks
from tests.app.test_jobs import pid_of
from tests.app.test_pages import button, text_of


@pytest.fixture(autouse=True)
def _guests(monkeypatch):
    monkeypatch.setenv(hosting.GUESTS_VARIABLE, "1")


def settled(you):
    you.settle()
    while you.wish:
        you.job.finished.wait()
        you.settle()
    return you


def paste(you, text):
    settings = CorpusSettings(paths=["pasted.tsv"], header=False)
    you.load(settings, partial(read_pasted, [text], settings))
    return settled(you)


@pytest.mark.parametrize(
    ("address", "local"),
    [("127.0.0.1", True), ("::1", True), ("0.0.0.0", False), ("", False), ("unix://a", False)],
)
def test_only_loopback_is_local(address, local, monkeypatch):
    monkeypatch.setattr(st, "get_option", {"server.address": address}.get)
    assert not hosting.is_local()
    monkeypatch.delenv(hosting.GUESTS_VARIABLE)
    assert hosting.is_local() == local


@pytest.mark.parametrize(
    ("section", "key", "value"),
    [
        ("corpus", "dataset", "multi30k"),
        ("tokenizer", "src_file", "saved.json"),
        ("tokenizer", "device", "auto"),
        ("batching", "device", "cuda"),
        ("blocks", "text_file", "notes.txt"),
        ("blocks", "text_source", "os:getcwd"),
        ("blocks", "index_file", "out.jsonl"),
        *((section, key, cap + 8) for section, key, cap in CAPS.settings),
    ],
)
def test_a_setting_is_refused_by_name_and_nothing_changes(section, key, value):
    you = Visitor()
    had = you.pipe
    you.change(**{section: {key: value}})
    you.settle()
    assert f"{section}.{key}" in str(you.error)
    assert (you.pipe, you.wish, you.job) == (had, None, None)


def test_no_path_is_opened_and_no_model_fetched(tmp_path):
    (tmp_path / "a.tsv").write_text("sun\tsol\n")
    you, settings = Visitor(), CorpusSettings(paths=[tmp_path / "a.tsv"])
    you.load(settings, partial(open_corpus, settings))
    assert "opens no path" in str(settled(you).error)
    you.bring(Delivery(("a/b",), partial(fetch_tokenizer, "a/b"), ()))
    assert "downloads nothing" in str(settled(you).error)
    assert (you.origin, you.brought) == ("sample", {})


def test_a_guests_job_has_no_network(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        task = partial(tasks.connect, ours.getsockname()[1])
        with pytest.raises(Enc2DecError, match="downloads nothing"):
            Job(task, Pool(1, patient=True)).result()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("a\tb\n" * (CAPS.pairs + 1), "50,001 pairs"),
        (f"a\tb\n{'c' * (CAPS.line_characters + 1)}\td\n", "line 2 has 5,001 characters"),
        (f"{'a' * 2500}\t{'b' * 2501}\n" * 1000, "5,001,000 characters"),
    ],
    ids=["pairs", "line", "characters"],
)
def test_a_corpus_over_a_cap_is_refused(text, named):
    you = paste(Visitor(), text)
    assert named in str(you.error)
    assert you.origin == "sample"


def test_a_batch_that_is_too_large_to_draw_is_refused():
    you = Visitor()
    you.change(batching={"batch_size": 512, "pad_to_multiple_of": 4096})
    assert "the largest batch has 4,194,304 cells" in str(settled(you).error)


def test_long_text_is_refused_when_typed_or_pasted():
    app = start()
    had = app.session_state.visitor.pair
    app.text_input(key="src_text").set_value("a" * (CAPS.typed_characters + 1))
    assert "has 2,001 characters" in text_of(app.run())
    assert app.session_state.visitor.pair == had
    go_to(app, "corpus").segmented_control(key="way").set_value("Paste").run()
    app.text_area(key="paste_src").set_value("a\tb\n" * (CAPS.pasted_characters // 4 + 1))
    assert "the pasted text has 200,004" in text_of(button(app, "Load").click().run())


@pytest.mark.parametrize(
    ("task", "cap", "named"),
    [
        (tasks.for_ever, {"job_seconds": 1}, "over the 1 seconds"),
        (tasks.hoard, {"job_bytes": 150 * MIB}, "MiB of memory"),
    ],
    ids=["time", "memory"],
)
def test_a_job_is_ended_at_its_cap(task, cap, named, monkeypatch):
    monkeypatch.setattr(jobs, "CAPS", replace(CAPS, **cap))
    with pytest.raises(Enc2DecError, match=named):
        Job(task, Pool(1, patient=True)).result()


def test_one_guest_cannot_keep_every_slot():
    pool = Pool(2, patient=True)
    first, second = (Job(tasks.for_ever, pool, "ann") for _ in range(2))
    try:
        assert Job(tasks.answer, pool, "bob").result() == 42
        assert pid_of(first)
        assert "Waiting" in second.status[0]
    finally:
        second.stop()
        first.stop()
    assert second.finished.is_set()


def test_a_class_that_asks_for_one_tokenizer_shares_one_job_and_one_worker(monkeypatch):
    started, worker = [], Job(tasks.pid).result()
    monkeypatch.setattr(jobs.usual_pool, "submit", started.append)
    students = [Visitor() for _ in range(100)]
    for you in students:
        # The caches outlive a test, so this is a text that no other has trained on.
        you.load(CorpusSettings(paths=["class.tsv"]), Corpus.from_pairs([("one job", "for all")]))
        you.change(tokenizer={"kind": "word"})
        you.settle()
    (ticket,) = started
    ticket.run()
    assert len({id(settled(you).pipe.src_tok) for you in students}) == 1
    assert students[0].pipe.config.tokenizer.kind == "word"
    monkeypatch.delattr(jobs.usual_pool, "submit")
    assert Job(tasks.pid).result() == worker


def test_the_teachers_files_are_ready_and_their_folder_is_nowhere(tmp_path, monkeypatch):
    folder = tmp_path / "staff-only"
    folder.mkdir()
    (folder / "class.csv").write_bytes("en;fr\nthe sun;le café\n;vide\n".encode("cp1252"))
    train_tokenizer(["the sun"], kind="char").save(folder / "src.json")
    config = Config(
        corpus={"paths": [folder / "class.csv"], "encoding": "cp1252"},
        tokenizer={"src_file": folder / "src.json", "vocab_size": CAPS.settings[0][2] + 1},
        blocks={"text_file": folder / "notes.txt"},
    )
    monkeypatch.setenv(opening.START_VARIABLE, config.to_toml())
    you = Visitor()
    assert (you.wish, you.error, you.origin) == (None, None, "teacher")
    assert you.chosen == {"src": "src.json"}
    assert you.pipe.corpus.notes
    held = (you.pipe.config, you.pipe.corpus, you.pipe.notes, you.brought, you.sources)
    assert b"staff-only" not in pickle.dumps(held)
    assert paste(you, "one\tun\n").origin == "own"
    you.load(you.opening_config.corpus, you.teachers)
    assert settled(you).pipe.corpus is Visitor().pipe.corpus


def test_equal_tokenizers_do_not_pass_on_a_file_name():
    words = {"<pad>": 0, "<start>": 1, "<end>": 2, "<unk>": 3, "the": 4, "a": 5}
    for name in "anns-diary.json", "bob.json":
        you, files = Visitor(), [Document(name, json.dumps(words).encode())]
        you.bring(Delivery((name,), partial(read_uploaded_tokenizer, files), ("src", "trg")))
        assert settled(you).pipe.src_tok.notes
    assert b"anns-diary" not in pickle.dumps((you.pipe.src_tok, you.pipe.notes))


def test_a_full_server_refuses_more_until_somebody_leaves(monkeypatch):
    def corpus(letter):
        return Corpus.from_pairs([(f"{n}{letter * 1000}", "b") for n in range(1000)])

    small = replace(CAPS, brought_bytes=3 * MIB, visitor_bytes=2 * MIB)
    monkeypatch.setattr(sessions, "CAPS", small)
    monkeypatch.setattr(sessions, "present", {n: sessions.Session({1: corpus(n)}) for n in "ab"})
    monkeypatch.setattr(sessions, "_census", sessions._Census())
    with pytest.raises(Enc2DecError, match="server is full"):
        sessions.admit(corpus("c"))
    assert sessions.admit(bytes(MIB))  # there is still room to train
    del sessions.present["b"]
    assert sessions.admit(corpus("c"))
    monkeypatch.setattr(sessions, "current_id", lambda: "a")
    with pytest.raises(Enc2DecError, match="that a guest may"):
        sessions.admit(corpus("c"))


def test_whoever_has_uploaded_most_loses_their_oldest_file_and_is_told(monkeypatch):
    monkeypatch.setattr(server, "CAPS", replace(CAPS, uploaded_bytes=30))
    ann, manager = Visitor(), MemoryUploadedFileManager("")
    monkeypatch.setattr(sessions, "present", {"ann": sessions.Session({"visitor": ann})})
    for who, name in ("bob", "b"), ("ann", "old"), ("ann", "new"), ("ann", "newer"):
        manager.add_file(who, UploadedFileRec(name, name, "", bytes(10)))
    server._trim_uploads(manager)
    kept = {who: list(files) for who, files in manager.file_storage.items()}
    assert kept == {"bob": ["b"], "ann": ["new", "newer"]}
    assert "old: it was dropped" in str(ann.error)


def test_the_jobs_of_one_who_left_are_stopped_and_later_the_session_is_closed(monkeypatch):
    session, closed = sessions.Session(), []
    monkeypatch.setattr(sessions, "present", {"ann": session})
    monkeypatch.setattr(sessions, "current_id", lambda: "ann")
    monkeypatch.setattr(jobs, "GRACE_SECONDS", 0)
    runtime = SimpleNamespace(
        is_active_session=lambda name: False,
        close_session=closed.append,
        uploaded_file_mgr=MemoryUploadedFileManager(""),
    )
    watcher = Watcher(Board())
    watcher.start({"a": tasks.for_ever})
    job = watcher.job
    assert not server._sweep(runtime)
    assert pid_of(job)
    session.seen -= server.PATIENCE_SECONDS
    assert not server._sweep(runtime)
    assert job.finished.wait(30)
    session.seen -= st.get_option("server.disconnectedSessionTTL")
    assert server._sweep(runtime)
    assert (closed, sessions.present) == (["ann"], {})


@pytest.mark.skipif(not jobs.QUIT, reason="there is no signal to ask with")
def test_a_lab_run_that_nobody_wants_ends_and_leaves_its_worker_for_the_next():
    pool = Pool(1, patient=True, linger=60)
    pid = pid_of(job := Job(tasks.for_ever, pool))
    job.abandon()
    assert Job(tasks.pid, pool).result() == pid
    assert job.failed


def test_one_that_does_not_listen_is_killed(monkeypatch):
    monkeypatch.setattr(jobs, "GRACE_SECONDS", 0)
    monkeypatch.setattr(jobs, "LOADING_SECONDS", 0)
    pool = Pool(1, patient=True, linger=60)
    pid = pid_of(job := Job(tasks.deaf, pool))
    job.abandon()
    assert Job(tasks.pid, pool).result() != pid


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has this policy")
def test_a_guests_job_runs_only_when_no_page_wants_the_core():
    assert Job(tasks.policy, Pool(1)).result() == os.SCHED_IDLE
    assert Job(tasks.policy, Pool(1), trusted=True).result() == os.sched_getscheduler(0)


def test_leaving_a_page_keeps_only_the_runs_that_finished(tmp_path):
    watcher = Watcher(Board(kept=0))
    watcher.start({"whole": tasks.niceness, "cut": partial(tasks.count_until, tmp_path / "end")})
    watcher.jobs["whole"].finished.wait(60)
    while watcher.latest("cut") is None:
        watcher.jobs["cut"].finished.wait(0.01)
    watcher.stop()
    assert watcher.latest("cut") is not None
    watcher.forget_unfinished()
    assert watcher.latest("cut") is None
    assert watcher.latest("whole") is not None

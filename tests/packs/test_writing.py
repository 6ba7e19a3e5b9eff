"""A pack is whole or absent, whatever stops its writing, and its bytes are always the same."""

import errno
import json
import os
import signal
import subprocess
import sys
from itertools import count

import pytest

from enc2dec import Corpus, Enc2DecError
from enc2dec.packs import open_pack
from enc2dec.packs.draft import Draft
from enc2dec.packs.manifest import Manifest
from enc2dec.packs.place import claim
from enc2dec.scale.packing import pack_corpus
from tests.packs.cases import contents, write_pairs

WORDS = ("--kind", "word", "--vocab-size", 200)
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


@pytest.fixture
def pack(cli, tmp_path, monkeypatch):
    """Runs the command on a.tsv, in shards of so many rows."""
    monkeypatch.chdir(tmp_path)
    write_pairs(tmp_path / "a.tsv", 40)

    def run(out, rows=10, workers=1, settings=WORDS):
        monkeypatch.setenv("ENC2DEC_SHARD_ROWS", str(rows))
        arguments = ("a.tsv", "--out", out, "--workers", workers, *settings, "--json")
        status, printed, error = cli("pack", *arguments)
        return json.loads(printed) if status == 0 else (status, error)

    return run


def apart(prelude, out, rows=10):
    """The same command in a process of its own."""
    code = f"import os, signal, sys\n{prelude}\nfrom enc2dec.cli.main import main\nmain()"
    arguments = ["pack", "a.tsv", "--out", out, "--workers", "1", *map(str, WORDS)]
    environment = {**os.environ, "ENC2DEC_SHARD_ROWS": str(rows)}
    command = [sys.executable, "-B", "-c", code, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def journalled(folder):
    return Manifest.load(folder / "p.partial/progress.json").pairs


def interrupt(pack, out, monkeypatch):
    """Ctrl-C once some pairs are on disk."""
    append = Draft.append

    def stopping(draft, *arguments):
        if draft.manifest.pairs > 15:
            raise KeyboardInterrupt
        append(draft, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Draft, "append", stopping)
        assert pack(out)[0] == 130


def test_the_bytes_depend_on_neither_shards_nor_workers(pack, tmp_path):
    for out, rows, workers in (("one", 1000, 1), ("many", 3, 1), ("apart", 16, 2)):
        assert pack(out, rows, workers, ("--vocab-size", 350))["pairs"] == 42
    assert contents(tmp_path / "one") == contents(tmp_path / "many") == contents(tmp_path / "apart")
    assert names(tmp_path) == ["a.tsv", "apart", "many", "one"]


KILLED_MID_SHARD = """
from enc2dec.packs.arrays import GrowingArray
append = GrowingArray.append
def dying(self, numbers):
    append(self, numbers)
    if self.path.name == "lines.npy" and self.array.count > 25:
        os.kill(os.getpid(), signal.SIGKILL)
GrowingArray.append = dying
"""


@posix
def test_a_killed_run_goes_on_from_its_last_whole_shard(pack, cli, tmp_path, monkeypatch):
    pack("whole")
    assert apart(KILLED_MID_SHARD, "p").returncode == -signal.SIGKILL
    assert not (tmp_path / "p").exists()
    with pytest.raises(Enc2DecError, match="this pack is not finished"):
        open_pack("p")
    assert "this pack is not finished" in cli("batches", "p")[2]
    monkeypatch.delattr("enc2dec.scale.packing.tokenizers_for")  # nothing is trained again
    assert 10 < (done := journalled(tmp_path)) <= 25
    assert pack("p", rows=7)["reused_pairs"] == done
    assert contents(tmp_path / "p") == contents(tmp_path / "whole")
    assert names(tmp_path) == ["a.tsv", "p", "whole"]


@pytest.mark.parametrize("change", ["nothing", "text", "settings", "draft"])
def test_only_the_same_work_is_resumed(pack, tmp_path, monkeypatch, change):
    interrupt(pack, "p", monkeypatch)
    if change == "text":
        text = (tmp_path / "a.tsv").read_bytes()
        (tmp_path / "a.tsv").write_bytes(text.replace(b"alone", b"apart"))
    if change == "draft":
        os.truncate(tmp_path / "p.partial/pack/trg.ids.npy", 150)
    settings = (*WORDS, "--lowercase") if change == "settings" else WORDS
    assert 15 < (done := journalled(tmp_path)) < 42
    assert pack("p", settings=settings)["reused_pairs"] == (done if change == "nothing" else 0)
    pack("whole", settings=settings)
    assert contents(tmp_path / "p") == contents(tmp_path / "whole")


@posix
def test_a_real_limit_on_file_size_leaves_nothing(pack, tmp_path):
    write_pairs(tmp_path / "a.tsv", 700)  # the tokenizers fit, and the arrays do not
    ended = apart(
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))", "p", 200
    )
    assert ended.returncode == 2
    assert "p: the pack cannot be written (File too large)" in ended.stderr
    assert names(tmp_path) == ["a.tsv"]


def test_a_disk_that_fills_at_any_write_leaves_the_earlier_pack(tmp_path, monkeypatch):
    out = pack_corpus(Corpus.from_pairs([("old", "vieux")]), tmp_path / "p").path
    before, new = contents(out), Corpus.from_pairs([("new", "neuf")])
    for failing in count():
        writes = count()

        def fsync(_, writes=writes, failing=failing):
            if next(writes) >= failing:
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", fsync)
        try:
            pack_corpus(new, out)
            break
        except Enc2DecError as error:
            message = str(error)
        assert "the pack cannot be written (No space left on device)" in message
        assert (names(tmp_path), contents(out)) == (["p"], before)
    assert failing > 15
    assert (names(tmp_path), open_pack(out)[0].src) == (["p"], "new")


def test_a_pack_that_is_there_is_kept_unless_it_is_damaged(pack, tmp_path):
    pack("p")
    before = contents(tmp_path / "p")
    assert pack("p")["reused_pairs"] == 42
    with (tmp_path / "p/lines.npy").open("r+b") as stream:
        stream.seek(130)
        stream.write(b"\1")
    assert pack("p")["reused_pairs"] == 0
    assert contents(tmp_path / "p") == before
    (tmp_path / "p/pack.json").write_bytes(b"")
    assert pack("p")["reused_pairs"] == 0
    assert contents(tmp_path / "p") == before


@pytest.mark.parametrize(
    "theirs",
    ["p", "p/mine.txt", "p/.hidden", "p/pack.json", "p/lines.npy", "p.partial", "p.partial/pack/x"],
)
def test_nothing_of_someone_else_is_touched(pack, tmp_path, theirs):
    (tmp_path / theirs).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / theirs).write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    status, error = pack("p")
    assert (status, "Choose another place" in error) == (2, True)
    assert (sorted(tmp_path.rglob("*")), (tmp_path / theirs).read_text()) == (before, "mine")


def test_a_pack_with_a_file_added_is_not_replaced_but_an_empty_folder_is(pack, tmp_path):
    (tmp_path / "p").mkdir()
    assert pack("p")["pairs"] == 42
    (tmp_path / "p/README").write_text("mine")
    assert 'holds "README"' in pack("p", settings=("--kind", "char"))[1]


def test_a_full_scratch_disk_costs_no_work(pack, tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    interrupt(pack, "p", monkeypatch)
    with monkeypatch.context() as patch:
        patch.setattr("enc2dec.cli.scale.TemporaryDirectory", full)
        assert "--scratch" in pack("p")[1]
    assert pack("p")["reused_pairs"] > 15


def test_a_second_writer_is_refused(pack, tmp_path):
    with claim("p") as place:
        assert "another process is writing this pack" in pack("p")[1]
        assert place.partial.is_dir()
    assert names(tmp_path) == ["a.tsv"]


def test_bad_input_leaves_nothing(pack, cli, tmp_path):
    class Custom:
        vocab, encode, decode = {"a": 0}, list, str

    with pytest.raises(Enc2DecError, match="a pack cannot hold it"):
        pack_corpus(Corpus.from_pairs([("a", "b")]), "p", Custom())
    assert pack("p", settings=("--vocab-size", 5))[0] == 2
    assert "cannot be written" in pack("a.tsv/p")[1]
    assert names(tmp_path) == ["a.tsv"]
    pack("p")
    assert "this is a pack already" in cli("pack", "p", "--out", "q")[2]

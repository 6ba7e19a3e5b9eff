"""Recording window starts, and replaying them."""

import json
from itertools import islice

import pytest

from benchmarks.harness import ROOT
from enc2dec import Enc2DecError, make_block_loader, train_tokenizer

LINES = ["the sun is up", "the sea is calm", "the boats go out at dawn", "the nets come in"]
FIXTURE = ROOT / "tests/fixtures/block-index-v1.jsonl"


def loader(lines=LINES, order="first-seen", block_size=6, batch_size=2, **options):
    tok = train_tokenizer(["\n".join(LINES)], kind="char", order=order)
    return make_block_loader(lines, tok, block_size, batch_size, **options)


def rows(batches):
    return [(x.tolist(), y.tolist()) for x, y in batches]


def test_format_version_1_still_replays():
    replay, text = loader(replay_file=FIXTURE), "\n".join(LINES)
    recorded = [json.loads(line) for line in FIXTURE.read_text().splitlines()[1:]]
    read = [list(map(replay.blocks.tok.decode, x)) for _ in range(2) for x, _ in replay]
    assert read == [[text[at : at + 6] for at in batch["starts"]] for batch in recorded]
    assert len(read) == 10


def test_a_replay_is_what_was_seen_whatever_the_seed_and_batch_size(tmp_path):
    path = tmp_path / "deep/index.jsonl"
    first = loader(seed=4, index_file=path)
    first.set_epoch(3)
    seen = [rows(first), rows(islice(first, 2))]  # as if training had crashed in its second epoch
    replay = loader(seed=9, batch_size=5, replay_file=path)
    assert [(len(replay), rows(replay)) for _ in seen] == [(len(each), each) for each in seen]
    with pytest.raises(Enc2DecError, match="epoch 5 was not recorded"):
        rows(replay)
    replay.set_epoch(3)
    assert rows(replay) == seen[0]


def test_only_training_replaces_an_index_and_nothing_replaces_another_file(tmp_path):
    path = tmp_path / "index.jsonl"
    path.write_bytes(FIXTURE.read_bytes())
    train = loader(index_file=path)
    assert rows(train.blocks.loader("test"))
    assert path.read_bytes() == FIXTURE.read_bytes()
    next(iter(train))
    assert len(path.read_text().splitlines()) == 2

    path.write_text("my notes")
    with pytest.raises(Enc2DecError, match="not a block index is already there"):
        loader(index_file=path)
    assert path.read_text() == "my notes"


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ({"lines": [*LINES[:3], "the nets come on"]}, "text"),
        ({"order": "frequency"}, "tokenizer"),
        ({"block_size": 5}, r"block_size \(6, not 5\)"),
        ({"test_share": 0.3}, "test_share"),
    ],
)
def test_an_index_of_other_windows_is_refused_by_name(change, name):
    with pytest.raises(Enc2DecError, match=f"line 1: this index was recorded with another {name}"):
        loader(replay_file=FIXTURE, **change)


def test_a_custom_tokenizer_is_known_by_what_it_does(tmp_path):
    class Bytes:
        def __init__(self, shift):
            self.shift, self.vocab = shift, {str(byte): byte for byte in range(256)}

        def encode(self, text):
            return [byte + self.shift for byte in text.encode()]

        def decode(self, ids):
            return bytes(byte - self.shift for byte in ids).decode()

    path = tmp_path / "index.jsonl"
    seen = rows(make_block_loader(LINES, Bytes(0), 6, index_file=path))
    assert rows(make_block_loader(LINES, Bytes(0), 6, seed=1, replay_file=path)) == seen
    with pytest.raises(Enc2DecError, match="another tokenizer"):
        make_block_loader(LINES, Bytes(1), 6, replay_file=path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "line 1: .* version 2"),
        ("enc2dec-block-index", "other", "line 1: this is not a block index"),
        ('"starts": [', '"starts": [-1, ', "line 2: this line is not"),
        ('"starts": [', '"starts": [1.5, ', "line 2: this line is not"),
        ('"starts": [', '"starts": [60, ', "line 2: a window cannot start at 60"),
    ],
)
def test_a_damaged_index_is_named_with_its_line(tmp_path, old, new, message):
    (tmp_path / "index").write_text(FIXTURE.read_text().replace(old, new, 1))
    with pytest.raises(Enc2DecError, match=message):
        loader(replay_file=tmp_path / "index")


def test_an_index_that_was_cut_short_replays_its_whole_lines(tmp_path):
    (tmp_path / "index").write_text(FIXTURE.read_text()[:-5], "utf-16", newline="\r\n")
    replay, whole = loader(replay_file=tmp_path / "index"), loader(replay_file=FIXTURE)
    assert rows(replay) + rows(replay) == (rows(whole) + rows(whole))[:-1]
    assert [(note.code, note.lines) for note in replay.notes] == [("cut-short", (11,))]

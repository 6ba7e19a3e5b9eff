"""What the block loader yields, from every kind of text and tokenizer."""

import gzip
import pickle
from itertools import count
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from torch.utils.data import DataLoader

from enc2dec import Config, Enc2DecError, Pipeline, make_block_loader, train_tokenizer
from enc2dec.batching.blocks.stream import decode_stream
from enc2dec.corpus import limits

TEXT = "Où est le café ?\n\nIl est déjà fermé, hélas.\nL'été a été très chaud à Genève.\n" * 9


class Numbers:
    """Under it, the text "0 1 2" has each token's position as its id."""

    def __init__(self):
        self.vocab = {str(number): number for number in range(400)}

    def encode(self, text):
        return [self.vocab[word] for word in text.split()]

    def decode(self, ids):
        return " ".join(map(str, ids))


def rows(loader):
    return [(x.tolist(), y.tolist()) for x, y in loader]


@pytest.fixture(scope="module")
def chars():
    return train_tokenizer([TEXT], kind="char")


@settings(max_examples=60)
@given(
    length=st.integers(8, 400),
    per_line=st.integers(1, 400),
    size=st.integers(1, 20),
    batch=st.integers(1, 9),
    share=st.sampled_from([0.1, 0.3, 0.5]),
    seed=st.integers(0, 2**63 - 1),
)
def test_windows_are_shifted_runs_that_keep_to_their_part(
    length, per_line, size, batch, share, seed
):
    words = [str(number) for number in range(length)]
    lines = [" ".join(words[at : at + per_line]) for at in range(0, length, per_line)]
    blocks = Pipeline(
        Config(blocks={"block_size": size, "batch_size": batch, "seed": seed, "test_share": share}),
        trg_tok=Numbers(),
    ).blocks(lines)
    cut = len(blocks.train)
    assume(min(cut, len(blocks.test)) > size and length * share > 8)
    assert [*blocks.train.ids, *blocks.test.ids] == list(range(length))

    train, test = list(blocks.loader()), list(blocks.loader("test"))
    for x, y in train + test:
        assert x.dtype == y.dtype == torch.int64
        assert torch.equal(x, x[:, :1] + torch.arange(size))
        assert torch.equal(y, x + 1)
    assert {x.shape for x, _ in train} == {(batch, size)}
    targets = torch.cat([y for _, y in train]).unique()
    assert targets.max() < cut
    assert len(targets) > cut - 2 * size
    scored = torch.cat([y for _, y in test]).flatten().tolist()
    assert scored == list(range(cut + 1, cut + 1 + (length - cut - 1) // size * size))
    crossing = [row[0] // per_line != row[-1] // per_line for x, _ in train for row in x.tolist()]
    assert blocks.crossing_share() == pytest.approx(np.mean(crossing))


def test_over_epochs_a_window_starts_everywhere():
    loader = make_block_loader([" ".join(map(str, range(41)))], Numbers(), 8, 1, test_share=0)
    assert {int(x[0, 0]) for _ in range(80) for x, _ in loader} == set(range(33))


def test_seed_and_epoch_alone_decide_the_batches(chars):
    state = torch.get_rng_state()
    loader = make_block_loader([TEXT], chars, 16, 4, 5)
    first, second = rows(loader), rows(loader)
    assert isinstance(loader, DataLoader)
    assert len(loader) == len(first) == len(second)
    assert second != first != rows(make_block_loader([TEXT], chars, 16, 4, 6))
    again = make_block_loader([TEXT], chars, 16, 4, 5)
    again.set_epoch(1)
    assert rows(pickle.loads(pickle.dumps(again.blocks)).loader()) == first
    assert rows(again) == second
    assert torch.equal(state, torch.get_rng_state())
    assert chars.decode(loader.dataset[3][1]) == TEXT[4:20]


@pytest.mark.parametrize(
    ("tokenizer", "kept"),
    [
        ({"kind": "char"}, True),
        ({"vocab_size": 300}, True),
        ({"style": "gpt2", "vocab_size": 300}, True),
        ({"style": "char-bpe", "vocab_size": 90}, False),
        ({"kind": "word"}, False),
        ({"kind": "sentencepiece", "vocab_size": 50}, False),
    ],
)
def test_every_kind_keeps_the_lines(tokenizer, kept):
    blocks = Pipeline(Config(tokenizer=tokenizer)).blocks([TEXT])
    ids = [*blocks.train.ids.tolist(), *blocks.test.ids.tolist()]
    assert decode_stream(ids, blocks.tok).replace(" ", "") == TEXT.replace(" ", "")
    assert (blocks.tok.decode(ids) == TEXT) == kept
    assert ("newlines" not in [note.code for note in blocks.notes]) == kept


def test_sentencepiece_gives_the_librarys_ids_for_a_book_on_one_line():
    from sentencepiece import SentencePieceProcessor

    book = TEXT.replace("\n", " ") * 20
    config = Config(tokenizer={"kind": "sentencepiece", "vocab_size": 50})
    blocks = Pipeline(config).blocks(lambda: book)
    library = SentencePieceProcessor(model_proto=blocks.tok._model)
    assert [*blocks.train.ids, *blocks.test.ids] == library.encode(book)


def test_nothing_is_learnt_from_the_test_part_and_repeats_are_named():
    lines = [f"this is line number {number:02}" for number in range(18)]
    lines += ["zzz zzz zzz zzz zzz zzz", lines[3]]
    blocks = Pipeline(Config(tokenizer={"kind": "char"})).blocks(lines)
    assert "z" not in blocks.tok.vocab
    assert {note.code: note.lines for note in blocks.notes} == {"unknown": (19,), "repeated": (20,)}


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("cp1252"),
        gzip.compress(TEXT.encode()),
    ],
    ids=["bom", "utf-16-crlf", "cr", "cp1252", "gzip"],
)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, chars, data):
    (tmp_path / "a.txt").write_bytes(data)
    clean = make_block_loader(lambda: TEXT, chars, 16)
    assert rows(make_block_loader(tmp_path / "a.txt", chars, 16)) == rows(clean)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("missing.txt", {}, "missing.txt: there is no such file"),
        (TEXT, {}, "where a path was expected"),
        ([" ", ""], {}, "no text"),
        (["a", 5], {}, "line 2: 5 is not text"),
        (None, {}, "None is not text"),
        (lambda: 1 / 0, {}, "raised ZeroDivisionError"),
        (lambda: map(str, count()), {}, "over the limit"),
        (["est"], {}, "train part has 4 tokens.*needs 129"),
        ([TEXT], {"part": "test"}, "test part has .* raise test_share"),
        ([TEXT], {"part": "val"}, "no part"),
        ([TEXT], {"block_size": 0}, "block_size cannot be 0"),
        ([TEXT], {"batch_size": 10**9}, "over the limit"),
        ([TEXT], {"test_share": 1}, "test_share cannot be 1"),
    ],
    ids=lambda value: str(value)[:12] if isinstance(value, str) else "",
)
def test_bad_input_is_named(chars, monkeypatch, source, options, message):
    monkeypatch.setattr(limits, "MAX_LINES", 1000)
    with pytest.raises(Enc2DecError, match=message):
        make_block_loader(source, chars, **options)


def test_a_saved_config_leads_to_the_same_loader_from_anywhere(tmp_path, monkeypatch, chars):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(TEXT, "utf-8")
    chars.save("chars.json")
    blocks = {"text_file": Path("a.txt"), "index_file": "index.jsonl", "block_size": 8, "seed": 3}
    config = Config(
        tokenizer={"trg_file": "chars.json"}, blocks=blocks, sampling={"method": "probability"}
    )
    config.save("runs/enc2dec.toml")
    with pytest.raises(Enc2DecError, match="would overwrite"):
        config.save("a.txt")
    monkeypatch.chdir(tmp_path.parent)
    again = Config.load(tmp_path / "runs/enc2dec.toml")
    assert rows(Pipeline(again).block_loader()) == rows(make_block_loader([TEXT], chars, 8, 32, 3))
    assert (tmp_path / "index.jsonl").exists()
    assert again.sampling.method == "probability"


def test_a_file_of_settings_runs_code_only_when_trusted(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_verses.py").write_text("def verses():\n    yield from ['ab', 'cd']\n")
    path = tmp_path / "enc2dec.toml"
    path.write_text('[blocks]\ntext_source = "my_verses:verses"')
    with pytest.raises(Enc2DecError, match="line 2: text_source would run Python"):
        Config.load(path)
    assert Pipeline(Config.load(path, trust_code=True)).blocks().text.content == "ab\ncd\n"

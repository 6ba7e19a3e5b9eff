import os
from pathlib import Path

import pytest

from benchmarks.harness import ROOT
from enc2dec import Config, Enc2DecError, Pipeline
from enc2dec.files import write_files


def test_format_version_1_still_opens_whole():
    config = Config.load(ROOT / "tests/fixtures/config-v1.toml")
    assert (config.corpus.trg, config.batching.seed, config.model.d_model) == (2, 7, 64)
    (batch,) = Pipeline(config).loader()
    assert batch.src.tolist() == [[5, 6, 7], [6, 0, 0]]
    assert batch.trg_out.tolist() == [[4, 5, 6, 2], [5, 6, 2, 0]]


def test_saved_paths_lead_to_the_same_files_from_anywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.tsv").write_text("sun\tsol\n")
    config = Config(corpus={"paths": [Path("a.tsv")]}, batching={"src_max": 5})
    config.save("runs/one/enc2dec.toml")
    monkeypatch.chdir(ROOT)
    again = Config.load(tmp_path / "runs/one/enc2dec.toml")
    assert again.replace(corpus=config.corpus) == config
    assert Pipeline(again).corpus.src == ("sun",)


def test_a_model_name_is_not_a_path(tmp_path):
    Config(tokenizer={"src_file": "google-t5/t5-small"}).save(tmp_path / "enc2dec.toml")
    assert Config.load(tmp_path / "enc2dec.toml").tokenizer.src_file == "google-t5/t5-small"


def test_it_is_frozen():
    with pytest.raises(ValueError, match="frozen"):
        Config().batching.seed = 1


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("[batching]\nseed = 1\nsrcmax = 3", 3, "Did you mean src_max.*batch_size, max_tokens"),
        ("\n[batches]", 2, "corpus, tokenizer, batching, model"),
        ('[tokenizer]\norder = "frequency"\n[batching]\norder = "x"', 4, "'file', 'shuffle'"),
        ("[batching]\nbatch_size = true", 2, "whole number"),
        ("[model]\nheads = 7", 2, "multiple of heads"),
        ("[tokenizer]\nlowercase = true", 2, "cannot lower-case"),
        ("batching = 3", 1, "table of settings"),
        ("version = 2", 1, "reads version 1"),
        ("[corpus]\npaths = [a]\n", 2, "not valid TOML"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_mistake_is_named_with_its_line(tmp_path, text, line, message, encoding):
    path = tmp_path / "enc2dec.toml"
    path.write_text(text, encoding, newline="\r\n")
    with pytest.raises(Enc2DecError, match=message) as caught:
        Config.load(path)
    assert (caught.value.path, caught.value.line) == (str(path), line)


def test_a_failed_write_leaves_every_file_as_it_was(tmp_path, monkeypatch):
    outcomes = iter([None, OSError(28, "No space left on device")])

    def fsync(_):
        if error := next(outcomes):
            raise error

    (tmp_path / "a").write_text("old")
    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(Enc2DecError, match="No space left"):
        write_files({tmp_path / "a": "new", tmp_path / "b": "new"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "old"}

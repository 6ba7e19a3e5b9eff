"""A plan from shards or from a pack is the plan from the text in memory."""

import json
import os
import runpy
import sys
from pathlib import Path

import pytest

from enc2dec import Config, Enc2DecError, Pipeline, export_plan, plan_training, sample_corpus
from enc2dec.cli.plan_report import plan_record
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.packs import open_pack
from enc2dec.scale.lengths import measure
from tests.packs.cases import two_epochs, write_pairs
from tests.planning.cases import MICRO

pytestmark = pytest.mark.filterwarnings("ignore::enc2dec.Enc2DecWarning")


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ENC2DEC_SHARD_ROWS", "17")
    return Config(
        corpus={"paths": write_pairs(tmp_path / "a.tsv").name},
        tokenizer={"kind": "word", "vocab_size": 300},
        model=MICRO,
        memory={"capacity": "1GiB"},
    )


def planned(cli, config, *arguments):
    config.save("in.toml")
    status, out, error = cli("plan", "--config", "in.toml", "--workers", 1, "--json", *arguments)
    assert status == 0, error
    return json.loads(out)


@pytest.mark.parametrize(
    "batching",
    [
        {},
        {"max_memory": "900KiB", "src_end": True},
        {"trg_max": 12, "overflow": "drop", "pad_to_multiple_of": 8},
        {"document_tokens": 80},
    ],
)
def test_shards_and_packs_give_the_plan_of_the_text(cli, config, batching):
    config = config.replace(batching=batching)
    expected = json.loads(json.dumps(plan_record(plan_training(config))))
    expected |= {"files": [], "verify": None}
    assert planned(cli, config) == expected
    assert cli("pack", "--config", "in.toml", "--workers", 1, "--out", "p")[0] == 0
    expected["config"]["corpus"]["paths"] = ["p"]
    assert planned(cli, config, "p") == expected
    for arguments in ([], ["--batch", 1]):
        listing = ("batches", "--config", "in.toml", "--json", *arguments)
        assert cli(*listing, "p")[:2] == cli(*listing)[:2]


def test_a_streamed_export_is_the_librarys(cli, config, tmp_path):
    planned(cli, config, "--out", "streamed")
    for path in export_plan(plan_training(config), "held"):
        assert (tmp_path / "streamed" / path.name).read_bytes() == path.read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_piped_pairs_are_written_into_the_folder(cli, config, tmp_path):
    read, write = os.pipe()
    with os.fdopen(write, "wb") as stream:
        stream.write((tmp_path / "a.tsv").read_bytes())
    with os.fdopen(read, "rb"):
        planned(cli, config, f"/dev/fd/{read}", "--out", "out")
    assert Pipeline(Config.load("out/enc2dec.toml")).corpus.trg == Pipeline(config).corpus.trg


def test_a_plan_for_a_pack_leads_to_that_pack_and_no_other(cli, config, tmp_path, monkeypatch):
    config.save("in.toml")
    cli("pack", "--config", "in.toml", "--workers", 1, "--out", "p")
    plan = plan_training(open_pack("p"), "1GiB", model=config.model)
    export_plan(plan, "out")
    monkeypatch.chdir("out")
    assert two_epochs(Pipeline(Config.load("enc2dec.toml")).loader) == two_epochs(plan.loader)
    cli("pack", "--kind", "char", "--workers", 1, "--out", tmp_path / "p")
    with pytest.raises(Enc2DecError, match="another source tokenizer"):
        Pipeline(Config.load("enc2dec.toml")).loader()


def test_the_script_packs_a_large_corpus_and_trains_alike(cli, config, monkeypatch, capsys):
    planned(cli, config, "--out", "out")
    monkeypatch.delenv("ENC2DEC_SHARD_ROWS")
    monkeypatch.setattr(sys, "argv", ["train.py", "--steps", "3"])
    runpy.run_path("out/train.py", run_name="__main__")
    from_text = capsys.readouterr().out
    assert not Path("out/corpus.pack").exists()
    monkeypatch.setattr("enc2dec.scale.packing.READ_WHOLE", 100)
    runpy.run_path("out/train.py", run_name="__main__")
    assert capsys.readouterr().out == from_text
    assert ("step 3: loss" in from_text, len(open_pack("out/corpus.pack"))) == (True, 122)


def test_a_few_bytes_a_pair_are_kept_and_no_ids():
    found = measure(
        ShardedCorpus.of(sample_corpus(), 100), Config(tokenizer={"kind": "char"}).tokenizer
    )
    kept = (found.src.lengths, found.trg.lengths, found.lines, found.empty, found.sequences().bins)
    assert sum(array.itemsize for array in kept) <= 9
    with pytest.raises(Enc2DecError, match="only the lengths of these pairs were kept"):
        Pipeline(corpus=found).loader()


def test_a_folder_that_is_no_path_is_a_plain_error(config):
    with pytest.raises(Enc2DecError, match="5 is not a path"):
        export_plan(plan_training(config), 5)

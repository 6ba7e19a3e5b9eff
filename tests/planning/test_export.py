"""An exported plan gives the planned batches anywhere, and its scripts really train."""

import io
import re
import runpy
import subprocess
import sys
import zipfile

import pytest
import torch

from enc2dec import Config, Corpus, Enc2DecError, Pipeline, train_tokenizer
from enc2dec.batching.collate import FIELDS
from enc2dec.export import export_plan, export_tokenizer
from enc2dec.export.plan import plan_archive
from enc2dec.export.toolkits import toolkit_limits
from enc2dec.models import build_model
from enc2dec.planning import plan_training
from tests.planning.cases import MICRO, pipe_of, room_for


@pytest.fixture
def pipe(tmp_path, monkeypatch, sample):
    """A corpus in a file that is named relative to the working directory."""
    monkeypatch.chdir(tmp_path)
    rows = [f"{pair.src}\t{pair.trg}\n" for pair in list(sample)[:120]]
    (tmp_path / "pairs.tsv").write_text("".join(rows), encoding="utf-8")
    sections = {"corpus": {"paths": "pairs.tsv"}, "tokenizer": {"vocab_size": 400}, "model": MICRO}
    return room_for(Pipeline(Config(**sections)), 12, 20, 20)


def batches(pipe):
    loader = pipe.loader()
    return [[getattr(b, name).tolist() for name in FIELDS] for _ in range(2) for b in loader]


@pytest.mark.parametrize("by", ["tokens", "memory"])
def test_reloading_gives_the_planned_batches_from_another_directory(
    pipe, tmp_path, monkeypatch, by
):
    plan = plan_training(pipe, by=by)
    written = export_plan(plan, "out/plan")
    assert "pairs.jsonl" not in {path.name for path in written}
    planned = batches(plan.pipe)
    monkeypatch.chdir(tmp_path / "out")
    again = Pipeline(Config.load("plan/enc2dec.toml"))
    assert again.side("trg").brought
    assert batches(again) == planned
    assert len(planned) > 4
    assert again.memory().peak_bytes.max() == plan.chosen.worst.peak_bytes


@pytest.mark.filterwarnings("ignore::enc2dec.Enc2DecWarning")
def test_pairs_that_no_file_holds_are_written_out(tmp_path):
    pairs = [('two\nlines "quoted"', "=1+1\t"), ("", "blank"), (" null ", "a\u2028b"), ("1", "2")]
    pipe = Pipeline(Config(model=MICRO), corpus=Corpus.from_pairs(pairs))
    plan = plan_training(pipe, "2GiB")
    export_plan(plan, tmp_path)
    again = Pipeline(Config.load(tmp_path / "enc2dec.toml"))
    assert list(zip(again.corpus.src, again.corpus.trg, strict=True)) == pairs
    assert batches(again) == batches(plan.pipe)


def test_a_file_that_changed_since_is_not_pointed_at(pipe, tmp_path):
    plan = plan_training(pipe)
    (tmp_path / "pairs.tsv").write_text("other\ttext\n")
    export_plan(plan, "out")
    assert batches(Pipeline(Config.load("out/enc2dec.toml"))) == batches(plan.pipe)


def test_the_zip_needs_nothing_from_this_machine(pipe, tmp_path):
    theirs = tmp_path / "theirs.json"
    export_tokenizer(train_tokenizer(pipe.corpus.trg, vocab_size=400), theirs)
    source = {"paths": tmp_path / "pairs.tsv"}
    plan = plan_training(pipe.replace(corpus=source, tokenizer={"trg_file": theirs}))
    planned, archive = batches(plan.pipe), zipfile.ZipFile(io.BytesIO(plan_archive(plan)))
    assert not [name for name in archive.namelist() if tmp_path.name.encode() in archive.read(name)]
    theirs.unlink()
    (tmp_path / "pairs.tsv").unlink()
    archive.extractall("elsewhere")
    assert batches(Pipeline(Config.load("elsewhere/enc2dec.toml"))) == planned


def test_nothing_is_written_over_an_input_or_an_edited_script(pipe, tmp_path):
    plan = plan_training(pipe)
    export_plan(plan, "out")
    export_plan(plan, "out")
    reloaded = plan_training(Config.load("out/enc2dec.toml").replace(batching={"seed": 1}))
    with pytest.raises(Enc2DecError, match="would overwrite"):
        export_plan(reloaded, "out")
    (tmp_path / "out/train.py").write_text("mine")
    with pytest.raises(Enc2DecError, match="a different file of this name is already there"):
        export_plan(plan_training(pipe.replace(batching={"seed": 1})), "out")
    assert (tmp_path / "out/train.py").read_text() == "mine"
    assert Config.load("out/enc2dec.toml").batching.seed == 0


def test_the_script_trains_the_planned_model_on_the_planned_batches(pipe, tmp_path):
    plan = plan_training(pipe.replace(batching={"time_major": True}))
    export_plan(plan, "out")
    steps, weights = plan.chosen.batches + 3, tmp_path / "model.pt"
    options = [
        "--steps",
        str(steps),
        "--learning-rate",
        "0.02",
        "--device",
        "cpu",
        "--save",
        weights,
    ]
    command = [sys.executable, tmp_path / "out/train.py", *options]
    done = subprocess.run(command, cwd=tmp_path.parent, capture_output=True, text=True, check=True)
    found = re.findall(r"loss ([\d.]+) on (\d+) x (\d+) x (\d+)", done.stdout)
    epochs = [plan.pipe.plan(epoch) for epoch in (0, 1)]
    shapes = [epoch.shape(batch) for epoch in epochs for batch in range(len(epoch))]
    assert [tuple(map(int, shape)) for _, *shape in found] == shapes[:steps]
    assert float(found[-1][0]) < float(found[0][0]) - 0.5
    model = build_model(plan.config.model, len(pipe.src_tok), len(pipe.trg_tok))
    model.load_state_dict(torch.load(weights))
    assert sum(p.numel() for p in model.parameters()) == plan.pipe.spec.parameter_count


def test_the_transformers_snippet_trains_t5(pipe, capsys):
    export_plan(plan_training(pipe), "out")
    with torch.random.fork_rng():
        torch.manual_seed(0)
        left = runpy.run_path("out/train_transformers.py", run_name="__main__")
    losses = list(map(float, re.findall(r"loss ([\d.]+)", capsys.readouterr().out)))
    assert len(losses) == 3
    assert losses[-1] < losses[0]

    # T5's own loss is the mean over exactly the real target tokens.
    model, batch = left["model"].eval(), left["batch"]
    result = model(**batch.for_transformers())
    real = batch.trg_mask
    ours = torch.nn.functional.cross_entropy(result.logits[real], batch.trg_out[real])
    assert result.loss.item() == pytest.approx(ours.item(), rel=1e-5)
    assert all(state["exp_avg"].any() for state in left["optimiser"].state.values())


@pytest.mark.parametrize("src_end", [False, True])
@pytest.mark.parametrize("limits", [{"src_max": 6, "trg_max": 8}, {}])
def test_each_toolkit_would_keep_the_same_pairs(limits, src_end):
    lengths = [(src, trg) for src in range(1, 11) for trg in range(1, 11)]
    plan = plan_training(pipe_of(lengths, overflow="drop", src_end=src_end, **limits), "2GiB")
    # The markers that each one's filter adds to a source and to a target before it compares.
    markers = {"fairseq": (1, 1), "JoeyNMT": (0, 0), "eole": (0, 2)}
    for toolkit in toolkit_limits(plan):
        on_src, on_trg = markers.pop(toolkit.name)
        most = (toolkit.src_limit - on_src, toolkit.trg_limit - on_trg)
        theirs = [src <= most[0] and trg <= most[1] for src, trg in lengths]
        assert theirs == plan.pipe.plan().fit.kept.tolist()
        assert re.findall(r"\d+", toolkit.settings) == [
            str(n) for n in (toolkit.src_limit, toolkit.trg_limit, plan.config.batching.max_tokens)
        ]
    assert not markers


def test_a_text_for_blocks_stays_behind(pipe, tmp_path):
    export_plan(plan_training(pipe.replace(blocks={"text_source": "mine:text"})), tmp_path / "out")
    assert Config.load(tmp_path / "out" / "enc2dec.toml").blocks == Config().blocks

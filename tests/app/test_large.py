"""A corpus too large to hold, and a pack. The threshold is lowered so that a small file is one."""

import gzip
import json
import random
import tempfile

import psutil
import pytest

from benchmarks.session import finish_work, go_to, start
from enc2dec import Config, pack_corpus
from enc2dec.config import CorpusSettings
from enc2dec.text import byte_size, percent
from enc2dec.ui import opening
from enc2dec.ui.large import samples, source
from enc2dec.ui.large.source import Large
from enc2dec.ui.serving import hosting
from enc2dec.ui.visitor import Visitor
from enc2dec.ui.work.pool import Pool
from tests.app.test_pages import button, text_of, views_of
from tests.waiting import is_alive, wait_until

PAIRS, SAMPLED, BLANK = 3000, 200, 1500
SETTINGS = {"tokenizer": {"kind": "word", "vocab_size": 100}, "batching": {"src_max": 9}}


def write_pairs(path, pairs=PAIRS):
    """Lines grow longer and gain words, so the head speaks badly for the whole."""
    rng = random.Random(0)
    lines = [
        "\t".join(
            " ".join(
                f"{side}{rng.randrange(5 + n // 9)}" for _ in range(rng.randint(1, 3 + n // 200))
            )
            for side in "st"
        )
        for n in range(pairs)
    ]
    lines.insert(BLANK - 1, "")
    data = "\n".join(lines).encode() + b"\n"
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return [line.split("\t") for line in lines]


@pytest.fixture(autouse=True)
def scratch(monkeypatch, tmp_path):
    monkeypatch.setenv(samples.LARGE_VARIABLE, "1000")
    monkeypatch.setattr(samples, "SAMPLE_PAIRS", SAMPLED)
    monkeypatch.setattr(source, "_passes", Pool(2))
    monkeypatch.setattr(opening, "_starts", {})
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def start_on(monkeypatch, path, **settings):
    monkeypatch.setenv(
        opening.START_VARIABLE, Config(corpus={"paths": [path]}, **settings).to_toml()
    )
    return go_to(start(), "corpus")


def after_the_pass(app):
    assert app.session_state.visitor.large.idle.wait(120)
    return finish_work(app.run())


def sidebar_of(app):
    return " ".join(element.proto.body for element in app.sidebar.get("html"))


def rows_of(app, header):
    tables = (json.loads(view) for view in views_of(app))
    return next(table["rows"] for table in tables if header in table.get("header", ()))


def check_against_inspect(app, cli, *arguments):
    cli("--version")  # which takes away what was printed before
    report = json.loads(cli("inspect", *arguments, "--json")[1])
    text = text_of(app)
    assert f"The whole corpus: {report['pairs']:,} pairs" in text
    for row, side in zip(rows_of(app, "Longest"), ("src", "trg"), strict=True):
        found = report[side]["lengths"]
        longest = [found["longest"], {"line": found["longest_line"]}]
        assert row[1:] == [found["total"], *found["percentiles"].values(), *longest]
    bars = json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
    assert [sum(trace["y"]) for trace in bars] == [report["pairs"]] * 2
    assert len(report["notes"]) >= 3
    for note in report["notes"]:
        assert note["message"] in text
    words = " ".join(text.split())
    assert f"{report['batches']:,} batches in all" in words
    assert f"{percent(report['padding_share'])} padding" in words
    assert f"{byte_size(report['memory']['peak_bytes'])} peak memory" in words
    return report


def run_the_code(app):
    app.session_state.code = True
    exec(app.run().code[0].value, names := {})
    return names


def test_a_sample_gives_way_to_the_figures_of_inspect(monkeypatch, tmp_path, cli):
    lines = write_pairs(path := tmp_path / "pairs.tsv")
    with monkeypatch.context() as held:
        held.setattr(Large, "start", lambda *_: None)
        app = start_on(monkeypatch, path, **SETTINGS)
    you = app.session_state.visitor
    label = f"A sample: the first {SAMPLED} pairs of {byte_size(path.stat().st_size)}"
    assert label in text_of(app)
    assert label in sidebar_of(app)
    assert run_the_code(app)["pipe"].corpus.digest == you.pipe.corpus.digest
    you.open_line(2999)
    assert "no index yet" in str(you.error)

    you.error = None
    app.button(key="start_pass").click().run()
    go_to(app, "padding")
    go_to(after_the_pass(app), "corpus")
    flags = [str(path), "--kind", "word", "--vocab-size", "100", "--src-max", "9"]
    report = check_against_inspect(app, cli, *flags)
    assert len(run_the_code(app)["pipe"].plan()) == report["batches"]
    assert you.pipe.corpus.lines[-1] > PAIRS * 0.9
    assert f"{SAMPLED} random pairs of {PAIRS:,}" in sidebar_of(app)
    assert you.origin == "teacher"

    app.session_state.corpus_page = PAIRS // 20
    assert rows_of(app.run(), "Source")[-1] == [{"line": PAIRS + 1}, *lines[-1]]
    for line in random.Random(1).sample(range(BLANK + 1, PAIRS + 2), 20):
        you.open_line(line)
        assert list(you.pair) == lines[line - 1]
    names = run_the_code(go_to(app, "home"))
    assert names["pipe"].corpus.digest == you.pipe.corpus.digest
    assert names["journey"].src.text == you.pair[0]
    you.open_line(BLANK)
    assert f"no pair starts on line {BLANK}" in str(you.error)

    you.change(batching={"src_max": 5})
    text = text_of(finish_work(go_to(app, "corpus")))
    assert "The whole corpus: " in text
    assert "batches in all" not in text
    button(app, "Plan its epoch").click().run()
    check_against_inspect(after_the_pass(app), cli, *flags[:-1], "5")
    you.change(tokenizer={"kind": "char"})
    text = text_of(finish_work(app.run()))
    assert "The whole corpus: " not in text
    assert "A sample: " in text

    write_pairs(path, PAIRS - 1)
    you.change(tokenizer={"kind": "word"})
    text = text_of(finish_work(app.run()))
    assert "pairs.tsv: the file has changed" in text
    assert "The whole corpus: " not in text


def test_guests_see_the_teachers_figures_and_no_folder(monkeypatch, tmp_path):
    monkeypatch.setenv(hosting.GUESTS_VARIABLE, "1")
    monkeypatch.setattr(source, "count_cores", lambda: 1)
    for part in (1, 2):
        (tmp_path / f"secret{part}").mkdir()
        lines = write_pairs(tmp_path / f"secret{part}" / "pairs.tsv")
    app = after_the_pass(start_on(monkeypatch, tmp_path / "secret*" / "pairs.tsv", **SETTINGS))
    you = app.session_state.visitor
    app.session_state.code = True
    assert f"The whole corpus: {2 * PAIRS:,} pairs" in text_of(app.run())
    assert "Read 2 parts" in text_of(app)
    assert "secret" not in text_of(app) + sidebar_of(app) + app.code[0].value
    you.open_line(2 * PAIRS + 2)
    assert list(you.pair) == lines[-1]

    you.change(batching={"src_max": 5})
    assert "counts only with those it was started on" in text_of(finish_work(app.run()))
    assert not [each for each in app.button if each.key == "start_pass"]
    (tmp_path / "secret2" / "pairs.tsv").unlink()
    assert "pairs.tsv: the file has gone" in text_of(app.run())
    assert "secret" not in text_of(app)


@pytest.mark.parametrize(
    ("leave", "cores"),
    [(lambda you: you.load(CorpusSettings(), None), 1), (lambda you: you.large.stop(), 3)],
)
def test_a_pass_that_is_ended_leaves_nothing(monkeypatch, tmp_path, scratch, leave, cores):
    monkeypatch.setattr(source, "count_cores", lambda: cores)
    for part in (1, 2):
        write_pairs(tmp_path / f"{part}.tsv.gz")
    settings, you = CorpusSettings(paths=[tmp_path / "*.gz"]), Visitor()
    opened = samples.open_path(settings)
    you.change(**SETTINGS)
    you.load(settings, you._holding.corpus_of(opened))
    you.settle()
    large = you.large
    while not list(scratch.rglob("tmp*/*")):  # an unpacked copy
        assert not large.idle.wait(0.002)
    worker = psutil.Process(large.job._process.pid)
    working = [worker, *worker.children()]
    assert (len(working) > 2) == (cores > 2)
    children = filter(is_alive, psutil.Process().children())
    ours = [child for child in children if str(scratch) in " ".join(child.cmdline())]
    assert ours
    leave(you)
    you.settle()
    assert large.idle.wait(60)
    assert not list(scratch.iterdir())
    wait_until(lambda: not any(map(is_alive, [*ours, *working])))
    assert large.error is None
    assert large.index is None


def test_a_pack_opens_by_its_path_with_its_own_tokenizers(tmp_path, cli):
    write_pairs(path := tmp_path / "pairs.tsv")
    config = Config(corpus={"paths": [path]}, tokenizer=SETTINGS["tokenizer"])
    pack = pack_corpus(config, tmp_path / "pairs.pack")
    app = go_to(start(), "corpus")
    you = app.session_state.visitor
    you.change(batching=Config(**SETTINGS).batching)
    app.session_state.way = "Path"
    app.run().text_input(key="path_src").set_value(pack.name)
    after_the_pass(finish_work(button(app, "Load").click().run()))
    assert you.pipe.src_tok.to_json() == pack.src_tok.to_json()
    flags = ["--kind", "word", "--vocab-size", "100", "--src-max", "9"]
    report = check_against_inspect(app, cli, str(path), *flags)
    assert len(run_the_code(app)["pipe"].plan()) == report["batches"]
    assert run_the_code(go_to(app, "home"))["pipe"].corpus.digest == you.pipe.corpus.digest

    you.choose(None, "src", "trg")
    assert "The whole corpus: " not in text_of(finish_work(go_to(app, "corpus")))
    finish_work(button(app, "Use the pack's tokenizers").click().run())
    assert "The whole corpus: " in text_of(app)

    ids = pack.path / "trg.ids.npy"
    ids.write_bytes(ids.read_bytes()[:-100])
    assert "trg.ids.npy: the file has changed" in text_of(app.run())
    finish_work(button(app, "Load").click().run())
    assert you.error.path == str(ids)
    assert "changed" not in you.error.cause


def test_guests_open_any_line_of_the_teachers_pack(monkeypatch, tmp_path):
    monkeypatch.setenv(hosting.GUESTS_VARIABLE, "1")
    lines = write_pairs(path := tmp_path / "pairs.tsv")
    config = Config(corpus={"paths": [path]}, tokenizer={"kind": "char"})
    pack = pack_corpus(config, tmp_path / "pairs.pack")
    app = after_the_pass(start_on(monkeypatch, pack.path))
    you = app.session_state.visitor
    app.session_state.code = True
    assert f"The whole corpus: {PAIRS:,} pairs" in text_of(app.run())
    assert tmp_path.name not in text_of(app) + sidebar_of(app) + app.code[0].value
    outside = max(set(range(1, PAIRS + 2)) - set(you.pipe.corpus.lines.tolist()))
    you.open_line(outside)
    assert list(you.pair) == lines[outside - 1]

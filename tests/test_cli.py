import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from enc2dec import Config, Pipeline, load_tokenizer

MARKUP = "$3 or $4 *x* :smile: a->b <s> ![](x) [bold]y[/bold] [/z]"


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_importing_and_help_load_nothing_heavy():
    code = (
        "import sys, enc2dec.cli.main as m\n"
        "try: m.main(['--help'])\n"
        "finally: print({'torch', 'numba', 'nltk', 'pandas', 'streamlit'} & set(sys.modules))"
    )
    out = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert b"train-tokenizer" in out
    assert out.split()[-1] == b"set()"


def test_flags_override_the_file_and_the_library_agrees(cli):
    Config(tokenizer={"kind": "char"}, batching={"src_max": 30, "seed": 4}).save("a.toml")
    flags = ["--config", "a.toml", "--src-max", 20, "--max-tokens", 900, "--model", "tiny"]
    report = json.loads(cli("inspect", *flags, "--save-config", "b.toml", "--json")[1])
    pipe = Pipeline(Config.load("b.toml"))
    assert (pipe.config.batching.src_max, pipe.config.batching.seed, pipe.spec.d_model) == (
        20,
        4,
        128,
    )
    assert report["memory"]["peak_bytes"] == pipe.memory().peak_bytes.max()
    assert report["src"]["lengths"]["total"] == sum(map(len, pipe.corpus.src))

    batches = list(pipe.loader())
    listed = json.loads(cli("batches", *flags, "--json")[1])["batches"]
    assert [b["lines"] for b in listed] == [(b.indices + 1).tolist() for b in batches]
    third = json.loads(cli("batches", *flags, "--batch", 2, "--json")[1])
    assert third["trg_in"] == batches[2].trg_in.tolist()
    for command in (["inspect"], ["batches"], ["batches", "--batch", 0]):
        assert "estimate" in cli(*command, *flags)[1]


def test_show_on_the_original_data(cli, data):
    folder = data / "enc2dec_original"
    texts = [folder / f"{side}_train.txt" for side in ("src", "trg")]
    toks = [f"--{side}-tokenizer={folder}/{side}_word2id.json" for side in ("src", "trg")]
    (pair,) = json.loads(cli("show", *texts, *toks, "--line", 7442, "--json")[1])["shown"]
    assert pair["decoder_input"][:8] == [1, 49, 2267, 3, 4091, 68, 3, 2651]
    assert pair["target"][-3:] == [1207, 28, 2]


def test_text_stays_text_and_cannot_steer_the_terminal(cli):
    Path("[red]a.tsv").write_text(f"{MARKUP}\t5\xa0kg \x1b[2J\n", "utf-8")
    out = cli("show", "[red]a.tsv")[1]
    assert MARKUP in out
    assert "[red]a.tsv" in out
    assert "5⍽kg ‹001B›[2J" in out


def test_train_encode_decode_is_a_round_trip(cli):
    text = f"{MARKUP}\n\n  low lower \u2028 🦉\n"
    Path("in.txt").write_text(text, "utf-8")
    Path("train.txt").write_text("low lower lowest\n")
    status, out, _ = cli("train-tokenizer", "train.txt", "--vocab-size", 500, "-o", "t.json")
    assert (status, "Asked for 500" in out) == (0, True)
    Path("ids").write_text(cli("encode", "t.json", "in.txt", "--bos", "--eos")[1])
    assert cli("decode", "t.json", "ids")[1] == text
    assert (
        cli("decode", "t.json", "--ids", "[1, -100]", "--keep-special")[1] == "<start><ignored>\n"
    )


def test_one_side_of_a_table_and_its_unknown_words(cli):
    Path("a.tsv").write_text("sun\tsol\nsea\tmar\n")
    cli("train-tokenizer", "a.tsv", "--side", "trg", "--kind", "word", "--word2id")
    assert list(load_tokenizer("tokenizer.json").vocab)[4:] == ["sol", "mar"]
    _, out, remarks = cli("encode", "tokenizer.json", "--text", "mar sun")
    assert (out, "<unk> stands for 1" in remarks) == ("5 3\n", True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("inspect missing.tsv", "missing.tsv: there is no such file"),
        ("show three two", "three has 3 lines but two has 2"),
        ("show latin --encoding utf-8", "latin, line 2"),
        ("show binary", "binary"),
        ("show empty", "empty"),
        ("show two two --line 9", "no pair starts on line 9"),
        ("batches two two --batch 5", "there is no batch 5"),
        ("batches two two --vocab-size 5", "smallest vocab_size that works is 260"),
        ("inspect --trg-max 0", "trg_max cannot be 0"),
        ("inspect --config two", "two, line 1: this is not valid TOML"),
        ("train-tokenizer two -o two", "would overwrite"),
        ("train-tokenizer --config empty -o empty", "would overwrite"),
        ("train-tokenizer two --kind char --word2id", "cannot say how a char tokenizer"),
        ("show --src fr", "the built-in sample has no such option"),
        ("train-tokenizer empty", "empty: the corpus is empty"),
        ("decode t.json two", 'two, line 1: "x" is not an id'),
        ("decode t.json --ids 0,1,0", "holds a line break"),
        ("app missing.tsv", "no such file"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, message):
    files = {
        "three": b"a\nb\nc\n",
        "two": b"x\ny\n",
        "latin": "a\tb\ncafé crème\tthé\n".encode("cp1252"),
        "binary": bytes(range(256)) * 9,
        "empty": b"",
        "t.json": b'{"a": 0, "\\n": 1}',
    }
    for name, content in files.items():
        Path(name).write_bytes(content)
    status, out, error = cli(*arguments.split())
    assert (status, out, error.count("Error: ")) == (2, "", 1)
    assert message in error
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == files


def test_a_port_in_use_is_a_plain_error(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, error = cli("app", "--port", taken.getsockname()[1])
    assert (status, "cannot listen" in error) == (2, True)

"""The tensor code gives what the CPU path gives: on CPU tensors always, and on any GPU here."""

import itertools
import json
import random
import subprocess
import sys
from typing import get_args

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from enc2dec import Config, Enc2DecError, Enc2DecWarning, Pipeline, train_tokenizer
from enc2dec.config import TokenizerSettings
from enc2dec.config.styles import STYLES, BpeRules, Splitting, Tie
from enc2dec.corpus import read_lines
from enc2dec.devices import explained, find_device
from enc2dec.progress import silent
from enc2dec.tokenization import backends
from enc2dec.tokenization.backends import forced_tensors
from enc2dec.tokenization.bpe.reference import train_reference
from enc2dec.tokenization.bpe.scanning import scan_words
from enc2dec.tokenization.bpe.tokenizer import BpeTokenizer
from enc2dec.tokenization.tensors import rows
from enc2dec.tokenization.tensors.backend import TensorBackend
from enc2dec.tokenization.training import learn
from tests.tokenization.simulated_gpu import GPU, SimulatedGpu, Uploads
from tests.tokenization.test_bpe_training import AWKWARD, OPTIONS, assert_same_trace

pytestmark = pytest.mark.filterwarnings("ignore:.*tokens and reached")

MISSING = "cuda:99"
PRESENT = {"cpu": True, "cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
# Few letters make ties and overlaps the rule. The last two spell tokens that have an id already.
LINE = st.lists(st.sampled_from([*"aab c.é猫", "<end>", "</w>"]), max_size=30).map("".join)
TEXTS = st.lists(LINE, min_size=1, max_size=6).filter(lambda texts: "".join(texts).strip())


@pytest.fixture(scope="module", params=PRESENT)
def device(request):
    if not PRESENT[request.param]:
        pytest.skip(f"this machine has no {request.param} device")
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # these tensors are too small to share out
    yield torch.device(request.param)
    torch.set_num_threads(threads)


@pytest.fixture
def gpu(monkeypatch):
    """Makes "cuda" name a simulated GPU."""
    monkeypatch.setattr(backends, "find_device", lambda name: GPU)
    with Uploads(), SimulatedGpu() as simulated:
        yield simulated


def lists(ragged):
    return [row.tolist() for row in ragged]


def assert_same_table(one, other):
    assert (one.words, one.counts.tolist()) == (other.words, other.counts.tolist())
    np.testing.assert_array_equal(one.lines.ids, other.lines.ids, strict=True)
    np.testing.assert_array_equal(one.lines.offsets, other.lines.offsets, strict=True)


@settings(max_examples=120)
@given(texts=st.lists(AWKWARD | st.text(), max_size=6), options=OPTIONS, block=st.integers(1, 60))
def test_counting_equals_the_patterns_in_blocks_of_any_size(device, texts, options, block):
    rules = BpeRules(**options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rows, "BLOCK", block)
        table = TensorBackend(device).scan_words(texts, rules, silent)
    assert_same_table(table, scan_words(texts, rules, large=False))


@pytest.mark.parametrize("marker", ["space", "suffix"])
@pytest.mark.parametrize("splitting", get_args(Splitting))
def test_words_part_alike_in_every_line_of_four_characters(device, splitting, marker):
    texts = list(map("".join, itertools.product("sl1' \t\u0301\u200d", repeat=4)))
    rules = BpeRules(splitting=splitting, marker=marker)
    table = TensorBackend(device).scan_words(texts, rules, silent)
    assert_same_table(table, scan_words(texts, rules, large=False))


@settings(max_examples=100)
@given(texts=TEXTS, merges=st.integers(0, 40), options=OPTIONS, limit=st.none() | st.integers(2, 9))
def test_training_gives_the_reference_trace(device, texts, merges, options, limit):
    rules = BpeRules(**options, alphabet_limit=limit)
    table = scan_words(texts, rules)
    trace = TensorBackend(device).train_bpe(table, merges, rules, silent)
    assert_same_trace(trace, train_reference(table, merges, rules))


@pytest.mark.parametrize("tie", get_args(Tie))
def test_ties_between_long_tokens_that_begin_alike(device, tie):
    endings = random.Random(0).sample(range(0x4E00, 0x5000), 40)
    texts = [" ".join(f"https://example{chr(ending)}" for ending in endings)]
    rules = STYLES["subword-nmt"].replace(tie=tie, min_count=1)
    table = scan_words(texts, rules)
    trace = TensorBackend(device).train_bpe(table, 60, rules, silent)
    assert_same_trace(trace, train_reference(table, 60, rules))


@settings(max_examples=60)
@given(texts=TEXTS, others=st.lists(LINE | AWKWARD, max_size=4), options=OPTIONS)
def test_encoding_equals_the_readable_encoder(device, texts, others, options):
    tok = train_tokenizer(texts, vocab_size=600, **options)
    with forced_tensors(device), pytest.MonkeyPatch.context() as patch:
        patch.setattr(rows, "BLOCK", 40)
        encoded = tok.encode_all(texts + others)
    assert lists(encoded) == [tok.encode(text) for text in texts + others]


def test_encoding_follows_merges_that_make_one_token_in_two_ways(device):
    """A saved file may hold any merges, and then an early one can become possible late."""
    rng = random.Random(0)
    for _ in range(60):
        tokens, merges = ["a", "b"], []
        for _ in range(12):
            merges.append(tuple(rng.choices([t for t in tokens if len(t) < 4], k=2)))
            tokens.append("".join(merges[-1]))
        tok = BpeTokenizer("ab", merges, rules=BpeRules())
        texts = ["".join(rng.choices("aab", k=rng.randrange(16))) for _ in range(20)]
        with forced_tensors(device):
            assert lists(tok.encode_all(texts)) == [tok.encode(text) for text in texts]


@pytest.mark.parametrize(
    "options",
    [
        *({"style": style} for style in STYLES),
        {"tie": "shortest", "max_token_length": 4},
        {"tie": "first-seen", "min_count": 30},
        {"kind": "char"},
        {"kind": "word", "lowercase": True, "order": "first-seen"},
    ],
    ids=str,
)
def test_real_text_gives_the_same_file_and_ids(device, sample, options):
    texts, chosen = sample.trg[:400], TokenizerSettings(vocab_size=400, **options)
    usual = learn(texts, chosen)
    with forced_tensors(device):
        run = learn(texts, chosen)
        ids = run.tokenizer(chosen).encode_all(sample.src)
    assert_same_table(run.table, usual.table)
    if run.trace is not None:
        assert_same_trace(run.trace, usual.trace)
    assert run.tokenizer(chosen).to_json() == usual.tokenizer(chosen).to_json()
    assert lists(ids) == lists(usual.tokenizer(chosen).encode_all(sample.src))


def test_eight_scripts_give_the_merges_of_the_tokenizers_library(device, data):
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    files = sorted((data / "ntrex").iterdir())
    texts = [line for file in files for line in read_lines(file).lines[:40]]
    theirs, splitter = Tokenizer(models.BPE()), pre_tokenizers.ByteLevel(add_prefix_space=False)
    theirs.pre_tokenizer = splitter
    trainer = trainers.BpeTrainer(
        vocab_size=796, initial_alphabet=splitter.alphabet(), show_progress=False
    )
    theirs.train_from_iterator(texts, trainer)
    with forced_tensors(device):
        ours = train_tokenizer(texts, style="gpt2", vocab_size=800)
        ids = ours.encode_all(texts)
    assert ours.merges == [tuple(pair) for pair in json.loads(theirs.to_str())["model"]["merges"]]
    assert list(map(ours.ids_to_tokens, ids)) == [theirs.encode(text).tokens for text in texts]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"style": "gpt2", "tie": "first-seen"},
        {"style": "char-bpe", "tie": "shortest"},
        {"style": "subword-nmt"},
        {"kind": "char"},
        {"kind": "word"},
    ],
    ids=str,
)
def test_host_and_device_tensors_never_mix(gpu, options):
    texts = ["It's aaaa low, lower, lowest.", "", "low aaaa é"]
    usual = train_tokenizer(texts, **options)
    assert not gpu.launches
    tok = train_tokenizer(texts, device="cuda", **options)
    assert gpu.launches
    assert (tok.to_json(), tok.fingerprint) == (usual.to_json(), usual.fingerprint)

    gpu.launches = 0
    cells, lengths = tok.batch_encode([*texts, "Zebra"], dim=1, device=torch.device("cuda"))
    assert (cells.device, lengths.device, gpu.launches > 50) == (GPU, GPU, True)
    assert torch.equal(cells.cpu(), usual.batch_encode([*texts, "Zebra"], dim=1)[0])
    assert gpu.dtypes <= {torch.bool, torch.uint8, torch.int32, torch.int64}


def test_the_simulated_gpu_notices_a_mix_up(gpu):
    there = torch.arange(3, device=GPU)
    with pytest.raises(RuntimeError, match="two devices"):
        there + torch.arange(3)
    with pytest.raises(RuntimeError, match="numpy"):
        there.numpy()


def test_a_merge_takes_a_fixed_few_launches_and_waits(gpu, sample):
    rules = BpeRules()
    TensorBackend(GPU).train_bpe(scan_words(sample.src, rules), 50, rules, silent)
    assert gpu.launches / 50 < 80
    assert gpu.waits / 50 < 4


def test_a_long_word_takes_few_steps(gpu):
    word = "ab" * 35000
    tok = train_tokenizer([word], device="cuda")
    assert tok.merges == train_tokenizer([word]).merges
    assert tok.encode_all([word], device="cuda")[0].tolist() == tok.encode(word)
    assert gpu.waits < 300


def test_device_memory_does_not_grow_with_the_text(gpu, monkeypatch):
    monkeypatch.setattr(rows, "BLOCK", 2000)
    tok, texts = train_tokenizer(["to be or not to be"], kind="char"), ["to be or not"] * 1000
    assert len(tok.encode_all(texts, device="cuda").ids) == 12_000
    assert 0 < gpu.largest < 2100


def test_a_pipeline_runs_there_and_keeps_its_trace(gpu, tmp_path):
    train_tokenizer(["le chat", "le chien"]).save(tmp_path / "trg.json")
    usual = Pipeline(Config(tokenizer={"min_count": 300, "trg_file": tmp_path / "trg.json"}))
    pipe = usual.replace(tokenizer={"device": "cuda"})
    for side in ("src", "trg"):
        assert lists(pipe.side(side).ids) == lists(usual.side(side).ids)
    assert_same_trace(pipe.side("src").trace, usual.side("src").trace)
    assert (gpu.launches > 0, pipe.notes) == (True, usual.notes)


def test_a_kind_with_no_tensor_code_says_so(gpu, sample, cli, tmp_path):
    options = {"kind": "sentencepiece", "model_type": "bpe", "vocab_size": 200, "device": "cuda"}
    with pytest.warns(Enc2DecWarning, match="ran on the CPU"):
        tok = train_tokenizer(sample.src, **options)
    with pytest.warns(Enc2DecWarning, match="ran on the CPU"):
        assert tok.encode_all(["a cat"], device="cuda")[0].tolist() == tok.encode("a cat")
    pipe = Pipeline(Config(tokenizer={"kind": "char", "device": "cuda"}), src_tok=tok)
    assert [note[:6] for note in pipe.notes if note.code == "no-device-path"] == ["Source"]
    tok.save(tmp_path / "spm.json")
    status, _, said = cli("encode", tmp_path / "spm.json", "--text", "a", "--device", "cuda")
    assert (status, "ran on the CPU" in said) == (0, True)


@pytest.fixture
def commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text").write_text("low low lower\nlowest low\n")
    train_tokenizer(["low low"]).save("low.json")
    return {
        "train-tokenizer": ["text", "-o", "out"],
        "encode": ["low.json", "text"],
        "build-vocab": [
            *("--src_path", "text", "--trg_path", "text"),
            *("--src_word2id_path", "out", "--trg_word2id_path", "other"),
        ],
    }


@pytest.mark.parametrize("name", ["train-tokenizer", "encode", "build-vocab"])
def test_a_command_gives_the_same_on_a_device(gpu, cli, commands, tmp_path, name, monkeypatch):
    monkeypatch.setattr("enc2dec.cli.output.SECONDS_BETWEEN_LOG_LINES", float("inf"))

    def outcome(*options):
        return cli(name, *commands[name], *options), {p: p.read_text() for p in tmp_path.iterdir()}

    usual = outcome()
    assert (usual[0][0], gpu.launches) == (0, 0)
    assert outcome("--device", "cuda") == usual
    assert gpu.launches


@pytest.mark.parametrize("name", ["train-tokenizer", "encode", "build-vocab"])
def test_a_command_names_a_missing_device_and_writes_nothing(cli, commands, tmp_path, name):
    status, out, said = cli(name, *commands[name], "--device", MISSING)
    assert (status, out, f"no device {MISSING}" in said) == (2, "", True)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (MISSING, "finds no device cuda:99"),
        (torch.device(MISSING), "finds no device cuda:99"),
        ("gpu", "cpu, cuda, cuda:N, mps or auto"),
        (None, "device cannot be"),
    ],
)
def test_a_missing_or_misspelt_device_is_a_clear_error(name, message):
    for call in (
        lambda: find_device(name),
        lambda: train_tokenizer(["a b"], device=name),
        lambda: train_tokenizer(["a b"], kind="sentencepiece", device=name),
        lambda: train_tokenizer(["a b"]).encode_all([], device=name),
        lambda: Pipeline(Config(tokenizer={"device": name})).src_tok,
    ):
        with pytest.raises(Enc2DecError, match=message):
            call()


def test_a_full_device_is_a_clear_error_and_a_bug_is_not_hidden():
    with pytest.raises(Enc2DecError, match="memory of cuda is full"), explained("cuda"):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")
    with pytest.raises(RuntimeError, match="size"), explained("cuda"):
        torch.zeros(2) + torch.zeros(3)


def test_cpu_and_auto_load_no_torch():
    code = (
        "import sys, enc2dec\n"
        "for device in ('cpu', 'auto'):\n"
        "    enc2dec.train_tokenizer(['a b'], device=device).encode_all(['a'], device=device)\n"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

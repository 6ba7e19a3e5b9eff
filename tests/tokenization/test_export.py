"""Exports, opened by the tools that they are for. This runs under tokenizers 0.23 and 1.0."""

import io
import itertools
import json
from typing import get_args

import pytest
import tokenizers

from enc2dec import Enc2DecError, export_tokenizer, load_tokenizer, train_tokenizer
from enc2dec.config.styles import STYLES, BpeRules

pytestmark = pytest.mark.filterwarnings("ignore::enc2dec.Enc2DecWarning")

AWKWARD = [
    "",
    " two  spaces\tand a tab ",
    "5\xa0kg a\u200cb m² … नमस्ते cafe\u0301 猫 🦉",
    "go <end> now <unk> <0x41> It's they'll",
    "up▁down x@@ y a</w>b #go ## ##",
]
RULES = ("normalise", "splitting", "marker", "alphabet")
EVERY_MIX = list(itertools.product(*(get_args(BpeRules.model_fields[k].annotation) for k in RULES)))


@pytest.fixture(scope="module")
def texts(sample):
    return [*sample.trg[:150], *["#go ## ## x<end>y z<end>"] * 9]


def their_ids(path, texts):
    theirs = tokenizers.Tokenizer.from_file(str(path))
    theirs = theirs.compile() if hasattr(theirs, "compile") else theirs
    return [list(theirs.encode(text).ids) for text in texts]


@pytest.mark.parametrize("options", [{"style": s} for s in STYLES] + [{"kind": "char"}], ids=str)
def test_tokenizer_json_gives_the_same_ids(options, texts, sample, tmp_path):
    tok = train_tokenizer(texts, vocab_size=600, **options)
    (path,) = export_tokenizer(tok, tmp_path)
    unseen = [*sample.trg[150:], *sample.src[:100], *AWKWARD]
    assert their_ids(path, unseen) == [tok.encode(text) for text in unseen]


def test_any_other_mix_of_rules_is_exact_or_refused(texts, tmp_path):
    wrong, written = [], 0
    for mix in EVERY_MIX:
        tok = train_tokenizer(texts[130:], vocab_size=600, **dict(zip(RULES, mix, strict=True)))
        path = tmp_path / "-".join(mix)
        try:
            export_tokenizer(tok, path)
        except Enc2DecError:
            assert not path.exists()
            continue
        written += 1
        if their_ids(path, texts[:20] + AWKWARD) != list(map(tok.encode, texts[:20] + AWKWARD)):
            wrong.append(mix)
    assert (wrong, written > len(STYLES)) == ([], True)


@pytest.mark.parametrize("style", ["gpt2", "char-bpe"])
def test_vocab_and_merges(style, texts, sample, tmp_path):
    tok = train_tokenizer(texts, vocab_size=600, style=style)
    vocab, merges = map(str, export_tokenizer(tok, tmp_path / "new", "vocab-merges"))
    expected = [tok.encode(text) for text in sample.trg]
    assert [load_tokenizer(vocab).encode(text) for text in sample.trg[::20]] == expected[::20]
    (converted,) = export_tokenizer(load_tokenizer(vocab), tmp_path)
    assert their_ids(converted, sample.trg) == expected
    if hasattr(tokenizers, "CharBPETokenizer"):  # 1.0 has no class that reads these files
        kind = tokenizers.ByteLevelBPETokenizer if style == "gpt2" else tokenizers.CharBPETokenizer
        assert [e.ids for e in kind(vocab, merges).encode_batch(list(sample.trg))] == expected


def test_subword_nmt_codes(texts, tmp_path):
    from subword_nmt.apply_bpe import BPE

    tok = train_tokenizer(texts, vocab_size=500, style="subword-nmt")
    (path,) = export_tokenizer(tok, tmp_path / "bpe.codes", "subword-nmt")
    theirs = BPE(io.StringIO(path.read_text("utf-8")))
    for text in texts:
        ours = [t[:-4] if t.endswith("</w>") else t + "@@" for t in tok.tokenize(text)]
        assert theirs.segment(text) == " ".join(ours)


@pytest.mark.parametrize(
    ("options", "format"),
    [
        ({}, "vocab-merges"),
        ({"style": "gpt2"}, "subword-nmt"),
        ({"kind": "word"}, "tokenizer.json"),
    ],
)
def test_what_cannot_be_expressed_writes_nothing(options, format, cli, tmp_path):
    train_tokenizer(["low lower"], **options).save(tmp_path / "tok.json")
    status, _, error = cli(
        "export", tmp_path / "tok.json", "--format", format, "-o", tmp_path / "o"
    )
    assert (status, "cannot express" in error) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["tok.json"]


def test_the_command_writes_but_never_over_its_input(cli, tmp_path):
    saved = tmp_path / "tokenizer.json"
    train_tokenizer(["low lower"]).save(saved)
    assert cli("export", saved, "-o", tmp_path)[0] == cli("export", tmp_path, "-o", saved)[0] == 2
    (path,) = json.loads(cli("export", saved, "-o", tmp_path / "hf.json", "--json")[1])["paths"]
    assert their_ids(path, ["slow"]) == [load_tokenizer(saved).encode("slow")]

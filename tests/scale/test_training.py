import json

import pytest

from enc2dec import Config, Pipeline, train_tokenizer
from enc2dec.config import TokenizerSettings
from enc2dec.corpus import Corpus
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.scale import tokenizers, tokenizers_for

ODD = [("a\0b 😀😀😀😀😀 İ", "a\0c  \u2028 <end>"), ("", "x" * 40), (" ", "x" * 41)]


@pytest.fixture(scope="module")
def corpus(sample):
    return Corpus.from_pairs([*list(sample)[:120], *ODD])


@pytest.mark.parametrize(
    "settings",
    [
        {"vocab_size": 500},
        {"vocab_size": 500, "shared": True, "tie": "first-seen"},
        {"vocab_size": 300, "style": "subword-nmt"},
        {"vocab_size": 9000, "alphabet": "bytes", "splitting": "gpt2", "min_count": 3},
        {"kind": "word", "order": "first-seen", "shared": True, "lowercase": True},
        {"kind": "char", "vocab_size": 30},
        {"kind": "sentencepiece", "vocab_size": 200},
    ],
    ids=str,
)
def test_merged_counts_train_what_a_pipeline_trains(corpus, settings):
    pipe = Pipeline(Config(tokenizer=settings), corpus=corpus, _train_ahead=False)
    for rows in (1, 50, 999):
        found = tokenizers_for(ShardedCorpus.of(corpus, rows), pipe.config.tokenizer)
        for tok, expected in zip(found, (pipe.src_tok, pipe.trg_tok), strict=True):
            assert (tok.to_json(), tok.notes) == (expected.to_json(), expected.notes)


def test_sentencepiece_says_when_it_learns_from_a_sample(corpus, monkeypatch):
    monkeypatch.setattr(tokenizers, "SAMPLED_ABOVE", 2000)
    settings = TokenizerSettings(kind="sentencepiece", vocab_size=100)
    one, other = (tokenizers_for(ShardedCorpus.of(corpus, rows), settings)[0] for rows in (7, 99))
    whole = train_tokenizer(corpus.src, "sentencepiece", 100)
    assert one.to_json() == other.to_json() != whole.to_json()
    assert f"of the {len(corpus)} pairs" in one.notes[-1]


def test_the_commands_take_globs_and_change_nothing(cli, corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for code, side in {"en": corpus.src[:120], "fr": corpus.trg[:120]}.items():
        (tmp_path / code).write_text("\n".join(side), "utf-8")
        for part in range(3):
            (tmp_path / f"{part}.{code}").write_text("\n".join(side[40 * part :][:40]), "utf-8")

    def results(src, trg, *more):
        cli("build-vocab", "--src-path", src, "--trg-path", trg, *more)
        cli("train-tokenizer", src, trg, "--vocab-size", 400, "-o", "data/tok.json", *more)
        report = json.loads(cli("inspect", src, trg, "--kind", "char", "--json", *more)[1])
        written = [path.read_text("utf-8") for path in sorted(tmp_path.glob("data/*"))]
        for path in tmp_path.glob("data/*"):
            path.unlink()
        return written, report | {"corpus": None, "notes": None}

    expected = results("en", "fr")
    monkeypatch.setenv("ENC2DEC_SHARD_ROWS", "7")
    assert results("*.en", "*.fr", "--workers", 1) == expected
    assert len(expected[0]) == 3
    expanded = [f"{part}.{code}" for code in ("en", "fr") for part in range(3)]
    status, _, error = cli("train-tokenizer", *expanded, "-o", "1.fr")
    assert (status, "would overwrite" in error) == (2, True)

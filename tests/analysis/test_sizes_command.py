"""enc2dec sizes, against tokenizers that are really trained at each size."""

import json

import pytest

from enc2dec import Config, Corpus, sweep_sizes, train_tokenizer


@pytest.mark.filterwarnings("ignore::enc2dec.Enc2DecWarning")
@pytest.mark.parametrize("shared", [False, True])
def test_each_size_has_the_lengths_that_training_at_it_gives(cli, sample, tmp_path, shared):
    corpus, path = Corpus.from_pairs(list(sample)[:60]), tmp_path / "a.tsv"
    path.write_text("".join(f"{pair.src}\t{pair.trg}\n" for pair in corpus), "utf-8")
    command = ["sizes", path, "--vocab-size", 410, *["--shared"] * shared]
    record = json.loads(cli(*command, "--json")[1])
    assert {410, 500, record["suggestion"]["size"]} <= {at["size"] for at in record["sizes"]}
    for at in record["sizes"]:
        tok = train_tokenizer(corpus.src * shared + corpus.trg, vocab_size=at["size"])
        assert at["trg_length"] == pytest.approx(tok.encode_all(corpus.trg).lengths.mean())
    best = sweep_sizes(corpus, Config(tokenizer={"shared": shared})).suggestion.size
    assert f"Start from --vocab-size {best}" in cli(*command)[1]


def test_a_size_that_cannot_hold_the_alphabet_is_an_error(cli, tmp_path):
    (tmp_path / "a.tsv").write_text("sun\tsol\nsea\tmar\n", "utf-8")
    status, _, error = cli("sizes", tmp_path / "a.tsv", "--vocab-size", 261)
    assert status == 2
    assert "Choose a size from" in error

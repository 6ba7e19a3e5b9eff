import json
import shutil

import pytest
from torch import nn

from enc2dec import get_loader


@pytest.fixture(scope="module")
def original(data):
    return data / "enc2dec_original"


def test_the_worked_example_of_its_readme(original):
    paths = [original / f"{side}_train.txt" for side in ("src", "trg")]
    src_word2id = json.loads((original / "src_word2id.json").read_text())
    loader = get_loader(*paths, src_word2id, original / "trg_word2id.json", 100, 100)
    assert len(loader) == 100

    found = []
    for src, src_lengths, trg, trg_lengths, target, target_lengths in loader:
        assert src_lengths == sorted(src_lengths, reverse=True) == (src != 0).sum(1).tolist()
        assert trg_lengths == target_lengths == (target != 0).sum(1).tolist()
        nn.utils.rnn.pack_padded_sequence(src, src_lengths, batch_first=True)
        for row, length in enumerate(trg_lengths):
            if trg[row, :8].tolist() == [1, 49, 2267, 3, 4091, 68, 3, 2651]:
                found.append(target[row, length - 3 : length].tolist())
    assert found == [[1207, 28, 2]]


def test_it_lower_cases_and_cuts_by_a_plain_slice(tmp_path):
    (tmp_path / "s").write_text("A\nA b zzz a\n")
    (tmp_path / "t").write_text("A B a b\nB\n")
    ids = {"<pad>": 0, "<start>": 1, "<end>": 2, "<unk>": 3, "a": 4, "b": 5}
    ((src, _, trg, _, target, _),) = get_loader(tmp_path / "s", tmp_path / "t", ids, ids, 3, 3)
    assert src.tolist() == [[4, 5, 3], [4, 0, 0]]
    assert trg.tolist() == [[1, 5, 0], [1, 4, 5]]
    assert target.tolist() == [[5, 2, 0], [4, 5, 4]]


def test_build_vocab_rebuilds_its_vocabularies(original, tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(original, "data", ignore=shutil.ignore_patterns("*.json"))
    (tmp_path / "data").chmod(0o755)
    assert cli("build-vocab")[0] == 0
    for side in ("src", "trg"):
        name = f"{side}_word2id.json"
        ours, theirs = (json.loads((at / name).read_text()) for at in (tmp_path / "data", original))
        assert len(ours.keys() & theirs.keys()) / len(ours.keys() | theirs.keys()) >= 0.995
        assert list(ours.items())[:30] == list(theirs.items())[:30]


def test_build_vocab_never_writes_over_its_input(tmp_path, cli):
    text, link = tmp_path / "text", tmp_path / "link"
    text.write_text("a a a a\n")
    link.hardlink_to(text)
    status, _, error = cli(
        "build-vocab", "--src_path", text, "--trg_path", text, "--trg_word2id_path", link
    )
    assert (status, text.read_text()) == (2, "a a a a\n")
    assert "would overwrite" in error

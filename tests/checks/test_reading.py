"""Printed and saved batches, and the command."""

import json
import pickle
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from enc2dec import Enc2DecError
from enc2dec.checks import check_batch, parse_printed, read_batch
from enc2dec.checks.reading import MAX_BYTES
from enc2dec.checks.upload import read_uploaded_batch
from enc2dec.progress import silent
from tests.checks.batches import collated, own_tokenizer, textbook

SHAPES = array_shapes(max_dims=3, max_side=6)
ARRAYS = st.one_of(
    arrays(np.int64, SHAPES, elements=st.integers(-100, 250_000)),
    arrays(np.int32, SHAPES, elements=st.integers(0, 9)),
    arrays(np.bool_, SHAPES),
    arrays(np.float32, SHAPES, elements=st.sampled_from([0, 1, -np.inf, -1e9, 32000])),
)


@settings(max_examples=60)
@given(ARRAYS)
def test_whatever_torch_and_numpy_print_is_read_back(array):
    tensor = torch.from_numpy(array)
    for text in (f"src: {tensor}", f"src\n{array}", f"src = {array!r}", str({"src": tensor})):
        read = parse_printed(text)["src"]
        assert (read.tolist(), read.dtype.kind) == (array.tolist(), array.dtype.kind)


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*"[[]]], \n01.-e", "src", "labels", "...", "9" * 25, "True"])))
def test_any_text_is_checked_or_explained(pieces):
    try:
        outcome = check_batch(parse_printed("src [" + "".join(pieces))).summary
    except Enc2DecError as error:
        outcome = error.remedy
    assert outcome


def test_suffixes_shapes_and_labels_around_a_print():
    text = """Out[3]: Source batch torch.Size([1, 2]):
    tensor([[5, 6]], device='cuda:0', dtype=torch.int32)
    # not this one: [[9]]
    labels tensor([[7., 2.]], grad_fn=<CopyBackwards>)   ignore_index = -100"""
    read = parse_printed(text)
    assert list(read) == ["source", "labels", "ignore_index"]
    assert (read["source"].tolist(), read["ignore_index"]) == ([[5, 6]], -100)


@pytest.mark.parametrize(
    "text",
    [
        f"src = {list(torch.tensor([[5, 6], [7, 0]], dtype=torch.int32))}",
        str({"src": [list(row) for row in np.array([[5, 6], [7, 0]])]}),
        ">>> src[0:2]\ntensor([[5, 6], [7, 0]])",
        ">>> batch['src'][0]\ntensor([[5, 6], [7, 0]])",
        "tensor([[5, 6], [7, 0]], device='cuda:0')",
    ],
)
def test_no_row_of_a_paste_is_lost_or_made_up(text):
    assert check_batch(parse_printed(text)).subject.ids["src"].tolist() == [[5, 6], [7, 0]]


def test_a_name_may_be_two_words():
    read = parse_printed("src: [[5]]\nsrc mask: [[1]]\nDecoder input: [[1]]")
    assert list(read) == ["src", "src_mask", "decoder_input"]


def test_printed_dicts_tuples_and_lists_check_like_the_batch():
    batch = collated("t5", 0, rows=3)
    batch["labels"][1, 0] = -7
    three = [batch[name] for name in ("input_ids", "decoder_input_ids", "labels")]
    for printed in (batch, three, tuple(three)):
        (found,) = check_batch(parse_printed(str(printed))).at_least("warning")
        assert (found.code, found.cells) == ("out-of-range", (("trg_out", 1, 0),))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (str(torch.zeros(64, 64)), "line 1: print left cells out.*set_printoptions"),
        (str(np.zeros((64, 64))), "print left cells out"),
        ("[[1, 2],\n [3]]", "line 2: this row has 1 cell"),
        ("\n[[1, 2]", "line 2: .*never closed"),
        ("[[1, __import__('os')]]", "does not belong"),
        ("src [[1]]\nsrc [[2]]", "line 2: src comes twice"),
        ("hello", "no tensor"),
        ("[" * 2_000_000, "over the limit"),
        (f"[{'1' * 900_000}x", "does not belong"),
        ("[1], " * 100_000, "over 200 tensors"),
    ],
    ids=range(10),
)
def test_a_bad_paste_is_explained(text, said):
    with pytest.raises(Enc2DecError, match=said):
        parse_printed(text)


def listed(batch):
    return json.dumps({name: ids.tolist() for name, ids in batch.items()})


SAVERS = {
    "b.json": lambda batch, path: path.write_text(listed(batch)),
    "windows.json": lambda batch, path: path.write_text(listed(batch), "utf-16"),
    "b.npz": lambda batch, path: np.savez_compressed(path, **batch, padding_index=0),
    "b.safetensors": safetensors.torch.save_file,
    "b.pt": torch.save,
    "tuple.bin": lambda batch, path: torch.save(tuple(batch.values()), path),
    "b.txt": lambda batch, path: path.write_text(str(batch)),
}


@pytest.mark.parametrize("name", SAVERS)
def test_the_command_reads_each_format(name, cli, tmp_path):
    batch = {key: ids.contiguous() for key, ids in textbook(0, 3).items()}
    SAVERS[name](batch, path := tmp_path / name)
    assert cli("check", path)[0] == 0
    batch["src"][1, 2] = 0
    SAVERS[name](batch, path)
    status, out, _ = cli("check", path, "--json")
    (found,) = json.loads(out)["findings"]
    assert (status, found["code"]) == (1, "padding-inside")
    assert found["cells"] == [{"tensor": "src", "row": 1, "column": 2}]


def test_fail_on_options_and_decoded_rows(cli, tmp_path):
    (path := tmp_path / "b.json").write_text('{"trg_in": [[1, 1, 300]], "trg_out": [[1, 300, 2]]}')
    own_tokenizer().save(tmp_path / "tok.json")
    status, out, _ = cli("check", path, "--tokenizer", tmp_path / "tok.json")
    assert (status, out.splitlines()[0]) == (0, "1 warning.")
    assert "trg_in[0]: <start> <start> " in out
    assert cli("check", path, "--fail-on", "warning")[0] == 1
    assert "out-of-range" in cli("check", path, "--vocab-size", 300)[1]


def test_an_upload_may_not_name_a_tokenizer_on_this_machine(tmp_path):
    own_tokenizer().save(path := str(tmp_path / "tok.json"))
    for key in ("vocab", "Tokenizer", "src_tokenizer"):
        assert check_batch({"src": [[300]], key: path}).decoded()
        for batch in ({"src": [[300]], key: path}, {"src": [[300]], "a": {key: path}}):
            with pytest.raises(Enc2DecError, match=r"b\.json: its .* names a file"):
                read_uploaded_batch(json.dumps(batch).encode(), "b.json", silent)
    deep = {"src": [[300]], "a": {"b": {"c": {"d": {"vocab": path}}}}}
    assert not read_uploaded_batch(json.dumps(deep).encode(), "b.json", silent).options.tokenizer


def test_bfloat16_is_read(tmp_path):
    safetensors.torch.save_file({"src": torch.ones(2, 2).bfloat16()}, tmp_path / "b.safetensors")
    assert check_batch(read_batch(tmp_path / "b.safetensors"))[0].code == "float-ids"


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_nothing_is_unpickled(cli, tmp_path):
    batch = {"src": Touches(tmp_path / "ran")}
    torch.save(batch, tmp_path / "b.pt")
    np.savez(tmp_path / "b.npz", **batch)
    (tmp_path / "b.pkl").write_bytes(pickle.dumps(batch))
    for name in ("b.pt", "b.npz", "b.pkl"):
        status, _, error = cli("check", tmp_path / name)
        assert (status, name in error, "could run code" in error) == (2, True, True)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "write", "said"),
    [
        ("b.json", lambda p: p.write_text('{"src":\n[[1,]]}'), "line 2: this is not valid JSON"),
        ("b.json", lambda p: p.write_text("[" * sys.getrecursionlimit() * 99), "too deep"),
        ("b.json", lambda p: p.write_text("3"), "b.json: one int is not a batch"),
        ("b.json", lambda p: p.write_bytes(bytes(MAX_BYTES + 1)), "over the limit"),
        ("b.npz", lambda p: np.savez_compressed(p, src=np.zeros(9 * 2**20)), "unpacked"),
        ("b.npy", lambda p: np.save(p, np.zeros(3)), "one array"),
        ("b.pt", lambda p: p.write_bytes(b"PK\x03\x04 cut short"), "damaged"),
        ("b.safetensors", lambda p: p.write_bytes(b"x" * 99), "damaged"),
        ("b.pt", lambda p: p.touch(), "empty"),
    ],
)
def test_a_bad_file_exits_with_2_and_names_the_cause(name, write, said, cli, tmp_path):
    write(tmp_path / name)
    status, out, error = cli("check", tmp_path / name)
    assert (status, out) == (2, "")
    assert said in error

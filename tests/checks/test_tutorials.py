"""Batches as the well-known tutorials lay them out, sound and broken."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

from enc2dec import check_batch, check_loader


def padded(rng, rows, pad, before=(), after=()):
    words = (rng.integers(4, 500, rng.integers(2, 9)).tolist() for _ in range(rows))
    return pad_sequence([torch.tensor([*before, *row, *after]) for row in words], True, pad)


def pytorch(rng, rows, shift):
    src, tgt = (padded(rng, rows, 1, [2], [3]).T for _ in range(2))
    steps = len(tgt) - 1
    return {
        "src": src,
        "tgt_input": tgt[:-1],
        "tgt_out": tgt[shift : steps + shift],
        "src_mask": torch.zeros(len(src), len(src), dtype=torch.bool),
        "tgt_mask": torch.nn.Transformer.generate_square_subsequent_mask(steps),
        "src_padding_mask": (src == 1).T,
        "tgt_padding_mask": (tgt[:-1] == 1).T,
    }


def annotated(rng, rows, shift):
    src, whole = (padded(rng, rows, 2, [0], [1]) for _ in range(2))
    tgt, steps = whole[:, :-1], whole.shape[1] - 1
    masks = {"src_mask": (src != 2)[:, None]}
    masks["tgt_mask"] = (tgt != 2)[:, None] & torch.ones(steps, steps).tril().bool()
    return SimpleNamespace(src=src, tgt=tgt, tgt_y=whole[:, shift : steps + shift], **masks)


def nested(rng, rows, shift):
    whole = padded(rng, rows, 0, [2], [3]).numpy()
    return (padded(rng, rows, 0).numpy(), whole[:, :-1]), whole[:, shift:][:, : whole.shape[1] - 1]


def keras(rng, rows, shift):
    (src, trg_in), labels = nested(rng, rows, shift)
    return {"decoder_inputs": trg_in, "encoder_inputs": src}, labels, (labels != 0) * 1.0


def keras_by_language(rng, rows, shift):
    (src, trg_in), labels = nested(rng, rows, shift)
    return {"english": src, "spanish": trg_in}, labels


def graykode(rng, rows, shift):
    (src, trg_in), labels = nested(rng, rows, shift)
    return src, (src != 0).sum(1).tolist(), trg_in, labels, (labels != 0).sum(1).tolist()


def serious(findings):
    return [finding.code for finding in findings.at_least("warning")]


@pytest.mark.parametrize("style", [pytorch, annotated, nested, keras, keras_by_language, graykode])
def test_a_sound_batch_passes_and_one_with_no_shift_does_not(style):
    for seed, rows in enumerate((1, 2, 3, 8)):
        assert serious(check_batch(style(np.random.default_rng(seed), rows, 1))) == []
        if rows > 1:
            assert "no-shift" in serious(check_batch(style(np.random.default_rng(seed), rows, 0)))


def test_torchs_own_collation_of_nested_examples():
    (src, trg_in), labels = nested(np.random.default_rng(0), 7, 0)
    for inputs in (
        zip(src, trg_in, strict=True),
        ({"a": s, "b": t} for s, t in zip(src, trg_in, strict=True)),
    ):
        loader = DataLoader(list(zip(inputs, labels, strict=True)), batch_size=3)
        (found,) = check_loader(loader).at_least("warning")
        assert (found.code, found.batches) == ("no-shift", (0, 1, 2))


def test_time_major_ids_are_a_fault_unless_torchs_masks_vouch_for_them():
    batch = pytorch(np.random.default_rng(0), 3, 1)
    assert "time-major" in check_batch(batch).assumed[0]
    assert serious(check_batch(batch, batch_first=True)) == ["axes-swapped"]
    bare = {name: cells for name, cells in batch.items() if "mask" not in name}
    assert serious(check_batch(bare)) == ["axes-swapped"]


def test_a_square_tgt_mask_is_told_by_its_cells():
    trg_in = np.array([[1, 5, 0], [1, 6, 7], [1, 8, 0]])
    ids = {"tgt_in": trg_in, "tgt_out": [[5, 2, 0], [6, 7, 2], [8, 2, 0]]}
    assert check_batch(**ids, tgt_mask=trg_in != 0) == []
    assert check_batch(**ids, tgt_mask=np.tri(3, dtype=bool)) == []
    assert serious(check_batch(**ids, tgt_mask=np.tri(3, k=1, dtype=bool))) == ["causal-leak"]


def test_a_square_tgt_mask_that_hides_nothing_is_right_only_if_nothing_is_padded():
    everything = np.ones((3, 3), bool)
    ids = {
        "tgt_in": [[1, 5, 9], [1, 6, 7], [1, 8, 4]],
        "tgt_out": [[5, 9, 2], [6, 7, 2], [8, 4, 2]],
    }
    found = check_batch(**ids, tgt_mask=everything)
    assert found == []
    assert "name it causal_mask" in found.assumed[0]
    assert check_batch(**ids, tgt_mask=~everything, true_means="ignore") == []

    padded = {"tgt_in": [[1, 5, 0], *ids["tgt_in"][1:]]}
    padded["tgt_out"] = [[5, 2, 0], *ids["tgt_out"][1:]]
    for leaky in (
        {**ids, "causal_mask": everything},
        {**ids, "look_ahead_mask": everything},
        {**ids, "tgt_mask": everything[None]},
        {**ids, "tgt_mask": everything, "trg_mask": everything},
        {**ids, "tgt_mask": ~everything, "src": [[4]] * 3, "src_padding_mask": [[False]] * 3},
        {**padded, "tgt_mask": everything},
    ):
        assert serious(check_batch(**leaky)) == ["causal-leak"]


@pytest.mark.parametrize(
    ("input_ids", "labels"),
    [
        ([[499, 1], [531, 1], [5242, 1], [1521, 1]], [[10162, 1], [2180, 1], [10520, 1], [3, 1]]),
        ([[216, 9728, 1]], [[802, 3, 1]]),
    ],
)
def test_t5s_space_token_is_not_taken_for_joeynmts_end(input_ids, labels):
    found = check_batch(input_ids=input_ids, attention_mask=np.ones_like(input_ids), labels=labels)
    assert (found, found.convention) == ([], "t5")

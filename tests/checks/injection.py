"""Each fault, put into a real batch at seeded places. The checker's code is not used for it."""

from functools import cache
from types import SimpleNamespace

import numpy as np

from tests.checks.batches import real_batch, transformers_parts

NAMES = {
    "src": ("src", "input_ids", "src_tokens"),
    "trg_in": ("trg_in", "decoder_input_ids", "prev_output_tokens", "trg_input"),
    "trg_out": ("trg_out", "labels", "target", "trg"),
}


_real_batch = cache(real_batch)


def sound(family, seed, rows=8):
    """A batch under our names, with its true ids."""
    batch = dict(_real_batch(family, seed, rows))
    batch |= batch.get("net_input", {})
    b = SimpleNamespace(rng=np.random.default_rng(seed), more={})
    for role, names in NAMES.items():
        setattr(b, role, next(batch[name] for name in names if name in batch).numpy().copy())
    marian = family == "marian" and transformers_parts(family)[0].pad_token_id
    b.pad, b.bos, b.eos, b.unk, b.ignore = {
        "t5": (0, None, 1, 2, -100),
        "bart": (1, 0, 2, 3, -100),
        "marian": (marian, None, 0, 1, -100),
        "fairseq": (1, 0, 2, 3, 1),
        "joeynmt": (1, 2, 3, 0, 1),
        "enc2dec": (0, 1, 2, 3, 0),
    }[family]
    b.src_mask = b.src != b.pad
    b.causal_mask = np.tri(b.trg_in.shape[1], dtype=bool)
    b.lengths = (b.trg_out != b.ignore).sum(1)
    b.row = int(b.rng.integers(rows))
    return b


def arguments(b, told):
    tensors = {name: getattr(b, name) for name in (*NAMES, "src_mask", "causal_mask")}
    ids = {"padding_index": b.pad, "bos_index": b.bos, "eos_index": b.eos, "unk_index": b.unk}
    return tensors | (ids | {"ignore_index": b.ignore} if told else {}) | b.more


def _as_input(b, labels):
    return np.where(labels == b.ignore, b.pad, labels)


def _as_labels(b, inputs):
    return np.where((inputs == b.pad) & (np.arange(inputs.shape[1]) > 0), b.ignore, inputs)


def _a_word(b):
    """A cell in the middle of a source."""
    return b.row, int(b.rng.choice(np.flatnonzero(b.src_mask[b.row])[1:-1]))


def no_shift(b):
    b.trg_in = _as_input(b, b.trg_out)


def double_shift(b):
    b.trg_in = np.hstack([b.trg_in[:, :1], b.trg_in[:, :-1]])


def reversed_shift(b):
    b.trg_in, b.trg_out = _as_input(b, b.trg_out), _as_labels(b, b.trg_in)


def shift_mismatch(b):
    b.trg_in[:, 1:] = np.where(
        b.trg_in[:, 1:] == b.pad, b.pad, b.rng.integers(4, 99, b.trg_in[:, 1:].shape)
    )


def missing_start(b):
    skip = 1 + (b.trg_out[0, 0] == b.bos)  # BART's labels open with a marker too
    b.trg_in, b.trg_out = b.trg_in[:, skip:], b.trg_out[:, skip:]
    b.causal_mask = b.causal_mask[skip:, skip:]


def missing_end(b):
    b.trg_in[:, 1:][b.trg_in[:, 1:] == b.eos] = b.pad
    b.trg_out[b.row, b.lengths[b.row] - 1] = b.ignore
    return "trg_out", b.row, b.lengths[b.row] - 1


def end_not_scored(b):
    b.more["ignore_index"] = b.eos
    b.trg_out = _as_input(b, b.trg_out)
    return "trg_out", b.row, b.lengths[b.row] - 1


def doubled_special(b):
    """On the target, with the decoder's input following suit."""
    b.trg_in, b.trg_out = (
        np.pad(t, ((0, 0), (0, 1)), constant_values=fill)
        for t, fill in ((b.trg_in, b.pad), (b.trg_out, b.ignore))
    )
    b.trg_in[b.row, b.lengths[b.row]] = b.trg_out[b.row, b.lengths[b.row]] = b.eos
    b.causal_mask = np.tri(b.trg_in.shape[1], dtype=bool)
    return "trg_out", b.row, b.lengths[b.row]


def padding_in_loss(b):
    b.trg_out, b.more["ignore_index"] = _as_input(b, b.trg_out), -100
    return "trg_out", b.lengths.argmin(), b.lengths.min()


def pad_is_end(b):
    for ids in (b.src, b.trg_in, b.trg_out):
        ids[ids == b.pad] = b.eos
    b.trg_out[b.trg_out == b.eos] = b.ignore = -100 if b.ignore == -100 else b.eos
    b.pad = b.more["padding_index"] = b.more["eos_index"] = b.eos
    b.more["ignore_index"] = b.ignore
    return "trg_out", b.row, b.lengths[b.row] - 1


def padding_inside(b):
    b.src[at := _a_word(b)] = b.pad
    return "src", *at


def mask_inverted(b):
    b.src_mask = ~b.src_mask
    return "src_mask", b.row, 0


def mask_mismatch(b):
    b.src_mask[at := _a_word(b)] = False
    return "src_mask", *at


def mask_shape(b):
    b.src_mask = b.src_mask[:, :-1]


def length_mismatch(b):
    b.more["src_lengths"] = b.src_mask.sum(1) - (np.arange(len(b.src)) == b.row)
    return "src", *_a_word(b)


def masked_row(b):
    b.src_mask[b.row] = False
    return "src_mask", b.row, 0


def causal_leak(b):
    step = int(b.rng.integers(len(b.causal_mask) - 1))
    b.causal_mask[step, step + 1] = True
    return "causal_mask", step, step + 1


def empty_row(b):
    if b.rng.random() < 0.5:
        b.src[b.row], b.src_mask[b.row] = b.pad, False
        return "src", b.row, 0
    b.trg_in[b.row, 1:], b.trg_out[b.row] = b.pad, b.ignore
    return "trg_out", b.row, 0


def out_of_range(b):
    b.more["vocab_size"] = b.trg_out[b.row, 1] = 60_000
    return "trg_out", b.row, 1


def ignored_in_input(b):
    b.trg_in[:, 1:][b.trg_in[:, 1:] == b.pad] = -100
    b.trg_in[b.lengths.argmin(), -1] = -100
    return "trg_in", b.lengths.argmin(), b.trg_in.shape[1] - 1


def axes_swapped(b):
    b.src, b.trg_in, b.trg_out = b.src.T, b.trg_in.T, b.trg_out.T
    return "trg_out", 1, 0


def shape_mismatch(b):
    b.trg_in = b.trg_in[:, :-1]
    return "trg_out", 0, b.trg_in.shape[1]


def unk_flood(b):
    words = ~np.isin(b.src, [b.pad, b.eos, -1 if b.bos is None else b.bos])
    b.src[words & (b.rng.random(b.src.shape) < 0.7)] = b.unk
    return "src", *np.argwhere(b.src == b.unk)[0]


def float_ids(b):
    b.trg_in = b.trg_in.astype(np.float32)
    return "trg_in", 0, 0


def heavy_padding(b):
    wider = ((0, 0), (0, 100))
    b.trg_in = np.pad(b.trg_in, wider, constant_values=b.pad)
    b.trg_out = np.pad(b.trg_out, wider, constant_values=b.ignore)
    b.causal_mask = np.tri(b.trg_in.shape[1], dtype=bool)
    return "trg_out", 0, b.trg_out.shape[1] - 1


INJECTIONS = {
    inject.__name__.replace("_", "-"): inject
    for inject in (
        *(no_shift, double_shift, reversed_shift, shift_mismatch, missing_start, missing_end),
        *(end_not_scored, doubled_special, padding_in_loss, pad_is_end, padding_inside),
        *(mask_inverted, mask_mismatch, mask_shape, length_mismatch, masked_row, causal_leak),
        *(empty_row, out_of_range, ignored_in_input, axes_swapped, shape_mismatch, unk_flood),
        *(float_ids, heavy_padding),
    )
}

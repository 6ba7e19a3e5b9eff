"""Pasted tensors and saved batches, all the way through `check_batch`."""

import io
import json
from random import Random
from typing import Any

import numpy as np

from benchmarks.fuzz.mutation import unzipped, zipped
from benchmarks.fuzz.target import Files, Target, damage_one
from enc2dec.checks import check_batch, parse_printed, read_batch
from enc2dec.checks.examples import EXAMPLES
from enc2dec.checks.names import ROLES

_IDS = [[5, 6, 7, 2], [8, 2, 0, 0]]
_MASK = [[1, 1, 1, 1], [1, 1, 0, 0]]
_BATCH = {
    "src": np.array(_IDS),
    "trg_in": np.array([[1, 9, 4], [1, 3, 0]]),
    "trg_out": np.array([[9, 4, 2], [3, 2, 0]]),
    "src_mask": np.array(_MASK, bool),
    "tgt_key_padding_mask": np.array([[0, 0, 0], [0, 0, 1]], bool),
    "causal_mask": np.triu(np.full((3, 3), -np.inf, np.float32), 1),
    "src_lengths": np.array([4, 2]),
}
_OPTIONS = {"padding_index": 0, "eos_index": 2, "ignore_index": -100, "vocab_size": 10}
_OPTIONS |= {"decoder_start_index": 1, "trg_max": 3, "batch_first": True}
_VALUES = [0, 1, 2, 3, -1, -100, 2**31, 2**63 - 1, -(2**63), 0.5, -np.inf, np.nan]


def pastes() -> list[Files]:
    texts = [example.text for example in EXAMPLES.values()]
    texts += [repr(_BATCH), "\n".join(f"{name}\n{array}" for name, array in _BATCH.items())]
    texts += [f"Out[3]: torch.Size([2, 4]) src: [tensor({_IDS[0]}), tensor({_IDS[1]})]"]
    return [{"batch.txt": text.encode()} for text in texts]


def saved() -> list[Files]:
    import safetensors.numpy
    import torch

    lists = {name: array.tolist() for name, array in _BATCH.items()}
    documents = [
        lists | _OPTIONS,
        lists | {"vocab": ["<pad>", "<s>", "</s>", *"abcdefg"], "convention": "enc2dec"},
        {"net_input": {"src_tokens": _IDS}, "target": _IDS, "vocab": {"<pad>": 0, "</s>": 2}},
        [_IDS, _IDS, _MASK],
    ]
    npz, pt = io.BytesIO(), io.BytesIO()
    np.savez(npz, allow_pickle=False, **_BATCH)
    torch.save({name: torch.from_numpy(array) for name, array in _BATCH.items()}, pt)
    archives = {"batch.npz": npz.getvalue(), "batch.pt": pt.getvalue()}
    return [
        *({"batch.json": json.dumps(document).encode()} for document in documents),
        *({name: zipped(unzipped(data))} for name, data in archives.items()),
        {"batch.safetensors": safetensors.numpy.save(_BATCH)},
    ]


def vary(random: Random, files: Files) -> Files:
    """Damage seldom leaves a tensor of another shape, so some are made that way."""
    if random.random() < 0.6:
        return damage_one(random, files)
    batch = {name: array for name, array in _BATCH.items() if random.random() < 0.7}
    for _ in range(random.randint(1, 3)):
        name = random.choice([*_BATCH, random.choice(sorted(ROLES))])
        batch[name] = _misshapen(random, _BATCH.get(name, _BATCH["src"]))
    options = {name: random.choice(_VALUES[:7]) for name in _OPTIONS if random.random() < 0.1}
    plain = {name: array.tolist() for name, array in batch.items()} | options
    if "batch.txt" in files:
        return {"batch.txt": repr(plain).encode()}
    return {"batch.json": json.dumps(plain).encode()}


def _misshapen(random: Random, array: Any) -> Any:
    if random.random() < 0.5:
        shape = [random.randint(1, 4) for _ in range(random.randint(1, 4))]
        turned = array.T, array[None], array[:, None], array[:1], array[..., :1], array[..., ::-1]
        return random.choice([np.resize(array, shape), *turned])
    hit = np.reshape([random.random() for _ in range(array.size)], array.shape)
    return np.where(hit < random.choice([0.2, 0.5, 1]), np.array(random.choice(_VALUES)), array)


def _use(batch: Any) -> None:
    findings = check_batch(batch)
    str(findings).encode()
    json.dumps(findings.record())


TARGETS = {
    "paste": Target(
        pastes,
        lambda at: _use(parse_printed((at / "batch.txt").read_text("utf-8", "replace"))),
        vary,
    ),
    "batch": Target(saved, lambda at: _use(read_batch(next(at.iterdir()))), vary),
}

"""The tiny models' forward passes in NumPy, for one row with no padding.

Training needs torch. Asking a trained model for its next token does not, so the app can do that
without loading it. The weights have their names in `enc2dec.models`, and the tests compare the two.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from enc2dec.ragged import Bools, Ints

if TYPE_CHECKING:
    from torch import nn

Floats = NDArray[np.floating]
HEADS = 4


@dataclass(frozen=True, eq=False)
class Weights:
    """A model's arrays. `weights / "output"` are those of one of its parts."""

    arrays: Mapping[str, Floats]
    prefix: str = ""

    @classmethod
    def of(cls, model: "nn.Module") -> Self:
        return cls({name: array.numpy().copy() for name, array in model.state_dict().items()})

    def __truediv__(self, part: str) -> "Weights":
        return Weights(self.arrays, f"{self.prefix}{part}.")

    def __getitem__(self, name: str) -> Floats:
        return self.arrays[self.prefix + name]

    def layers(self) -> list["Weights"]:
        inside = (name[len(self.prefix) :] for name in self.arrays if name.startswith(self.prefix))
        return [self / number for number in dict.fromkeys(name.split(".")[0] for name in inside)]

    def load_into(self, model: "nn.Module") -> "nn.Module":
        import torch

        model.load_state_dict({name: torch.tensor(array) for name, array in self.arrays.items()})
        return model.eval()


def transformer_scores(weights: Weights, src: Ints, trg_in: Ints, may_read: Bools) -> Floats:
    """[vocabulary]: the scores of the token after `trg_in`. `may_read` is its causal mask."""
    memory, encoder = (
        _placed(_embed(weights / "src_embedding", src)),
        weights / "transformer.encoder",
    )
    for layer in (encoder / "layers").layers():
        memory = _norm(layer / "norm1", memory + _attend(layer / "self_attn", memory, memory))
        memory = _norm(layer / "norm2", memory + _feed_forward(layer, memory))
    memory = _norm(encoder / "norm", memory)

    x, decoder = _placed(_embed(weights / "trg_embedding", trg_in)), weights / "transformer.decoder"
    for layer in (decoder / "layers").layers():
        x = _norm(layer / "norm1", x + _attend(layer / "self_attn", x, x, may_read))
        x = _norm(layer / "norm2", x + _attend(layer / "multihead_attn", x, memory))
        x = _norm(layer / "norm3", x + _feed_forward(layer, x))
    return _linear(weights / "output", _norm(decoder / "norm", x[-1]))


def gru_scores(weights: Weights, src: Ints, trg_in: Ints, may_read: Bools) -> Floats:
    """A GRU never sees ahead, whatever it may read."""
    memory = _embed(weights / "src_embedding", src)
    for cell in (weights / "encoder").layers():
        memory = _unroll(cell, memory, np.zeros_like(memory[0]))
    states = _embed(weights / "trg_embedding", trg_in)
    for cell in (weights / "decoder").layers():
        states = _unroll(cell, states, memory[-1])
    both = np.append(states[-1], _attend(weights / "attend", states[-1:], memory))
    return _linear(weights / "output", np.tanh(_linear(weights / "combine", both)))


def decoder_scores(weights: Weights, ids: Ints) -> Floats:
    """The decoder-only model. It normalises before each part, where the Transformer does after."""
    x, past = _placed(weights["embedding.weight"][ids]), np.tri(len(ids), dtype=np.bool_)
    for layer in (weights / "layers").layers():
        normed = _norm(layer / "norm1", x)
        x = x + _attend(layer / "self_attn", normed, normed, past)
        x = x + _feed_forward(layer, _norm(layer / "norm2", x))
    return _linear(weights / "output", _norm(weights / "norm", x[-1]))


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def _embed(table: Weights, ids: Ints) -> Floats:
    vectors = table["weight"][ids]
    return np.asarray(vectors * vectors.shape[1] ** 0.5)


def _placed(x: Floats) -> Floats:
    """With each position's sines and cosines added."""
    place, column = np.ogrid[: len(x), : x.shape[1]]
    speed, phase = 10000 ** (-(column - column % 2) / x.shape[1]), column % 2 * (np.pi / 2)
    return np.asarray(x + np.sin(place * speed + phase), x.dtype)


def _linear(layer: Weights, x: Floats) -> Floats:
    return x @ layer["weight"].T + layer["bias"]


def _norm(layer: Weights, x: Floats) -> Floats:
    centred = x - x.mean(-1, keepdims=True)
    spread = np.sqrt(np.square(centred).mean(-1, keepdims=True) + 1e-5)
    return np.asarray(centred / spread * layer["weight"] + layer["bias"])


def _feed_forward(layer: Weights, x: Floats) -> Floats:
    return _linear(layer / "linear2", np.maximum(_linear(layer / "linear1", x), 0))


def _attend(layer: Weights, x: Floats, memory: Floats, may_read: Bools | bool = True) -> Floats:
    """Each row of `x` takes a weighted mean of `memory`, once in every head."""
    width = x.shape[1]
    matrices = layer["in_proj_weight"].reshape(3, width, width)
    queries, keys, values = (
        (rows @ matrix.T + bias).reshape(len(rows), HEADS, -1).swapaxes(0, 1)
        for rows, matrix, bias in zip(
            (x, memory, memory), matrices, layer["in_proj_bias"].reshape(3, width), strict=True
        )
    )
    scores = queries @ keys.swapaxes(1, 2) / (width / HEADS) ** 0.5
    means = softmax(np.where(may_read, scores, -np.inf)) @ values
    return _linear(layer / "out_proj", means.swapaxes(0, 1).reshape(x.shape))


def _unroll(cell: Weights, inputs: Floats, state: Floats) -> Floats:
    states = []
    for read in (inputs @ cell["weight_ih"].T + cell["bias_ih"]).reshape(len(inputs), 3, -1):
        recalled = (state @ cell["weight_hh"].T + cell["bias_hh"]).reshape(3, -1)
        reset, keep = (1 + np.tanh((read[:2] + recalled[:2]) / 2)) / 2  # the sigmoid
        state = keep * state + (1 - keep) * np.tanh(read[2] + reset * recalled[2])
        states.append(state)
    return np.stack(states)

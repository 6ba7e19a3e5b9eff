"""The tensors of a step, counted at the loss and at the update."""

import numpy as np

from enc2dec.memory.figure import PARTS
from enc2dec.memory.spec import ModelSpec
from enc2dec.memory.timeline import Timeline


def write_ledger(spec: ModelSpec, device: str) -> Timeline:
    d, encoders, decoders = spec.d_model, spec.encoder_layers, spec.decoder_layers
    terms = tuple(map(tuple, ("", "BS", "BT", "BSS", "BTT", "BST")))
    sizes, weights = np.zeros((2, len(PARTS), len(terms))), spec.parameter_count
    second, largest = sorted((spec.src_vocab_size, spec.trg_vocab_size, spec.d_ff, 3 * d))[-2:]
    sizes[0, :3, 0] = weights, 0, 2 * weights
    sizes[1, :3, 0] = weights, weights, 2 * weights + d * (2 * largest + second)
    layer = 12 * d + 3 * spec.d_ff
    sizes[0, 3, 1:3] = encoders * layer + decoders * 4 * d + d, decoders * (layer + 5 * d) + 2 * d
    sizes[0, 4, 3:] = 3 * spec.heads * np.array([encoders, decoders, decoders])
    sizes[0, 5, 2] = 3 * spec.trg_vocab_size
    return Timeline(terms, 4 * sizes, np.array([1, 3]))

"""The four orders. Each turns two arrays of lengths into the order in which examples are taken."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from enc2dec.config import Order
from enc2dec.ragged import Ints, counting


def in_file_order(src: Ints, trg: Ints, rng: Generator) -> Ints:
    return counting(len(src))


def shuffled(src: Ints, trg: Ints, rng: Generator) -> Ints:
    """Good for learning. But almost every batch meets one long pair, and is padded to it."""
    order = counting(len(src))
    rng.shuffle(order)
    return order


def sorted_by_length(src: Ints, trg: Ints, rng: Generator) -> Ints:
    """Little padding, but every epoch is the same, and runs from short to long."""
    return counting(len(src))[np.lexsort((trg, src))]


def bucketed(src: Ints, trg: Ints, rng: Generator) -> Ints:
    """Similar lengths together, with ties broken at random. The plan then shuffles the batches.

    The longer side decides first. Within it, the difference between the sides rises and falls by
    turns, so a batch that straddles two lengths still holds pairs of one shape.
    """
    longer = np.maximum(src, trg)
    difference = np.where(longer % 2, src - trg, trg - src)
    mixed = shuffled(src, trg, rng)
    return mixed[np.lexsort((difference[mixed], longer[mixed]))]


ORDERS: dict[Order, Callable[[Ints, Ints, Generator], Ints]] = {
    "file": in_file_order,
    "shuffle": shuffled,
    "sorted": sorted_by_length,
    "bucket": bucketed,
}

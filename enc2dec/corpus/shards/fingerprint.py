"""A hash of pairs that can be taken in parts: their bytes as one long number, modulo a prime."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from enc2dec.corpus.shards.index import LineIndex

PRIME = 2**120 - 119


@dataclass(frozen=True)
class Remainder:
    """
    >>> Remainder.of(b"sun") + Remainder.of(b"set") == Remainder.of(b"sunset")
    True
    """

    value: int = 0
    size: int = 0

    @staticmethod
    def of(data: bytes) -> "Remainder":
        return Remainder(int.from_bytes(data) % PRIME, len(data))

    def __add__(self, other: "Remainder") -> "Remainder":
        value = self.value * pow(256, other.size, PRIME) + other.value
        return Remainder(value % PRIME, self.size + other.size)


def remainders(*sides: Sequence[str]) -> list[Remainder]:
    """Of each side's text, and of its lengths, so that ("ab", "c") cannot pass for ("a", "bc")."""
    texts = ("".join(side).encode("utf-8", "surrogatepass") for side in sides)
    lengths = (np.fromiter(map(len, side), "<u4", len(side)).tobytes() for side in sides)
    return list(map(Remainder.of, chain(texts, lengths)))


def fingerprint_of(shards: Iterable[list[Remainder]], index: LineIndex) -> str:
    totals = [sum(parts, Remainder()) for parts in zip(*shards, strict=True)]
    numbers = [(total.value, total.size) for total in totals]
    lines = np.concatenate([index.rows, index.lines]).astype("<i8")
    return hashlib.sha256(repr(numbers).encode() + lines.tobytes()).hexdigest()

"""A hash of pairs that can be taken in parts: their bytes as one long number, modulo a prime."""

import hashlib
from dataclasses import dataclass

import numpy as np

from enc2dec.corpus.sides import Sides
from enc2dec.ragged import Ints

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


def remainders(sides: Sides) -> list[Remainder]:
    """Of each side's text, and of its lengths, so that ("ab", "c") cannot pass for ("a", "bc")."""
    texts = (sides.src, sides.trg)
    joined = ["".join(side).encode("utf-8", "surrogatepass") for side in texts]
    lengths = [np.fromiter(map(len, side), "<u4", len(side)).tobytes() for side in texts]
    return list(map(Remainder.of, joined + lengths))


def fingerprint(parts: list[Remainder], *arrays: Ints) -> str:
    numbers = b"".join(array.astype("<i8").tobytes() for array in arrays)
    return hashlib.sha256(repr(parts).encode() + numbers).hexdigest()

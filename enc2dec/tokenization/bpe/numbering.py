"""Giving each distinct word a number, in the order first seen: a dict, as arrays for a kernel."""

from typing import NamedTuple

import numpy as np

from enc2dec.jit import kernel_for
from enc2dec.ragged import Ints, Ragged

FREE = -1


class Known(NamedTuple):
    slots: Ints
    """[2^n, 2]: a hash and its word's number, at the hash's top bits or the next free slot."""
    shift: int
    points: Ints
    offsets: Ints
    counts: Ints


class Numbering:
    def __init__(self) -> None:
        self._size = 0
        empty = np.zeros(1, np.int64)
        self._known = Known(
            np.full((2, 2), FREE, np.int32), 30, np.zeros(0, np.int32), empty, empty
        )

    def number(self, text: Ints, words: Ints) -> Ints:
        """The number of each (start, stop, hash) in `words`."""
        self._make_room(len(words), len(text))
        numbers = np.empty(len(words), np.int32)
        look_up = kernel_for(_look_up, large=True)
        self._size = look_up(self._known, self._size, text, words, numbers)
        return numbers

    def result(self) -> tuple[Ragged, Ints]:
        """The distinct words' code points, and their counts."""
        _, _, points, offsets, counts = self._known
        words = Ragged(points[: offsets[self._size]].copy(), offsets[: self._size + 1].copy())
        return words, counts[: self._size].copy()

    def _make_room(self, words: int, characters: int) -> None:
        slots, shift, points, offsets, counts = self._known
        most = self._size + words
        if 3 * most > 2 * len(slots):
            bits = (2 * most).bit_length()
            old, slots, shift = slots, np.full((2**bits, 2), FREE, np.int32), 31 - bits
            kernel_for(_move, large=True)(old, slots, shift)
        points = _at_least(points, offsets[self._size] + characters)
        self._known = Known(
            slots, shift, points, _at_least(offsets, most + 1), _at_least(counts, most + 1)
        )


def _at_least(array: Ints, size: int) -> Ints:
    if len(array) >= size and len(array) > 1:
        return array
    grown = np.zeros(2 * size, array.dtype)
    grown[: len(array)] = array
    return grown


def _look_up(known: Known, size: int, text: Ints, words: Ints, numbers: Ints) -> int:
    slots, shift, points, offsets, counts = known
    for at in range(len(words)):
        start, length, digest = words[at, 0], words[at, 1] - words[at, 0], words[at, 2]
        slot = digest >> shift
        number = slots[slot, 1]
        while number != FREE:
            if slots[slot, 0] == digest and offsets[number + 1] - offsets[number] == length:
                differs = 0
                for cell in range(length):
                    differs |= points[offsets[number] + cell] ^ text[start + cell]
                if not differs:
                    break
            slot = (slot + 1) & (len(slots) - 1)
            number = slots[slot, 1]
        if number == FREE:
            number, size = size, size + 1
            slots[slot, 0], slots[slot, 1], offsets[size] = digest, number, offsets[number] + length
            for cell in range(length):
                points[offsets[number] + cell] = text[start + cell]
        numbers[at] = number
        counts[number] += 1
    return size


def _move(old: Ints, slots: Ints, shift: int) -> None:
    for at in range(len(old)):
        if old[at, 1] != FREE:
            slot = old[at, 0] >> shift
            while slots[slot, 1] != FREE:
                slot = (slot + 1) & (len(slots) - 1)
            slots[slot, 0], slots[slot, 1] = old[at, 0], old[at, 1]

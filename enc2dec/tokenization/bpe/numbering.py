"""Giving each distinct word a number, in the order first seen: a dict, as arrays for a kernel."""

from typing import NamedTuple

import numpy as np

from enc2dec.jit import kernel_for
from enc2dec.ragged import Ints, Ragged

FREE = -1


class Known(NamedTuple):
    slots: Ints
    """[2^n, 2]: a key and its word's number, at the key's hash or in the next free slot."""
    points: Ints
    offsets: Ints
    counts: Ints


class Numbering:
    def __init__(self) -> None:
        self._size = 0
        slots, points = np.full((1, 2), FREE, np.int64), np.zeros(0, np.uint32)
        self._known = Known(slots, points, np.zeros(1, np.int64), np.zeros(0, np.int64))

    def number(self, text: Ints, words: Ints) -> Ints:
        """The number of each (start, stop, key) in `words`."""
        self._make_room(len(words), len(text))
        numbers = np.empty(len(words), np.int32)
        self._size = kernel_for(_look_up, large=True)(self._known, self._size, text, words, numbers)
        return numbers

    def absorb(self, other: "Numbering") -> Ints:
        """Add another's words and counts, and return each of its words' numbers here."""
        slots, points, offsets, counts = other._known
        words, used = np.empty((other._size, 3), np.int64), slots[slots[:, 1] != FREE]
        words[:, 0], words[:, 1] = offsets[: other._size], offsets[1 : other._size + 1]
        words[used[:, 1], 2] = used[:, 0]
        text = points[: offsets[other._size]]
        text.flags.writeable = False  # as a block's text is, so that one compiled kernel serves
        numbers = self.number(text, words)
        self._known.counts[numbers] += counts[: other._size] - 1
        return numbers

    def result(self) -> tuple[Ragged, Ints]:
        """The distinct words' code points, and their counts."""
        _, points, offsets, counts = self._known
        words = Ragged(points[: offsets[self._size]].copy(), offsets[: self._size + 1].copy())
        return words, counts[: self._size].copy()

    def _make_room(self, words: int, characters: int) -> None:
        slots, points, offsets, counts = self._known
        most = self._size + words
        if 3 * most >= 2 * len(slots):
            old, slots = slots, np.full((2 << most.bit_length(), 2), FREE, np.int64)
            kernel_for(_move, large=True)(old, slots)
        points = _at_least(points, offsets[self._size] + characters)
        self._known = Known(slots, points, _at_least(offsets, most + 1), _at_least(counts, most))


def _at_least(array: Ints, size: int) -> Ints:
    if len(array) >= size:
        return array
    grown = np.zeros(2 * size, array.dtype)
    grown[: len(array)] = array
    return grown


def key_of(text: Ints, start: int, stop: int) -> int:
    """A word as a number in base 257. That is exact for a short Latin word, and most words are.

    For any other it is only a hash, and is made negative to say that the letters must be compared.
    """
    key, widest = 0, 0
    for at in range(np.uint64(start), np.uint64(stop)):  # unsigned, so numba need not wrap indices
        key, widest = key * 257 + text[at] + 1, widest | text[at]
    return key if stop - start <= 7 and widest < 256 else key | -(2**63)


def _home(slots: Ints, key: int) -> int:
    return ((key ^ key >> 31) * 0x2545F4914F6CDD1D >> 32) & (len(slots) - 1)


def _look_up(known: Known, size: int, text: Ints, words: Ints, numbers: Ints) -> int:
    slots, points, offsets, counts = known
    for at in range(len(words)):
        start, length, key = words[at, 0], words[at, 1] - words[at, 0], words[at, 2]
        slot = _home(slots, key)
        number = slots[slot, 1]
        while number != FREE:
            if slots[slot, 0] == key and (key >= 0 or _same(known, number, text, start, length)):
                break
            slot = (slot + 1) & (len(slots) - 1)
            number = slots[slot, 1]
        if number == FREE:
            number, size = size, size + 1
            slots[slot, 0], slots[slot, 1], offsets[size] = key, number, offsets[number] + length
            for cell in range(length):
                points[offsets[number] + cell] = text[start + cell]
        numbers[at] = number
        counts[number] += 1
    return size


def _same(known: Known, number: int, text: Ints, start: int, length: int) -> bool:
    first, same = known.offsets[number], 0
    if known.offsets[number + 1] - first != length:
        return False
    while same < length and known.points[first + same] == text[start + same]:
        same += 1
    return same == length


def _move(old: Ints, slots: Ints) -> None:
    for at in range(len(old)):
        if old[at, 1] != FREE:
            slot = _home(slots, old[at, 0])
            while slots[slot, 1] != FREE:
                slot = (slot + 1) & (len(slots) - 1)
            slots[slot, 0], slots[slot, 1] = old[at, 0], old[at, 1]

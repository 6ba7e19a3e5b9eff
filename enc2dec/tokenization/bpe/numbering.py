"""Giving each distinct word a number, in the order first seen: a dict, as arrays for a kernel.

A loop over a word's letters is slow, because the processor cannot guess where it will end. So words
are read as UTF-8, eight bytes at once, and one of up to 15 bytes is just two integers.
"""

from typing import NamedTuple

import numpy as np

from enc2dec.jit import kernel_for
from enc2dec.ragged import Ints, Ragged

SLACK = 16
"""Bytes that must follow the last word of a text, since reading runs past a word's end."""
HEAD, TAIL, COUNT, START = range(4)
FIRST_BYTES = np.array([2 ** (8 * count) - 1 for count in range(8)] + [-1], np.int64)
FREE, MIX = -1, 0x2545F4914F6CDD1D
AT_ONCE = 256


class Known(NamedTuple):
    slots: Ints
    """Each word's number, at its key's hash or in the next free slot."""
    words: Ints
    """[words, 4]. Frequent words are seen early, so their rows stay together in the cache."""
    eights: Ints
    """The words' bytes, end to end."""


def as_eights(text: Ints) -> Ints:
    """For each byte, it and the next seven as one integer. Nothing is copied."""
    return np.ndarray(len(text) - 7, "<i8", text, strides=1)


class Numbering:
    def __init__(self) -> None:
        self._size, self._slots = 0, np.zeros(0, np.int32)
        self._words: Ints = np.zeros((1, 4), np.int64)
        self._text: Ints = np.zeros(SLACK, np.uint8)

    def number(self, text: Ints, spans: Ints, weights: Ints | None, numbers: Ints) -> None:
        """Write the number of the word at each (start, stop) in `text`, which must end in SLACK."""
        known = self._with_room(len(spans), len(text))
        weights = np.ones(len(spans), np.int64) if weights is None else weights
        keys, number = np.empty((AT_ONCE, 2), np.int64), kernel_for(_number, large=True)
        self._size = number(known, self._size, as_eights(text), spans, weights, keys, numbers)

    def result(self) -> tuple[Ragged, Ints]:
        """The distinct words' bytes, and their counts."""
        offsets = self._words[: self._size + 1, START].copy()
        return Ragged(self._text[: offsets[-1]], offsets), self._words[: self._size, COUNT].copy()

    def _with_room(self, words: int, size: int) -> Known:
        most = self._size + words
        if 2 * most >= len(self._slots):
            self._slots = np.full(4 << most.bit_length(), FREE, np.int32)
            kernel_for(_place, large=True)(self._words[: self._size], self._slots)
        self._text = at_least(self._text, self._words[self._size, START] + size)
        self._words = at_least(self._words, most + 1)
        return Known(self._slots, self._words, as_eights(self._text))


def at_least(array: Ints, size: int) -> Ints:
    if len(array) >= size:
        return array
    grown = np.zeros((4 * size, *array.shape[1:]), array.dtype)  # untouched zeros take no memory
    grown[: len(array)] = array
    return grown


def _number(
    known: Known, size: int, text: Ints, spans: Ints, weights: Ints, keys: Ints, numbers: Ints
) -> int:
    for first in range(0, len(spans), AT_ONCE):
        some, found = spans[first : first + AT_ONCE], numbers[first : first + AT_ONCE]
        _recognise(known, text, some, keys, found)
        size = _look_up(known, size, text, some, keys, found)
        for at in range(len(some)):
            known.words[found[at], COUNT] += weights[first + at]
    return size


def _recognise(known: Known, text: Ints, spans: Ints, keys: Ints, numbers: Ints) -> None:
    """Number the short words that sit in their first slot, as most do. Leave the rest FREE.

    These loops hold almost no branch, so their waits for memory overlap.
    """
    slots, words, _ = known
    for at in range(len(spans)):
        keys[at, HEAD], keys[at, TAIL] = _key(text, spans[at, 0], spans[at, 1])
        numbers[at] = _home(slots, keys[at, HEAD], keys[at, TAIL])
    for at in range(len(spans)):
        numbers[at] = slots[np.uint32(numbers[at])]
    for at in range(len(spans)):
        word = np.uint32(max(numbers[at], 0))
        differ = (words[word, HEAD] ^ keys[at, HEAD]) | (words[word, TAIL] ^ keys[at, TAIL])
        numbers[at] |= FREE * ((differ != 0) | (keys[at, TAIL] < 0))


def _look_up(known: Known, size: int, text: Ints, spans: Ints, keys: Ints, numbers: Ints) -> int:
    """Number the words left FREE, adding those that are new."""
    slots, words, eights = known
    for at in range(len(spans)):
        if numbers[at] != FREE:
            continue
        head, tail, start, stop = keys[at, HEAD], keys[at, TAIL], spans[at, 0], spans[at, 1]
        slot = _home(slots, head, tail)
        while slots[slot] != FREE and not _is(known, slots[slot], head, tail, text, start, stop):
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] == FREE:
            slots[slot], words[size, HEAD], words[size, TAIL] = size, head, tail
            for step in range(0, max(16, stop - start), 8):
                eights[words[size, START] + step] = text[start + step]
            words[size + 1, START] = words[size, START] + stop - start
            size += 1
        numbers[at] = slots[slot]
    return size


def _key(text: Ints, start: int, stop: int) -> tuple[int, int]:
    """Eight bytes; then seven more and the length, or for a longer word a negative hash."""
    length = stop - start
    head = text[start] & FIRST_BYTES[min(length, 8)]
    if length < 16:
        return head, text[start + 8] & FIRST_BYTES[max(length - 8, 0)] | length << 56
    tail = text[stop - 8]
    for at in range(start + 8, stop - 8, 8):
        tail = (tail ^ tail >> 29) * MIX + text[at]
    return head, tail | -(2**63)


def _home(slots: Ints, head: int, tail: int) -> int:
    mixed = (head ^ head >> 32) * MIX + tail
    return (mixed ^ mixed >> 32) * MIX >> 32 & len(slots) - 1


def _is(known: Known, number: int, head: int, tail: int, text: Ints, start: int, stop: int) -> bool:
    if (known.words[number, HEAD] ^ head) | (known.words[number, TAIL] ^ tail):
        return False
    if tail > 0:
        return True
    moved = known.words[number, START] - start
    if known.words[number + 1, START] != stop + moved:
        return False
    differ = known.eights[stop - 8 + moved] ^ text[stop - 8]
    for at in range(start + 8, stop - 8, 8):
        differ |= known.eights[at + moved] ^ text[at]
    return not differ


def _place(words: Ints, slots: Ints) -> None:
    for number in range(len(words)):
        slot = _home(slots, words[number, HEAD], words[number, TAIL])
        while slots[slot] != FREE:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = number

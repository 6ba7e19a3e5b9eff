"""Words to their first symbols, before any merge, and tokens back to text."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from enc2dec.config.styles import BpeRules
from enc2dec.jit import kernel_for
from enc2dec.ragged import Ints, Ragged
from enc2dec.tokenization.bpe.splitting import PREFIX
from enc2dec.tokenization.table import WordTable, from_points

SUFFIX = "</w>"
COMPILE_ABOVE = 40_000
"""Positions. Below this, plain Python finishes before numba has loaded."""
LAST = 0x110000
"""Added to a code point that carries the suffix, which puts it after all that do not."""

# GPT-2 writes each byte as a printable character: itself if it is one, or else one from U+0100 on.
_BLANK = [byte for byte in range(256) if not chr(byte).isprintable() or byte == ord(" ")]
_STAND_INS = {byte: 0x100 + at for at, byte in enumerate(_BLANK)}
BYTE_LETTERS = "".join(chr(_STAND_INS.get(byte, byte)) for byte in range(256))
BYTE_OF = {letter: byte for byte, letter in enumerate(BYTE_LETTERS)}
_LETTER_BYTES = str.maketrans(BYTE_OF)


@dataclass(frozen=True, eq=False)
class Spelled:
    alphabet: tuple[str, ...]
    """The first symbols, in the order of their ids."""
    counts: Ints
    """How often each stands in the text."""
    words: Ragged
    """Each distinct word as numbers into the alphabet."""


def spell_word(word: str, rules: BpeRules) -> list[str]:
    """
    >>> spell_word(" é", BpeRules(alphabet="bytes")), spell_word("an", BpeRules(marker="suffix"))
    (['Ġ', 'Ã', '©'], ['a', 'n</w>'])
    """
    if rules.marker == "prefix":
        word = word.replace(" ", PREFIX)
    symbols = list(word)
    if rules.alphabet == "bytes":
        symbols = [BYTE_LETTERS[byte] for byte in word.encode("utf-8", "surrogatepass")]
    if rules.marker == "suffix":
        symbols[-1] += SUFFIX
    return symbols


def unspell(text: str, rules: BpeRules) -> str:
    """Joined tokens as ordinary text."""
    if rules.marker == "suffix":
        space = BYTE_LETTERS[ord(" ")] if rules.alphabet == "bytes" else " "
        text = text.removesuffix(SUFFIX).replace(SUFFIX, space)
    if rules.alphabet == "bytes":
        text = from_bytes(text.translate(_LETTER_BYTES).encode("latin-1", "replace"))
    return text.replace(PREFIX, " ").removeprefix(" ") if rules.marker == "prefix" else text


def from_bytes(data: bytes) -> str:
    try:
        return data.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:  # a limit, or a model, can stop in the middle of a character
        return data.decode("utf-8", "replace")


def in_id_order(symbols: Iterable[str]) -> list[str]:
    return sorted(symbols, key=lambda symbol: (len(symbol), symbol))


def spell(table: WordTable, rules: BpeRules) -> Spelled:
    """`spell_word` for every distinct word at once."""
    points, offsets = table.points.ids.view(np.int32), table.points.offsets
    codes: Ints = points
    if rules.marker == "prefix":
        codes = np.where(codes == ord(" "), np.int32(ord(PREFIX)), codes)
    if rules.alphabet == "bytes":
        widths = np.uint8(1) + (codes >= 0x80) + (codes >= 0x800) + (codes >= 0x10000)
        offsets = np.concatenate([[0], np.cumsum(widths, dtype=np.int32)[offsets[1:] - 1]])
        data = np.frombuffer(from_points(codes).encode("utf-8", "surrogatepass"), np.uint8)
        codes = np.array(list(map(ord, BYTE_LETTERS)), np.int32)[data]
    elif codes is points:
        codes = codes.copy()
    if rules.marker == "suffix":
        codes[offsets[1:] - 1] += LAST

    large = len(codes) > COMPILE_ABOVE
    counts = np.zeros(int(codes.max(initial=0)) + 1, np.int64)
    kernel_for(_count, large=large)(codes, offsets, table.counts, counts)
    seen = np.flatnonzero(counts)
    if rules.alphabet == "bytes":
        letters = np.array(list(map(ord, BYTE_LETTERS)))
        seen = np.union1d(letters, letters + LAST * (rules.marker == "suffix"))
    seen = np.union1d(seen, seen % LAST)  # a character seen only last in words still has an id

    number = np.zeros(max(len(counts), seen.max(initial=0) + 1), np.int32)
    number[seen] = np.arange(len(seen))
    kernel_for(_renumber, large=large)(codes, number)
    alphabet = tuple(chr(code % LAST) + SUFFIX * (code >= LAST) for code in seen.tolist())
    counts = np.pad(counts, (0, len(number) - len(counts)))[seen]
    return Spelled(alphabet, counts, Ragged(codes, offsets))


def limit_alphabet(spelled: Spelled, limit: int | None) -> Spelled:
    """Delete all but the most frequent characters from the words, as tokenizers does."""
    totals: dict[str, int] = {}
    for symbol, count in zip(spelled.alphabet, spelled.counts.tolist(), strict=True):
        totals[symbol[0]] = totals.get(symbol[0], 0) + count
    if limit is None or len(totals) <= limit:
        return spelled
    frequent = set(sorted(totals, key=lambda character: -totals[character])[:limit])
    kept = np.array([symbol[0] in frequent for symbol in spelled.alphabet])
    stays = kept[spelled.words.ids]
    ids = (np.cumsum(kept, dtype=np.int32) - 1)[spelled.words.ids[stays]]
    offsets = np.concatenate([[0], np.cumsum(stays)])[spelled.words.offsets]
    alphabet = tuple(symbol for symbol in spelled.alphabet if symbol[0] in frequent)
    return Spelled(alphabet, spelled.counts[kept], Ragged(ids, offsets))


def _count(codes: Ints, offsets: Ints, weights: Ints, counts: Ints) -> None:
    for word in range(len(weights)):
        for at in range(offsets[word], offsets[word + 1]):
            counts[codes[at]] += weights[word]


def _renumber(codes: Ints, number: Ints) -> None:
    for at in range(len(codes)):
        codes[at] = number[codes[at]]

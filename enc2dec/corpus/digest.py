"""A corpus's digest. It is fed in parts, so a corpus in shards gets the same as a whole one."""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np

from enc2dec.ragged import Ints


def digest_parts(
    count: int, lines: Iterable[Ints], lengths: Iterable[list[bytes]], texts: Iterable[bytes]
) -> str:
    """Each part's `lines` and `packed_lengths`, then the `packed_text` of all sources and targets.

    With the count and the lengths, ("ab", "c") cannot pass for ("a", "bc").
    """
    digest, later = hashlib.sha256(np.array([count], "<i8").data), []
    for part in lines:
        digest.update(part.astype("<i8").data)
    for src, trg in lengths:
        digest.update(src)
        later.append(trg)
    for trg in later:
        digest.update(trg)
    for text in texts:
        digest.update(text)
    return digest.hexdigest()


def packed_lengths(src: Sequence[str], trg: Sequence[str]) -> list[bytes]:
    return [np.fromiter(map(len, side), "<i8", len(side)).tobytes() for side in (src, trg)]


def packed_text(side: Sequence[str]) -> bytes:
    return "".join(side).encode("utf-8", "surrogatepass")

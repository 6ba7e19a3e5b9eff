"""About how much memory an object keeps alive, in a form that counts shared parts once."""

import gc
import sys
from collections.abc import Container
from types import FunctionType, MethodType, ModuleType
from typing import Any, cast
from weakref import WeakKeyDictionary

import numpy as np

from enc2dec.corpus import Corpus
from enc2dec.memory import CostModel
from enc2dec.stages import Stages
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.training import Run

SAMPLED = 32
LONG = 256
_NOT_OWNED = (type, ModuleType, FunctionType, MethodType, Stages)
_PLAIN = (str, bytes, int, float)
_SETTLED = (Corpus, CostModel, Run, Tokenizer)
"""Nearly every result leads to these, which hold many objects and hardly change."""
SMALL_BYTES = 4096
_weighed: WeakKeyDictionary[object, dict[int, int]] = WeakKeyDictionary()


def parts(root: object, known: Container[int] = ()) -> dict[int, int]:
    """Bytes by object id, leaving out the `known` ids. A long container is judged by a sample.

    A corpus, a tokenizer and their like count as when they were first weighed.

    >>> ids = np.zeros(10**6, np.uint8)
    >>> round(sum(parts({"all": ids, "half": ids[::2], "text": "a" * 10**6}).values()) / 10**6)
    2
    """
    return _walk([root], known)


def _walk(waiting: list[object], known: Container[int]) -> dict[int, int]:
    found: dict[int, int] = {}
    while waiting:
        item = waiting.pop()
        if id(item) in found or id(item) in known:
            continue
        if type(item) in _PLAIN:
            found[id(item)] = sys.getsizeof(item)
            continue
        if isinstance(item, _NOT_OWNED):
            continue
        if isinstance(item, _SETTLED):
            found |= _remembered(item)
            continue
        size, inside = _open(item)
        if len(inside) > LONG and not _holds_records(inside):
            size, inside = size + _estimate(inside), []
        found[id(item)] = size
        waiting += inside
    return found


def _remembered(item: object) -> dict[int, int]:
    """Its large parts, which others may share, and all the small ones as its own."""
    if (found := _weighed.get(item)) is None:
        size, inside = _open(item)
        every = {id(item): size} | _walk(inside, {id(item)})
        found = {part: size for part, size in every.items() if size > SMALL_BYTES}
        found[id(item)] = sum(every.values()) - sum(found.values()) + found.get(id(item), 0)
        _weighed[item] = found
    return found


def _open(item: object) -> tuple[int, list[object]]:
    """Its own size, and what it refers to."""
    if isinstance(item, np.ndarray):
        return (item.nbytes, []) if item.base is None else (0, [item.base])
    if type(item).__name__ == "SentencePieceProcessor":  # in C++, about 1.5 times its file
        return len(cast(Any, item).serialized_model_proto()) * 3 // 2, []
    return sys.getsizeof(item), gc.get_referents(item)


def _sample(items: list[object]) -> list[object]:
    return items[:: len(items) // SAMPLED | 1]  # an odd step meets a dict's keys and its values


def _holds_records(items: list[object]) -> bool:
    """Those may share something large, which an estimate would count for each."""
    return any(not isinstance(item, (*_PLAIN, tuple, list)) for item in _sample(items))


def _estimate(items: list[object]) -> int:
    sample = _sample(items)
    return sum(parts(sample).values()) * len(items) // len(sample)

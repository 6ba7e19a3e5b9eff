"""Tensors, arrays and lists as NumPy arrays, and the few things asked of their rows."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enc2dec.errors import Enc2DecError
from enc2dec.ragged import Bools, Ints

Array = NDArray[Any]
MAX_CELLS = 2**22


def as_array(name: str, given: Any) -> Array:
    """A torch tensor is known by its methods, so that torch is never imported here."""
    if getattr(given, "is_nested", False):
        raise Enc2DecError(f"{name} is a nested tensor", "Pad it with to_padded_tensor.")
    refuse_large(name, claimed_shape(given))
    try:
        if hasattr(given, "detach"):
            given = given.detach().cpu()
            given = (given.double() if given.is_floating_point() else given).numpy()
        elif isinstance(given, list | tuple):
            given = [row.tolist() if hasattr(row, "tolist") else row for row in given]
        array = np.asarray(given)
    except ValueError:
        cause = f"the rows of {name} have different lengths"
        raise Enc2DecError(cause, "Check the batch after it has been padded.") from None
    except (TypeError, RuntimeError) as error:
        cause = f"the values of {name} cannot be read ({str(error).splitlines()[0].rstrip('.')})"
        raise Enc2DecError(cause, "Pass an ordinary dense tensor.") from None
    if array.dtype.kind not in "biuf" or array.ndim == 0:
        remedy = "Pass rows of ids or of mask values, as a tensor, an array or lists."
        raise Enc2DecError(f"{name} is not an array of numbers", remedy)
    if array.size == 0:
        raise Enc2DecError(f"{name} has no cells", "Pass a batch with at least one row and column.")
    refuse_large(name, array.shape)
    return array


def claimed_shape(given: Any) -> tuple[int, ...]:
    """Without copying a cell. Lists are judged by their first rows.

    >>> claimed_shape([np.zeros((3, 4))] * 2)
    (2, 3, 4)
    """
    shape: list[int] = []
    while isinstance(given, list | tuple) and given and len(shape) < 64:  # it may hold itself
        shape.append(len(given))
        given = given[0]
    return (*shape, *getattr(given, "shape", ()))


def refuse_large(name: str, shape: tuple[int, ...]) -> None:
    if math.prod(shape) > MAX_CELLS:
        cause = f"{name} has {math.prod(shape):,} cells, over the limit of {MAX_CELLS:,}"
        raise Enc2DecError(cause, "Check one batch, or its first rows.")


def as_rows(name: str, array: Array) -> Array:
    """One sentence is a batch of one row."""
    if array.ndim == 3 and 1 in array.shape:  # a tokenizer's [1, width] rows, stacked
        array = array.squeeze(1 if array.shape[1] == 1 else array.shape.index(1))
    if array.ndim > 2 or array.dtype == np.bool_:
        cause = f"{name} holds {array.dtype} in the shape {list(array.shape)}"
        raise Enc2DecError(cause, "Pass ids as [rows, width], not masks, embeddings or logits.")
    return np.atleast_2d(array)


def as_ids(array: Array) -> Ints:
    if array.dtype.kind == "f":
        array = np.rint(np.nan_to_num(array.astype(np.float64), nan=-1).clip(-(2**62), 2**62))
    return array.astype(np.int64)


def among(ids: Ints, *wanted: int | None) -> Bools:
    """A special id that a vocabulary lacks is None, and matches nothing."""
    found = np.zeros(ids.shape, np.bool_)
    for index in wanted:
        if index is not None:
            found |= ids == index
    return found


def span(cells: Bools) -> Bools:
    """From each row's first True to its last.

    >>> span(np.array([[0, 1, 0, 1, 0]], bool)).astype(int).tolist()
    [[0, 1, 1, 1, 0]]
    """
    inside: Bools = (cells.cumsum(1) > 0) & (cells[:, ::-1].cumsum(1) > 0)[:, ::-1]
    return inside


def first(cells: Bools) -> Bools:
    """Only each row's first True."""
    only: Bools = cells & (cells.cumsum(1) == 1)
    return only


def last(cells: Bools) -> Bools:
    return first(cells[:, ::-1])[:, ::-1]


def later(cells: Array, steps: int = 1) -> Array:
    """Each row moved to the right, or by negative steps to the left. Zeros come in.

    >>> later(np.array([[7, 8, 9]])).tolist(), later(np.array([[7, 8, 9]]), -2).tolist()
    ([[0, 7, 8]], [[9, 0, 0]])
    """
    moved = np.roll(cells, steps, axis=1)
    moved[:, slice(steps) if steps >= 0 else slice(steps, None)] = 0
    return moved


def rows_with(cells: Bools) -> Bools:
    """[rows, 1], which broadcasts over the cells again."""
    return np.asarray(cells.any(1, keepdims=True))


def share_of_rows(cells: Bools) -> float:
    return float(rows_with(cells).mean())

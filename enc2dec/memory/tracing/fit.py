"""From a few small traces to a timeline that holds at every shape.

The live bytes after an operation are a polynomial in the shape. Twelve traces fix its twelve
coefficients, and a thirteenth at another shape shows whether it really is that polynomial.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import torch

from enc2dec.errors import Enc2DecError, Enc2DecWarning
from enc2dec.memory.custom import CustomModel, running
from enc2dec.memory.timeline import Timeline, term_values
from enc2dec.memory.tracing.trace import Trace, sees_onednn, trace
from enc2dec.memory.update import whole_step

TERMS = tuple(tuple(b + term) for b in ("", "B") for term in ("", "S", "T", "SS", "TT", "ST"))
# Primes, so that no width is mistaken for the other or for a size in the model.
WIDTHS = ((3, 5), (7, 5), (11, 5), (3, 13), (3, 17), (7, 13))
SHAPES = (*((rows, *widths) for rows in (2, 3) for widths in WIDTHS), (5, 29, 23))
TOLERANCE = 0.01


def at_one_shape(custom: CustomModel, shape: tuple[int, int, int], device: str) -> Timeline:
    (only,) = _traces(custom, [shape], device)
    passes = Timeline(((),), only.live[:, :, None], only.stages)
    return whole_step(passes, only.trained, only.frozen, custom.optimiser, device)


def at_every_shape(custom: CustomModel, device: str) -> Timeline:
    traces = _traces(custom, SHAPES, device)
    check, matched = traces[-1], np.array(sorted(set(_matching(traces))))
    live = np.array([one.live[at] for one, at in zip(traces, matched.T, strict=True)])
    values = term_values(TERMS, np.array(SHAPES, np.float64).T).T
    solved = np.linalg.solve(values[:-1], live[:-1].reshape(len(TERMS), -1)).round(2)
    sizes = np.moveaxis(solved.reshape(live[:-1].shape), 0, -1)

    fitted = (sizes @ values[-1]).sum(1)
    holds = np.abs(fitted - live[-1].sum(1)) < 1
    stages = check.stages[matched[:, -1]]
    for stage in np.unique(check.stages):
        truth = check.live[check.stages == stage].sum(1).max()
        if fitted[holds & (stages == stage)].max(initial=0) < (1 - TOLERANCE) * truth:
            cause = "this model's memory does not follow one formula in the shape of the batch"
            raise Enc2DecError(cause, "Use predict_memory, which traces the shape that you give.")
    passes = Timeline(TERMS, sizes[holds], stages[holds])
    return whole_step(passes, check.trained, check.frozen, custom.optimiser, device)


def _matching(traces: Sequence[Trace]) -> Iterator[tuple[int, ...]]:
    """Operations that may be the same one in every trace. A loop over time runs more of them on
    wider batches, so each kind is counted from its first use and also from its last."""
    uses: dict[tuple[int, str], list[list[int]]] = defaultdict(lambda: [[] for _ in traces])
    for number, one in enumerate(traces):
        for at, kind in enumerate(zip(one.stages.tolist(), one.operations, strict=True)):
            uses[kind][number].append(at)
    for places in uses.values():
        yield from zip(*places, strict=False)
        yield from zip(*map(reversed, places), strict=False)


def _traces(custom: CustomModel, shapes: Sequence[tuple[int, ...]], device: str) -> list[Trace]:
    remedy = (
        "Check that it runs on a real batch. A trace has shapes but no values, so item(), tolist() "
        "and packed sequences cannot work in it; measure_memory(check=False) takes those. Nor can "
        'a fixed device such as "cuda": use the device of the batch.'
    )
    with running("traced", remedy):
        outline = custom.outline()
        traces = [trace(custom, outline, shape, device) for shape in shapes]
    opaque = torch.nn.RNNBase if device == "cuda" else torch.nn.LSTM
    library = "cuDNN" if device == "cuda" else "oneDNN"
    enabled = device == "cuda" or torch._C._get_mkldnn_enabled()
    enabled &= not sees_onednn(custom, device)
    if enabled and any(isinstance(module, opaque) for module in outline.modules()):
        message = f"{library} gives recurrent layers a workspace that no trace can see, so this"
        warnings.warn(f"{message} figure may be low. Use measure_memory.", Enc2DecWarning, 4)
    return traces

"""What a step holds besides its two passes: the weights, the batch and the optimiser's work."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from enc2dec.config.model import Optimiser
from enc2dec.memory.figure import MOMENTS, PARTS
from enc2dec.memory.timeline import Timeline, allocated

# PyTorch gives cuBLAS 8.125 MiB and cuBLASLt 1 MiB in each of the two threads that run the passes.
# From the H100 on, cuBLAS gets 32 MiB.
CUBLAS_WORKSPACE = 2 * ((8 << 20) + (128 << 10) + (1 << 20))
BATCH = {("B", "S"): 8, ("B", "T"): 16, ("B",): 24}  # int64 ids, lengths and indices


def whole_step(
    passes: Timeline,
    trained: Sequence[int],
    frozen: Sequence[int],
    optimiser: Optimiser,
    device: str,
) -> Timeline:
    """`trained` are the bytes of each parameter in the optimiser's order, `frozen` of the rest."""
    trained = [allocated(size, device) for size in trained]
    weights, state, scratch = sum(trained), 0, 0
    if optimiser == "adam" and device == "cuda":
        state, scratch = 2 * weights, weights  # it takes all the square roots at once
    elif optimiser == "adam":
        state = 2 * weights + 4 * len(trained)  # two moments, and a count of steps
        # It takes one parameter at a time: a square root, a quotient, and the quotient before.
        scratch = max(before + 2 * size for before, size in pairwise([0, *trained]))

    terms = (*passes.terms, *(term for term in ((), *BATCH) if term not in passes.terms))
    sizes = np.pad(passes.sizes, ((0, 1), (0, 0), (0, len(terms) - len(passes.terms))))
    fixed = dict(zip(PARTS, sizes[:, :, terms.index(())].T, strict=True))
    fixed["weights"] += weights + sum(allocated(size, device) for size in frozen)
    fixed["optimiser"] += state
    fixed["workspace"] += CUBLAS_WORKSPACE * (device == "cuda")
    fixed["gradients"][-1] += weights
    fixed["optimiser"][-1] += scratch
    for term, size in BATCH.items():
        sizes[:, PARTS.index("activations"), terms.index(term)] += size
    return Timeline(terms, sizes, np.append(passes.stages, MOMENTS.index("update"))).pruned()

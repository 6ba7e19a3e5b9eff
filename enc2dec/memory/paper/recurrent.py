"""What a loop over `nn.GRUCell` allocates. The steps are alike, so most are counted as one."""

from enc2dec.memory.paper.layers import autocast
from enc2dec.memory.paper.tape import FP32, HALF, B, Paper, Size

# The bytes that a step saves for each number in its state, by (on CUDA, itemsize). A CPU saves
# three gates and three products, and CUDA's fused cell six gates and a workspace of five. In half
# precision each also saves copies of its input and of the state before.
SAVED = {(False, FP32): 6 * FP32, (False, HALF): 7 * HALF + FP32}
SAVED |= {(True, FP32): 11 * FP32, (True, HALF): 13 * HALF}


def unroll(x: Paper, width: Size, d: int, memory: Paper | None = None) -> Paper:
    """One layer. A decoder's starts from the last step of `memory`, and an encoder's from zeros."""
    tape, state, half = x.tape, B * d, x.tape.compute == HALF
    parameters = [autocast(tape.parameter(n)) for n in (3 * d * d, 3 * d * d, 3 * d, 3 * d)]
    start = memory or tape.new(state)
    needs_both = memory or not tape.is_one(width)  # zeros take no gradient through their weight
    kept = parameters[: 2 if needs_both else 1] if half else [x, start]

    # The backward pass is fullest in its first two steps or at its end, so three spans will do.
    spans = [Size()] if tape.is_one(width) else [width.variant(" less 2"), Size(), Size()]
    saved = SAVED[tape.cuda, tape.compute]
    # In fp32 a step's result is saved by the step after it, if there is one.
    steps = [tape.new(state * span, saved + FP32 * (not half)) for span in spans[:-1]]
    steps.append(tape.new(state, saved))
    # A result is in fp32 even on CUDA, as the padding mask mixes it with the fp32 start.
    _results = tape.new(state * (width if half else 1), FP32)

    inputs = [x, *parameters, *([memory] if memory else [])]
    x_slot, *slots = (tensor.slot for tensor in inputs)

    # A weight's half-precision copy goes at the last step that needs it; zeros need no gradient.
    outlasts = width.variant(" is over 2" if memory else " is over 3") if half else 1

    def backward(gradient: Paper) -> list[Paper]:
        del gradient  # it lasts until the last step but one has run
        waiting = tape.new(state * width * width.variant(" is over 3"), FP32)
        pieces: list[Paper] = []
        sums: list[Paper] = []
        for span in reversed(spans):
            steps.pop()
            pieces.append(tape.new(state * span, x_slot.itemsize))
            gates = tape.new(state * 3, tape.compute)
            if not sums:
                sums = list(map(tape.gradient_for, slots[:4]))
            elif steps:  # the second step's share of a weight's gradient, and the first sum
                share = tape.gradient_for(slots[0])
                tape.new(share.size * outlasts, share.itemsize, share.part)
                del share
            elif not half:  # later shares are added in place
                tape.gradient_for(slots[0])
            del gates
        del waiting
        kept.clear()
        stacked = tape.gradient_for(x_slot)
        pieces.clear()
        return [stacked, *sums, *map(tape.gradient_for, slots[4:])]

    return tape.record(tape.new(state * width, FP32), inputs, backward=backward)

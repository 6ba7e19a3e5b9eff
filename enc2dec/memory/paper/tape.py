"""Autograd with sizes for values. As in PyTorch, a tensor is freed when nothing refers to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from enc2dec.memory.timeline import Change, Term

FP32, HALF, BOOL, INT64 = 4, 2, 1, 8


@dataclass(frozen=True, slots=True)
class Size:
    """A count of elements in terms of the batch's shape.

    >>> B * T * 512
    Size(count=512, term=('B', 'T'))
    """

    count: int = 1
    term: Term = ()

    def __mul__(self, other: "Size | int") -> "Size":
        if isinstance(other, int):
            return Size(self.count * other, self.term)
        return Size(self.count * other.count, tuple(sorted(self.term + other.term)))

    def variant(self, name: str) -> "Size":
        """A width, changed by one of `timeline.VARIANTS`."""
        return Size(self.count, (self.term[0] + name,))


B, S, T = (Size(1, (name,)) for name in "BST")


@dataclass(eq=False, slots=True)
class Slot:
    """Where a tensor's gradient gathers. It outlives the tensor."""

    size: Size
    itemsize: int
    part: str
    gradient: "Paper | None" = None

    def take(self) -> "Paper":
        gradient, self.gradient = self.gradient, None
        assert gradient is not None, "every recorded result leads to the loss"
        return gradient


@dataclass(eq=False, slots=True)
class Paper:
    tape: "Tape"
    size: Size
    itemsize: int
    part: str
    base: "Paper | None" = None
    """Set for a view, which takes no memory but keeps its base alive."""
    slot: Slot = field(init=False)

    def __post_init__(self) -> None:
        part = "gradients" if self.part == "weights" else self.part
        self.slot = Slot(self.size, self.itemsize, part)
        self._note(+1)

    def __del__(self) -> None:
        self._note(-1)

    def _note(self, sign: int) -> None:
        if self.base is None:
            change = (self.part, self.size.term, sign * self.size.count * self.itemsize)
            self.tape.changes.append(Change(self.tape.stage, *change))


Backward = Callable[[Paper], Sequence[Paper]]


class Tape:
    def __init__(self, *, cuda: bool, half: bool, ones: frozenset[str]) -> None:
        self.cuda = cuda
        self.compute = HALF if half else FP32
        """The itemsize that matrix products take and give."""
        self.ones = ones
        """Which of B, S and T are 1, so that PyTorch can skip some copies."""
        self.stage = "forward pass"
        self.changes: list[Change] = []
        self.parameters: list[int] = []
        self.autocast_cache: list[Paper] = []
        self._nodes: list[tuple[Slot, list[Slot], Sequence[object], Backward | None]] = []
        self._all_weights = self.new(Size(0))  # they never come or go, so they are added later

    def new(self, size: Size, itemsize: int = FP32, part: str = "activations") -> Paper:
        return Paper(self, size, itemsize, part)

    def parameter(self, count: int) -> Paper:
        self.parameters.append(FP32 * count)
        return Paper(self, Size(count), FP32, "weights", base=self._all_weights)

    def is_one(self, *sizes: Size) -> bool:
        return any(size.term[0] in self.ones for size in sizes)

    def record(
        self,
        output: Paper,
        inputs: Sequence[Paper],
        saved: Sequence[object] = (),
        backward: Backward | None = None,
    ) -> Paper:
        """Note an operation. By default its backward pass makes one new gradient for each input."""
        self._nodes.append((output.slot, [x.slot for x in inputs], saved, backward))
        return output

    def gradient_for(self, slot: Slot) -> Paper:
        if slot.part == "gradients":
            self.stage = "backward pass"
        return self.new(slot.size, slot.itemsize, slot.part)

    def backward(self, loss: Paper) -> None:
        self.stage = "loss"
        loss.slot.gradient = self.gradient_for(loss.slot)
        finished = []  # the slots of parameters keep their gradients to the end
        while self._nodes:
            output, inputs, saved, backward = self._nodes.pop()
            if backward:
                new = list(backward(output.take()))
            else:
                new = list(map(self.gradient_for, inputs))
                output.take()
            del saved, backward
            for slot in inputs[: len(new)]:
                self._accumulate(slot, new.pop(0))
            finished += inputs
        self.stage = "update"

    def close(self) -> None:
        """The weights and the tape refer to each other, which would keep both in memory."""
        del self._all_weights

    def _accumulate(self, slot: Slot, gradient: Paper) -> None:
        if slot.gradient is None:
            slot.gradient = gradient
        elif slot.gradient.base or (slot.part == "gradients" and self.compute == FP32):
            # Gradients are summed in place, unless the first is a view, as a linear layer's is.
            slot.gradient = self.gradient_for(slot)

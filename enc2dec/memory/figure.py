"""The memory of one training step, itemised."""

from dataclasses import dataclass

from enc2dec.text import byte_size

PARTS = ("weights", "gradients", "optimiser", "activations", "attention", "logits", "workspace")
MOMENTS = ("forward pass", "loss", "backward pass", "update")
UNVERIFIED = "CUDA figures are unverified: they have not been compared with a real GPU."


@dataclass(frozen=True)
class Headroom:
    """What a process takes besides its tensors. These are allowances, not predictions."""

    fixed: int
    """The interpreter and its libraries, or the CUDA context."""
    share: float
    """What the allocator holds but has not handed out, as a share of the tensor bytes."""

    def above(self, tensor_bytes: int) -> int:
        return self.fixed + int(self.share * tensor_bytes)

    def leaves(self, capacity: int) -> int:
        """
        >>> Headroom(fixed=100, share=0.25).leaves(600)
        400
        """
        return max(0, int((capacity - self.fixed) / (1 + self.share)))


HEADROOM = {"cpu": Headroom(512 << 20, 0.5), "cuda": Headroom(768 << 20, 0.15)}


@dataclass(frozen=True)
class MemoryFigure:
    """The live tensor bytes of each part at the loss, at the update, and wherever the peak is."""

    moments: dict[str, dict[str, int]]
    is_estimate: bool = True
    """False when a real step was measured."""
    device: str = "cpu"

    @property
    def peak_moment(self) -> str:
        return max(self.moments, key=lambda moment: sum(self.moments[moment].values()))

    @property
    def parts(self) -> dict[str, int]:
        """What is alive at the peak. It adds up to `peak_bytes`."""
        return self.moments[self.peak_moment]

    @property
    def peak_bytes(self) -> int:
        return sum(self.parts.values())

    @property
    def headroom_bytes(self) -> int:
        """What to allow on top of `peak_bytes` for the allocator and the process or context."""
        return HEADROOM[self.device].above(self.peak_bytes)

    @property
    def verified(self) -> bool:
        return self.device == "cpu" or not self.is_estimate

    @property
    def label(self) -> str:
        """How far to trust the figure, to be printed beside it."""
        if not self.is_estimate:
            return "measured"
        return "estimate" if self.verified else "CUDA estimate, unverified"

    def __str__(self) -> str:
        parts = ", ".join(f"{part} {byte_size(size)}" for part, size in self.parts.items() if size)
        return f"{byte_size(self.peak_bytes)} ({self.label}) at the {self.peak_moment}: {parts}"


def parts_on(device: str) -> tuple[str, ...]:
    return tuple(part for part in PARTS if part != "workspace" or device == "cuda")


def figure_of(
    moments: dict[str, dict[str, int]], device: str, is_estimate: bool = True
) -> MemoryFigure:
    """It keeps the loss, the update and the peak, and the parts that this device has."""
    shown = ("loss", "update", MemoryFigure(moments).peak_moment)
    order = [moment for moment in MOMENTS if moment in shown and moment in moments]
    parts = parts_on(device)
    kept = {moment: {part: moments[moment][part] for part in parts} for moment in order}
    return MemoryFigure(kept, is_estimate, device)

"""What oneDNN takes for one LSTM layer in fp32. On fake tensors, torch says that it takes none."""

PAGE = 4096


def workspace_bytes(steps: int, rows: int, inputs: int, hidden: int) -> int:
    """What is kept for the backward pass: seven tables, each wasting half a page on average."""
    outputs = steps * rows * (_stride(4 * hidden) + _stride(hidden))
    states = 2 * (steps + 1) * rows * (3 * _stride(max(inputs, hidden)) + 2 * hidden)
    return 4 * (outputs + states) + 7 * PAGE // 2


def scratch_bytes(steps: int, rows: int, inputs: int, hidden: int, backward: bool) -> int:
    """What one call takes and gives back: every step's gates, and the weights in its own order."""
    gates = (steps * rows + inputs + hidden) * _stride(4 * hidden)
    transposed = 4 * hidden * (_stride(inputs) + _stride(hidden))
    return 4 * (gates + transposed * backward)


def _stride(width: int) -> int:
    """Whole cache lines, but never a multiple of 256, at which rows would evict each other.

    >>> _stride(50), _stride(256)
    (64, 272)
    """
    width = -(-width // 16) * 16
    return width if width % 256 else width + 16

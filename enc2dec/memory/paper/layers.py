"""What PyTorch's simple layers allocate and save. A tensor that is made and dropped is scratch."""

from enc2dec.memory.paper.tape import BOOL, FP32, INT64, Paper, Size


def like(x: Paper, itemsize: int | None = None) -> Paper:
    return x.tape.new(x.size, itemsize or x.itemsize, x.part)


def view(x: Paper, size: Size) -> Paper:
    return Paper(x.tape, size, x.itemsize, x.part, base=x)


def scale(x: Paper) -> Paper:
    return x.tape.record(like(x), [x])


def cast(x: Paper, itemsize: int) -> Paper:
    return x if x.itemsize == itemsize else x.tape.record(like(x, itemsize), [x])


def contiguous(x: Paper) -> Paper:
    return x.tape.record(like(x), [x], backward=lambda gradient: [gradient])


def reordered(x: Paper) -> Paper:
    """The same tensor, but its gradient arrives in another layout and has to be copied."""
    return x.tape.record(x, [x])


def activation(x: Paper) -> Paper:
    """ReLU, tanh and softmax all save their result and not their input."""
    result = like(x)
    return x.tape.record(result, [x], saved=[result])


def dropout(x: Paper, probability: float) -> Paper:
    if not probability:
        return x
    mask = like(x, BOOL if x.tape.cuda else None)  # a CPU multiplies by a tensor of floats
    return x.tape.record(like(x), [x], saved=[mask])


def add(x: Paper, branch: Paper) -> Paper:
    """A residual connection, whose stream stays in fp32."""
    tape, mixed = x.tape, branch.itemsize != x.itemsize
    _widened = like(x) if mixed and not tape.cuda else None
    slot = branch.slot
    return tape.record(
        like(x), [x, branch], backward=lambda g: [g, tape.gradient_for(slot) if mixed else g]
    )


def cat(x: Paper, y: Paper) -> Paper:
    """Two tensors of one size. Their gradients are the halves of the result's."""
    y, size = cast(y, x.itemsize), x.size
    result = x.tape.new(size * 2, x.itemsize)
    return x.tape.record(result, [x, y], backward=lambda g: [view(g, size), view(g, size)])


def layer_norm(x: Paper, cells: Size, d: int, *, copy: bool = False) -> Paper:
    """Its backward pass makes a `copy` of a gradient that arrives out of order."""
    tape = x.tape
    inputs = [x, tape.parameter(d), tape.parameter(d)]
    slots = [tensor.slot for tensor in inputs]

    def backward(gradient: Paper) -> list[Paper]:
        _copy = like(gradient) if copy else None
        return list(map(tape.gradient_for, slots))

    return tape.record(like(x), inputs, [x, tape.new(cells), tape.new(cells)], backward)


def embed(table: Paper, cells: Size, d: int) -> Paper:
    return scale(table.tape.record(table.tape.new(cells * d), [table]))


def autocast(parameter: Paper) -> Paper:
    """Its half-precision copy. Autocast keeps those of whole parameters until the forward ends."""
    copy = cast(parameter, parameter.tape.compute)
    if parameter.base is not None and parameter.base.base is None:
        parameter.tape.autocast_cache.append(copy)
    return copy


def project(
    x: Paper, size: Size, weight: Paper, bias: Paper, *, copy: bool = False, part: str = ""
) -> Paper:
    """`F.linear`, which first makes a `copy` of an input whose rows are out of order."""
    tape = x.tape
    bias, weight, x = autocast(bias), autocast(weight), cast(x, tape.compute)
    kept = contiguous(x) if copy else x
    result = tape.new(size, tape.compute, part or "activations")
    return tape.record(result, [kept, weight, bias], saved=[kept, weight])


def linear(x: Paper, cells: Size, n_in: int, n_out: int, *, copy: bool = False) -> Paper:
    weight, bias = x.tape.parameter(n_in * n_out), x.tape.parameter(n_out)
    return project(x, cells * n_out, weight, bias, copy=copy)


def cross_entropy(logits: Paper, cells: Size) -> Paper:
    """The log-probabilities are saved, and the backward pass makes two more of their size."""
    tape, labels = logits.tape, logits.tape.new(cells, INT64)
    return tape.record(tape.new(Size()), [activation(logits)], saved=[labels])


def as_float(x: Paper) -> Paper:
    return cast(x, FP32)

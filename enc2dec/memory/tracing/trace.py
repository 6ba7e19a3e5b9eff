"""Run a forward and a backward pass on fake tensors, and note the live bytes after each operation.

A fake tensor has a shape and a device but no memory. They are CPU tensors even when the question is
about CUDA, because a build of torch without CUDA aborts on fake CUDA ones.
"""

import copy
import weakref
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch._subclasses.fake_tensor import DataDependentOutputException, FakeTensorMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from enc2dec.memory.custom import CustomModel
from enc2dec.memory.figure import MOMENTS, PARTS
from enc2dec.memory.probe import dummy_batch
from enc2dec.memory.timeline import CUDA_BLOCK, Floats, Ints, allocated
from enc2dec.memory.tracing.cuda import AsOnCuda
from enc2dec.memory.tracing.lstm import scratch_bytes, workspace_bytes
from enc2dec.models.training import autocast

# A tensor belongs to one of these parts if it has the shape of such an operation's result.
PART_OF = {"_softmax": "attention", "_safe_softmax": "attention", "_log_softmax": "logits"}
# These kernels first copy an input that is out of order, such as transposed logits.
COPYING = {"_softmax", "_log_softmax", "_softmax_backward_data", "_log_softmax_backward_data"}
COPYING |= {"native_layer_norm", "native_layer_norm_backward"}


@dataclass(frozen=True, eq=False)
class Trace:
    operations: list[str]
    live: Floats
    """[operation, part], without the weights and the batch."""
    stages: Ints
    trained: list[int]
    """The bytes of each parameter that got a gradient."""
    frozen: list[int]


@dataclass
class _Block:
    size: int
    shape: tuple[int, ...]
    """How many elements there are, and how many along the last axis."""
    born: int
    died: int | None = None


class _Recorder(TorchDispatchMode):
    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.operations: list[str] = []
        self.blocks: list[_Block] = []
        self.alive: dict[int, _Block] = {}
        self.parts: dict[tuple[int, ...], str] = {}
        self.backward = False

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = func.overloadpacket.__name__
        try:
            result = func(*args, **(kwargs or {}))
        except DataDependentOutputException:
            # Asked "is nothing padded?" or "is this layer dropped?", no is the dearer answer.
            if name == "equal" or args[0].dtype == torch.bool:
                return False
            raise
        if name == "mkldnn_rnn_layer":
            steps, rows, inputs = args[0].shape
            size = workspace_bytes(steps, rows, inputs, hidden=args[2].shape[1])
            result = (*result[:3], result[3].new_empty(size))
        elif name == "mkldnn_rnn_layer_backward":  # its two biases may share one fake gradient
            result = tuple(map(torch.empty_like, result))
        given = {_key(x) for x in tree_leaves((args, kwargs)) if isinstance(x, Tensor)}
        made = [x for x in tree_leaves(result) if isinstance(x, Tensor) and _key(x) not in given]
        for tensor in made:
            self._watch(tensor, PART_OF.get(name))
        if size := _kernel_scratch(name, args):
            self.blocks.append(_Block(size, (), len(self.operations), len(self.operations) + 1))
        # Outside a trace, autograd sums gradients in place unless the first is a view.
        in_place = self.backward and name == "add" and not args[0]._is_view()
        if made and not in_place:
            self.operations.append(name)
        return result

    def _watch(self, tensor: Tensor, part: str | None) -> None:
        key, storage = _key(tensor), tensor.untyped_storage()
        if key not in self.alive:
            block = _Block(
                storage.nbytes(), (tensor.numel(), *tensor.shape[-1:]), len(self.operations)
            )
            self.blocks.append(self.alive.setdefault(key, block))
            weakref.finalize(storage, self._release, key)
            if part:
                self.parts[block.shape] = part

    def _release(self, key: int) -> None:
        self.alive.pop(key).died = len(self.operations)


def _kernel_scratch(operation: str, args: Any) -> int:
    """Bytes that a kernel takes and gives back inside itself, where no trace sees them."""
    if operation in COPYING:
        return int(args[0].nbytes * (not args[0].is_contiguous()))
    if operation.startswith("mkldnn_rnn_layer"):
        backward, (steps, rows, inputs) = operation.endswith("backward"), args[0].shape
        gradient = args[10] if backward else None
        copied = 0 if gradient is None or gradient.is_contiguous() else gradient.nbytes
        return copied + scratch_bytes(steps, rows, inputs, args[2].shape[1], backward)
    if operation == "_scaled_dot_product_efficient_attention_backward":
        gradient = args[0].transpose(1, 2)  # and the queries' own is summed in fp32 first
        return int(gradient.nbytes * (not gradient.is_contiguous()) + 4 * gradient.numel())
    return 0


def _key(tensor: Tensor) -> int:
    return int(tensor.untyped_storage()._cdata)


def sees_onednn(custom: CustomModel, device: str) -> bool:
    """Whether an LSTM is traced as oneDNN runs it. Otherwise it is traced as a loop of cells."""
    return device == "cpu" and custom.precision == "fp32"


def trace(custom: CustomModel, outline: nn.Module, shape: tuple[int, ...], device: str) -> Trace:
    fake, recorder = FakeTensorMode(allow_non_fake_inputs=True), _Recorder()
    model = _fake_copy(outline, fake).train()
    with fake, ExitStack() as stack:
        batch = dummy_batch(shape[0], shape[1], shape[2], "cpu")
        if not sees_onednn(custom, device) and any(isinstance(m, nn.LSTM) for m in model.modules()):
            stack.enter_context(torch.backends.mkldnn.flags(enabled=False, allow_tf32=None))
        stack.enter_context(recorder)
        with autocast("cpu", custom.precision), ExitStack() as forward:
            if device == "cuda":
                forward.enter_context(AsOnCuda())
            loss = custom.loss(model, batch)
        recorder.backward, turn = True, len(recorder.operations)
        torch.autograd.backward(loss)

    gradients = [recorder.alive[_key(p.grad)] for p in model.parameters() if p.grad is not None]
    count, gradient_ids = len(recorder.operations), set(map(id, gradients))
    changes = np.zeros((count + 1, len(PARTS)))
    for block in recorder.blocks:
        if id(block) in gradient_ids:
            part, size = "gradients", allocated(block.size, device)
        else:  # rounded up by the average amount, so that sizes stay polynomials
            part = recorder.parts.get(block.shape, "activations")
            size = block.size + CUDA_BLOCK // 2 * (device == "cuda")
        changes[block.born, PARTS.index(part)] += size
        changes[count if block.died is None else block.died, PARTS.index(part)] -= size
    stages = np.full(count, MOMENTS.index("forward pass"))
    stages[turn:] = MOMENTS.index("loss")
    stages[max(turn + 1, min(b.born for b in gradients)) :] = MOMENTS.index("backward pass")
    trained = [p.nbytes for p in model.parameters() if p.grad is not None]
    frozen = [x.nbytes for x in (*model.parameters(), *model.buffers()) if x.grad is None]
    return Trace(recorder.operations, changes.cumsum(0)[:-1], stages, trained, frozen)


def _fake_copy(model: nn.Module, fake: FakeTensorMode) -> nn.Module:
    """A deep copy that is told, for every tensor, that a fake one is its copy already."""
    loose = [x for m in model.modules() for x in vars(m).values() if isinstance(x, Tensor)]
    copies: dict[int, Tensor] = {}
    with fake:
        for real in (*model.parameters(), *model.buffers(), *loose):
            empty = torch.empty(real.shape, dtype=real.dtype, device="cpu")
            trainable = isinstance(real, nn.Parameter)
            copies[id(real)] = nn.Parameter(empty, real.requires_grad) if trainable else empty
    return copy.deepcopy(model, copies)

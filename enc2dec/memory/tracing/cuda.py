"""Make fake CPU tensors take the paths that CUDA tensors do, where those keep other tensors."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

# What autocast runs in fp32 on CUDA, and leaves alone on a CPU (ATen/autocast_mode.h).
IN_FP32 = {"layer_norm", "rms_norm", "group_norm", "softmax", "log_softmax", "logsumexp", "sum"}
IN_FP32 |= {"exp", "expm1", "log", "log1p", "pow", "__pow__", "rsqrt", "reciprocal", "softplus"}


class AsOnCuda(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = getattr(func, "__name__", ""), kwargs or {}
        if name in IN_FP32 and torch.is_autocast_enabled("cpu") and "dtype" not in kwargs:
            first = args[0] if args else None
            if isinstance(first, Tensor) and first.is_floating_point():
                args = (first.float(), *args[1:])
        return ON_CUDA.get(func, func)(*args, **kwargs)


def _lowered(*tensors: Tensor) -> list[Tensor]:
    if not torch.is_autocast_enabled("cpu"):
        return list(tensors)
    return [tensor.to(torch.get_autocast_dtype("cpu")) for tensor in tensors]


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """The mask is kept as booleans."""
    if inplace or not training or not 0 < p < 1:
        return functional.dropout(input, p, training, inplace)
    return torch.native_dropout(input, p, True)[0]


def attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """The memory-efficient kernel takes masks and dropout, so it serves unless it is turned off."""
    q, k, v = _lowered(query, key, value)
    if enable_gqa:
        k, v = (x.repeat_interleave(q.shape[-3] // x.shape[-3], -3) for x in (k, v))
    mask = attn_mask
    if mask is not None:
        mask = torch.zeros_like(mask, dtype=q.dtype) if mask.dtype == torch.bool else mask
        mask = mask.to(q.dtype).expand(*q.shape[:-1], k.shape[-2])
    allowed = torch.backends.cuda.mem_efficient_sdp_enabled()  # type: ignore[no-untyped-call]
    if allowed and q.dim() == 4 and q.shape[-1] * q.itemsize % 16 == 0:
        fused = torch.ops.aten._scaled_dot_product_efficient_attention
        result: Tensor = fused(q, k, v, mask, True, dropout_p, is_causal, scale=scale)[0]
        return result
    with torch.autocast("cpu", enabled=False):
        wide_q, wide_k, wide_v = q.float(), k.float(), v.float()
        weights = (wide_q * 1) @ (wide_k * 1).mT  # both are scaled
        weights = (weights if mask is None else weights.add_(mask)).softmax(-1)
        weights = dropout(weights, dropout_p)
        _returned = weights.to(q.dtype)
        return (weights @ wide_v).to(q.dtype)


class _FusedGruCell(torch.autograd.Function):
    """The tensors of `_thnn_fused_gru_cell`, which has no kernel for fake ones."""

    @staticmethod
    def forward(ctx: Any, *given: Tensor) -> Tensor:
        state = given[2]
        ctx.save_for_backward(*given, state.new_empty(5, *state.shape))
        return torch.empty_like(state)

    @staticmethod
    def backward(ctx: Any, *_: Tensor) -> Any:
        return tuple(torch.empty_like(tensor) for tensor in ctx.saved_tensors[:-1])


def gru_cell(x: Tensor, state: Tensor, w_x: Tensor, w_state: Tensor, *biases: Tensor | None) -> Any:
    x, state, *present = _lowered(x, state, *(bias for bias in biases if bias is not None))
    gates = functional.linear(x, w_x), functional.linear(state, w_state)
    return _FusedGruCell.apply(*gates, state, *present)  # type: ignore[no-untyped-call]


def _calling_ours(function: Any) -> Callable[..., Any]:
    """A mode does not see inside a function that it intercepts, so give that one other globals."""
    ours = {"dropout": dropout, "scaled_dot_product_attention": attention}
    return FunctionType(function.__code__, function.__globals__ | ours, None, function.__defaults__)


ON_CUDA: dict[object, Callable[..., Any]] = {
    functional.dropout: dropout,
    functional.scaled_dot_product_attention: attention,
    functional.multi_head_attention_forward: _calling_ours(functional.multi_head_attention_forward),
    torch.gru_cell: gru_cell,
}

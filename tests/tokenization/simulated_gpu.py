"""A stand-in for a GPU that computes on the CPU, but is as strict as the real thing.

Its tensors say that they are on "meta". They cannot be mixed with the host's or read by NumPy, and
it counts the operations, and those among them that would make the host wait.
"""

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

GPU, HOST = torch.device("meta"), torch.device("cpu")
WAITING = {"nonzero", "_unique2", "_local_scalar_dense", "masked_select", "_to_copy"}


class OnGpu(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, cells):
        self = cls._make_wrapper_subclass(
            cls, cells.shape, cells.stride(), cells.storage_offset(), dtype=cells.dtype, device=GPU
        )
        self.cells = cells
        return self

    @classmethod
    def __torch_dispatch__(cls, *_):
        raise RuntimeError("a tensor outlived its simulated GPU")


class Uploads(TorchFunctionMode):
    """`torch.tensor` never shows its data to the dispatcher when asked for "meta"."""

    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if func is torch.tensor and kwargs.get("device") == GPU:
            return func(*args, **{**kwargs, "device": HOST}).to(GPU)
        return func(*args, **kwargs)


class SimulatedGpu(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.launches = self.waits = self.largest = 0
        self.dtypes = set()

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        kwargs, name = kwargs or {}, func.overloadpacket.__name__
        tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, torch.Tensor)]
        there = any(isinstance(tensor, OnGpu) for tensor in tensors)
        if there and any(not isinstance(t, OnGpu) and t.dim() for t in tensors):
            raise RuntimeError(f"{name} was given tensors on two devices")
        stays = kwargs["device"] == GPU if kwargs.get("device") else there
        if not (there or stays):
            return func(*args, **kwargs)

        masked = name.startswith("index") and any(t.dtype == torch.bool for t in tensors[1:])
        unsized = name == "repeat_interleave" and not kwargs.get("output_size")
        self.launches += not func.is_view
        self.waits += (
            masked or unsized or (there != stays if name == "_to_copy" else name in WAITING)
        )
        kwargs = {**kwargs, "device": HOST} if kwargs.get("device") else kwargs
        inner_args, inner_kwargs = tree_map_only(OnGpu, lambda t: t.cells, (args, kwargs))
        result = func(*inner_args, **inner_kwargs)
        if name.endswith("_") and not name.startswith("__"):
            return args[0]
        return tree_map_only(torch.Tensor, self._wrap, result) if stays else result

    def _wrap(self, cells):
        self.dtypes.add(cells.dtype)
        self.largest = max(self.largest, cells.numel())
        return OnGpu(cells)

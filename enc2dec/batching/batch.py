"""A batch as tensors, with its masks in each consumer's convention."""

from collections.abc import Callable
from dataclasses import InitVar, dataclass, replace
from typing import TYPE_CHECKING, Self
from weakref import WeakKeyDictionary

import torch
from torch import Tensor

from enc2dec.batching.collate import FIELDS, Arrays
from enc2dec.batching.layout import PLAIN, Layout
from enc2dec.display import Pictured
from enc2dec.tokenization import Tokenizer
from enc2dec.vocab import IGNORE_INDEX

Tokenizers = tuple[Tokenizer, Tokenizer]
_labels: "WeakKeyDictionary[Batch, Tokenizers | None]" = WeakKeyDictionary()
"""Kept beside the batches, not in them, so that copying or saving one takes only its tensors."""


@dataclass(frozen=True, eq=False)
class Batch(Pictured):
    """All int64. In the plain layout they are [rows, width], and padded on the right."""

    src: Tensor
    """What the encoder reads."""
    trg_in: Tensor
    """<start> and the tokens, which the decoder reads."""
    trg_out: Tensor
    """The tokens and <end>, which it must predict."""
    src_lengths: Tensor
    trg_lengths: Tensor
    indices: Tensor
    """[rows]: where each pair is in the corpus."""
    if TYPE_CHECKING:
        layout: Layout = PLAIN
    else:  # not a field, so that code which walks a plain batch finds tensors and nothing else
        layout: InitVar[Layout] = PLAIN

        def __post_init__(self, layout: Layout) -> None:
            if layout != PLAIN:
                object.__setattr__(self, "layout", layout)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        tensors = {name: torch.from_numpy(getattr(arrays, name)) for name in FIELDS}
        return cls(**tensors, layout=arrays.layout)

    def to(self, device: str | torch.device, non_blocking: bool = False) -> Self:
        return self._each(lambda tensor: tensor.to(device, non_blocking=non_blocking))

    def pin_memory(self) -> Self:
        """What a DataLoader with pin_memory=True calls."""
        return self._each(lambda tensor: tensor.pin_memory())

    @property
    def batch_first(self) -> Self:
        """The same batch as [rows, width], whichever way it lies."""
        if not self.layout.time_major:
            return self
        src, trg_in, trg_out = (ids.T.contiguous() for ids in (self.src, self.trg_in, self.trg_out))
        layout = replace(self.layout, time_major=False)
        turned = replace(self, src=src, trg_in=trg_in, trg_out=trg_out, layout=layout)
        return turned._labelled(self.tokenizers)

    @property
    def src_mask(self) -> Tensor:
        """Shaped like `src`: True on real tokens. It comes from lengths, as pad may be <end>."""
        return self._mask(self.src, self.src_lengths, self.layout.src_left)

    @property
    def trg_mask(self) -> Tensor:
        """Shaped like `trg_out`: True on real tokens, which the loss should score."""
        return self._mask(self.trg_out, self.trg_lengths, self.layout.trg_left)

    def for_torch(self) -> dict[str, Tensor]:
        """The mask arguments of `nn.Transformer(batch_first=not time_major)`. True means ignore."""
        src_padding, trg_padding = ~self.src_mask, ~self.trg_mask
        if self.layout.time_major:  # its padding masks are [rows, width] either way
            src_padding, trg_padding = src_padding.T.contiguous(), trg_padding.T.contiguous()
        steps = torch.arange(trg_padding.shape[1], device=trg_padding.device)
        future = steps > steps[:, None]
        if self.layout.trg_left:
            # A leading pad may look at nothing. Given booleans, torch's inference path makes that
            # NaN, which the next layer spreads to real tokens. Given floats, it makes it zero.
            trg_padding, future = _additive(trg_padding), _additive(future)
        return {
            "src_key_padding_mask": src_padding,
            "tgt_key_padding_mask": trg_padding,
            "memory_key_padding_mask": src_padding,
            "tgt_mask": future,
        }

    def for_transformers(self) -> dict[str, Tensor]:
        """The arguments of a transformers seq2seq model: 1 means keep, and -100 is not scored.

        They are [rows, width] in any layout, since those models take nothing else.
        """
        batch = self.batch_first
        trg_mask = batch.trg_mask
        return {
            "input_ids": batch.src,
            "attention_mask": batch.src_mask.long(),
            "decoder_input_ids": batch.trg_in,
            "decoder_attention_mask": trg_mask.long(),
            "labels": batch.trg_out.masked_fill(~trg_mask, IGNORE_INDEX),
        }

    def _each(self, change: Callable[[Tensor], Tensor]) -> Self:
        tensors = {name: change(getattr(self, name)) for name in FIELDS}
        return type(self)(**tensors, layout=self.layout)._labelled(self.tokenizers)

    @property
    def tokenizers(self) -> Tokenizers | None:
        """Its loader's, with which a notebook names and colours the ids."""
        return _labels.get(self)

    def _labelled(self, tokenizers: Tokenizers | None) -> Self:
        _labels[self] = tokenizers
        return self

    def _mask(self, ids: Tensor, lengths: Tensor, left: bool) -> Tensor:
        time_major = self.layout.time_major
        steps = torch.arange(ids.shape[0 if time_major else 1], device=ids.device)
        if left:
            steps = steps.flip(0)
        return steps[:, None] < lengths if time_major else steps < lengths[:, None]


def _additive(ignored: Tensor) -> Tensor:
    return torch.zeros_like(ignored, dtype=torch.float32).masked_fill_(ignored, -torch.inf)

"""A batch as tensors, with its masks in each consumer's convention."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from enc2dec.batching.collate import Arrays
from enc2dec.vocab import IGNORE_INDEX


@dataclass(frozen=True, eq=False)
class Batch:
    """All int64, and padded on the right."""

    src: Tensor
    """[rows, source width]: what the encoder reads."""
    trg_in: Tensor
    """[rows, target width]: <start> and the tokens, which the decoder reads."""
    trg_out: Tensor
    """[rows, target width]: the tokens and <end>, which it must predict."""
    src_lengths: Tensor
    trg_lengths: Tensor
    indices: Tensor
    """[rows]: where each pair is in the corpus."""

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(**{name: torch.from_numpy(array) for name, array in vars(arrays).items()})

    def to(self, device: str | torch.device) -> Self:
        return type(self)(**{name: tensor.to(device) for name, tensor in vars(self).items()})

    @property
    def src_mask(self) -> Tensor:
        """True on real tokens. It comes from the lengths, since a pad id may also be <end>."""
        return _within(self.src_lengths, self.src.shape[1])

    @property
    def trg_mask(self) -> Tensor:
        """True on real tokens, which are the ones that the loss should score."""
        return _within(self.trg_lengths, self.trg_in.shape[1])

    def for_torch(self) -> dict[str, Tensor]:
        """The mask arguments of `nn.Transformer(batch_first=True)`, where True means ignore."""
        steps = torch.arange(self.trg_in.shape[1], device=self.trg_in.device)
        src_padding = ~self.src_mask
        return {
            "src_key_padding_mask": src_padding,
            "tgt_key_padding_mask": ~self.trg_mask,
            "memory_key_padding_mask": src_padding,
            "tgt_mask": steps > steps[:, None],
        }

    def for_transformers(self) -> dict[str, Tensor]:
        """The arguments of a transformers seq2seq model: 1 means keep, and -100 is not scored."""
        trg_mask = self.trg_mask
        return {
            "input_ids": self.src,
            "attention_mask": self.src_mask.long(),
            "decoder_input_ids": self.trg_in,
            "decoder_attention_mask": trg_mask.long(),
            "labels": self.trg_out.masked_fill(~trg_mask, IGNORE_INDEX),
        }


def _within(lengths: Tensor, width: int) -> Tensor:
    return torch.arange(width, device=lengths.device) < lengths[:, None]

"""`collate.gather` in torch, for rows that stay on a device.

The host knows every batch's shape from the plan, so it never has to ask the device anything. The
ids are sent once, an epoch's order is sent when it begins, and a batch is then only launched.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from enc2dec.batching.batch import Batch
from enc2dec.batching.collate import FIELDS, Arrays
from enc2dec.batching.plan import EpochPlan
from enc2dec.batching.rows import Lane, Rows
from enc2dec.batching.sequences import Sequences
from enc2dec.devices import explained
from enc2dec.ragged import Ints


class ResidentRows:
    def __init__(self, rows: Rows, device: torch.device) -> None:
        self.device, self.layout = device, rows.layout
        with explained(device):
            self.src, self.trg = _ResidentLane(rows.src, device), _ResidentLane(rows.trg, device)
            self.indices = _send(rows.indices, device)

    def batches(self, plan: EpochPlan) -> Iterator[Batch]:
        order = _send(plan.batches.ids, self.device)
        spans = pairwise(plan.batches.offsets.tolist())
        shapes = zip(spans, plan.src_width.tolist(), plan.trg_width.tolist(), strict=True)
        for (start, stop), src_width, trg_width in shapes:
            yield self.gather(order[start:stop], src_width, trg_width)

    def gather(self, chosen: Tensor, src_width: int, trg_width: int) -> Batch:
        src_lengths, (src,) = self.src.padded(chosen, src_width, shifts=(0,))
        trg_lengths, (trg_in, trg_out) = self.trg.padded(chosen, trg_width, shifts=(0, 1))
        if self.layout.time_major:
            src, trg_in, trg_out = (ids.T.contiguous() for ids in (src, trg_in, trg_out))
        indices = self.indices.index_select(0, chosen)
        return Batch(src, trg_in, trg_out, src_lengths, trg_lengths, indices, self.layout)


def collate_on(device: torch.device, sequences: Sequences, plan: EpochPlan, number: int) -> Arrays:
    """One batch, gathered on a device and fetched back to be drawn or printed."""
    count, src_width, trg_width = plan.shape(number)
    rows = ResidentRows(Rows.of(sequences, plan.fit, plan.batches[number]), device)
    batch = rows.gather(torch.arange(count, device=device), src_width, trg_width)
    fetched = {name: getattr(batch, name).cpu().numpy() for name in FIELDS}
    return Arrays(**fetched, layout=rows.layout)


class _ResidentLane:
    def __init__(self, lane: Lane, device: torch.device) -> None:
        self.pad, self.left = lane.pad, lane.left
        self.ids, self.starts = _send(lane.ids, device), _send(lane.starts, device)
        self.lengths = _send(lane.lengths, device)
        self.columns = torch.arange(int(lane.widths.max()), device=device)

    def padded(
        self, chosen: Tensor, width: int, shifts: tuple[int, ...]
    ) -> tuple[Tensor, list[Tensor]]:
        lengths, starts = self.lengths.index_select(0, chosen), self.starts.index_select(0, chosen)
        columns = self.columns[:width]
        if self.left:
            gaps = width - lengths
            starts, padding = starts - gaps, columns < gaps[:, None]
        else:
            padding = columns >= lengths[:, None]
        cells = (starts[:, None] + columns).view(-1)
        tensors = [self.ids[shift:].index_select(0, cells).view_as(padding) for shift in shifts]
        return lengths, [ids.long().masked_fill_(padding, self.pad) for ids in tensors]


def _send(array: Ints, device: torch.device) -> Tensor:
    tensor = torch.from_numpy(np.ascontiguousarray(array))
    if device.type == "cuda":  # only a copy from pinned memory lets the host carry on
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)

"""What `nn.MultiheadAttention` allocates, with the plain kernel and with each fused one."""

from dataclasses import dataclass

from enc2dec.memory.paper.layers import (
    activation,
    as_float,
    cast,
    contiguous,
    dropout,
    like,
    linear,
    project,
    reordered,
    scale,
    view,
)
from enc2dec.memory.paper.tape import BOOL, FP32, HALF, B, Paper, Size, Tape
from enc2dec.memory.spec import ModelSpec


@dataclass(frozen=True)
class Attention:
    tape: Tape
    spec: ModelSpec
    queries: Size
    keys: Size
    causal: bool = False
    batch_first: bool = True

    def __call__(self, x: Paper, memory: Paper | None = None) -> Paper:
        tape, d, cells = self.tape, self.spec.d_model, B * self.queries
        _future = tape.new(self.keys * self.keys, FP32, "attention") if self.causal else None
        q, k, v = self._project(x, memory)
        # Padding is masked for every head; with the causal mask added, for every query too.
        heads = 1 if tape.is_one(B) and not self.causal else self.spec.heads
        mask_rows = B * heads * (self.queries if self.causal else 1)
        mask = tape.new(mask_rows * self.keys, FP32, "attention")
        if not self._fused:
            mixed = contiguous(self._plain(q, k, v, mask))
        elif tape.cuda:
            mixed = self._efficient(q, k, v, mask, mask_rows)
        else:
            mixed = self._flash(q, k, v, mask)
        del q, k, v
        result = linear(mixed, cells, d, d)
        return reordered(result) if self._transposed(self.queries) else result

    @property
    def _fused(self) -> bool:
        spec = self.spec
        if spec.attention == "plain":
            return False
        if self.tape.cuda:  # its kernel reads each head 16 bytes at a time
            return spec.d_model // spec.heads * self.tape.compute % 16 == 0
        return spec.attention == "efficient" or not spec.dropout

    def _transposed(self, width: Size) -> bool:
        """The module works with time first, and so copies what comes with rows first."""
        return self.batch_first and not self.tape.is_one(B, width)

    def _project(self, x: Paper, memory: Paper | None) -> list[Paper]:
        tape, d = self.tape, self.spec.d_model
        weight, bias = tape.parameter(3 * d * d), tape.parameter(3 * d)
        copy = self._transposed(self.queries)
        if memory is None:
            return self._unpack(project(x, x.size * 3, weight, bias, copy=copy), x.size, 3)
        (q_weight, kv_weight), (q_bias, kv_bias) = _split(weight), _split(bias)
        q = project(x, x.size, q_weight, q_bias, copy=copy)
        kv = project(memory, memory.size * 2, kv_weight, kv_bias, copy=self._transposed(self.keys))
        return [q, *self._unpack(kv, memory.size, 2)]

    def _unpack(self, packed: Paper, size: Size, count: int) -> list[Paper]:
        if not (self.tape.is_one(B) and self.tape.is_one(self.keys)):
            packed = scale(packed)  # a copy, and another on the way back
        return [self.tape.record(view(packed, size), [packed]) for _ in range(count)]

    def _plain(self, q: Paper, k: Paper, v: Paper, mask: Paper) -> Paper:
        """Every head's weights exist in full, and in fp32 whatever the precision."""
        tape, half = self.tape, self.tape.compute == HALF
        _mask = like(mask, HALF) if half else None
        q, k, v = as_float(q), as_float(k), as_float(v)
        scaled = [scale(q), scale(k)]
        size = B * self.spec.heads * self.queries * self.keys
        scores = tape.record(tape.new(size, FP32, "attention"), scaled, saved=scaled)
        weights = activation(scores)
        like(scores, BOOL)  # to find rows that are masked throughout
        del scores
        weights = dropout(weights, self.spec.dropout)
        _returned = like(weights, HALF) if half else None
        return cast(tape.record(like(q), [v, weights], saved=[v, weights]), tape.compute)

    def _flash(self, q: Paper, k: Paper, v: Paper, mask: Paper) -> Paper:
        """The CPU's fused kernel works a tile at a time, and saves one number for each query."""
        tape, half = self.tape, self.tape.compute == HALF
        mask = like(mask, HALF) if half else mask
        result, totals = like(q), tape.new(B * self.spec.heads * self.queries, FP32, "attention")
        tile = self.queries.variant(" query tile") * self.keys.variant(" key tile")
        itemsize, slots = FP32 + HALF * half, [q.slot, k.slot, v.slot]
        tape.new(tile, itemsize, "attention")

        def backward(gradient: Paper) -> list[Paper]:
            gradients = list(map(tape.gradient_for, slots))
            _copy = None if tape.is_one(B, self.queries) else like(gradient)
            tape.new(tile * 2, itemsize, "attention")
            return gradients

        return tape.record(result, [q, k, v], [q, k, v, mask, result, totals], backward)

    def _efficient(self, q: Paper, k: Paper, v: Paper, mask: Paper, mask_rows: Size) -> Paper:
        """CUDA's kernel pads the mask and its totals, and gives a result with rows first."""
        tape, copy = self.tape, not self.tape.is_one(B, self.queries)
        _mask = like(mask, HALF) if tape.compute == HALF else None
        padded = tape.new(mask_rows * self.keys.variant(" by 8"), tape.compute, "attention")
        totals = tape.new(B * self.spec.heads * self.queries.variant(" by 32"), FP32, "attention")
        result, slots = like(q), [q.slot, k.slot, v.slot]

        def backward(gradient: Paper) -> list[Paper]:
            _copy = like(gradient) if copy else None
            gradients = list(map(tape.gradient_for, slots))
            like(gradient, FP32)  # the queries' gradient is summed here first
            return gradients

        tape.record(result, [q, k, v], [q, k, v, padded, result, totals], backward)
        return contiguous(result) if copy else result


def _split(packed: Paper) -> tuple[Paper, Paper]:
    """The queries' third of a parameter, and the rest. Their gradients are joined in one go."""
    third, tape = Size(packed.size.count // 3), packed.tape
    return tape.record(view(packed, third), []), tape.record(view(packed, third * 2), [packed])

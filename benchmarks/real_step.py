"""The peak of live tensor bytes in a real training step, as PyTorch's profiler saw it."""

from itertools import accumulate
from typing import Any

import torch
from torch import nn
from torch.profiler import ProfilerActivity, profile

from enc2dec import ModelSpec


def build(spec: ModelSpec) -> nn.ModuleList:
    layers = (spec.encoder_layers, spec.decoder_layers, spec.d_ff, spec.dropout)
    return nn.ModuleList(
        [
            nn.Embedding(spec.src_vocab_size, spec.d_model),
            nn.Embedding(spec.trg_vocab_size, spec.d_model),
            nn.Transformer(spec.d_model, spec.heads, *layers, batch_first=True),
            nn.Linear(spec.d_model, spec.trg_vocab_size),
        ]
    )


def measure(spec: ModelSpec, rows: int, src_len: int, trg_len: int) -> int:
    src_embedding, trg_embedding, transformer, output = model = build(spec)
    optimiser = torch.optim.Adam(model.parameters())
    src, trg = (torch.ones(rows, length, dtype=torch.int64) for length in (src_len, trg_len))
    masks = {
        "src_key_padding_mask": src == 0,
        "memory_key_padding_mask": src == 0,
        "tgt_key_padding_mask": trg == 0,
        "tgt_mask": torch.ones(trg_len, trg_len, dtype=torch.bool).triu(1),
    }

    def loss() -> torch.Tensor:
        logits = output(transformer(src_embedding(src), trg_embedding(trg), **masks))
        return nn.functional.cross_entropy(logits.flatten(0, 1), trg.flatten())

    def step() -> None:
        torch.autograd.backward(loss())
        optimiser.step()
        optimiser.zero_grad()

    step()  # Adam makes its state in the first step
    with profile(activities=[ProfilerActivity.CPU], profile_memory=True) as profiler:
        step()
    results: Any = profiler.profiler
    events = [e for e in results.kineto_results.events() if e.name() == "[memory]"]
    changes = [event.nbytes() for event in sorted(events, key=lambda event: event.start_ns())]
    state = [tensor for kept in optimiser.state.values() for tensor in kept.values()]
    return int(sum(t.nbytes for t in [*model.parameters(), *state]) + max(accumulate(changes)))

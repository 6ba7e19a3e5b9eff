"""A GRU encoder and decoder, with Luong's global attention on top of the decoder."""

import torch
from torch import Tensor, nn

from enc2dec.config import ModelSettings
from enc2dec.models.transformer import attention_kernel


class GruModel(nn.Module):
    """Cells in a loop, not `nn.GRU`: a cell can step over padding on either side, and on a GPU it
    keeps ordinary tensors where cuDNN keeps a reserve whose size it does not publish."""

    def __init__(self, settings: ModelSettings, src_vocab_size: int, trg_vocab_size: int) -> None:
        super().__init__()
        d, self.attention = settings.d_model, settings.attention
        self.src_embedding = nn.Embedding(src_vocab_size, d)
        self.trg_embedding = nn.Embedding(trg_vocab_size, d)
        self.dropout = nn.Dropout(settings.dropout)
        self.encoder = nn.ModuleList(nn.GRUCell(d, d) for _ in range(settings.encoder_layers))
        self.decoder = nn.ModuleList(nn.GRUCell(d, d) for _ in range(settings.decoder_layers))
        self.attend = nn.MultiheadAttention(d, settings.heads, settings.dropout)
        self.combine = nn.Linear(2 * d, d)
        self.output = nn.Linear(d, trg_vocab_size)

    def forward(self, src: Tensor, trg_in: Tensor, **masks: Tensor) -> Tensor:
        """Of `Batch.for_torch`'s masks, only padding matters: a GRU never sees ahead."""
        # Time comes first in here: [width, rows, d_model].
        memory = self.embed(self.src_embedding, src)
        padding = masks.get("src_key_padding_mask")
        for cell in self.encoder:
            memory = unroll(cell, self.dropout(memory), torch.zeros_like(memory[0]), padding)
        states = self.embed(self.trg_embedding, trg_in)
        padding = masks.get("tgt_key_padding_mask")
        for cell in self.decoder:
            states = unroll(cell, self.dropout(states), memory[-1], padding)
        padding = masks.get("memory_key_padding_mask")
        with attention_kernel(self.attention):
            context, _ = self.attend(states, memory, memory, padding, need_weights=False)
        states = self.combine(torch.cat([states, context], dim=-1)).tanh()
        logits: Tensor = self.output(self.dropout(states).transpose(0, 1).contiguous())
        return logits

    def embed(self, embedding: nn.Embedding, ids: Tensor) -> Tensor:
        vectors: Tensor = embedding(ids.T) * embedding.embedding_dim**0.5
        return vectors


def unroll(cell: nn.Module, inputs: Tensor, state: Tensor, padding: Tensor | None) -> Tensor:
    """Every state of one layer. Padding leaves the state as it was, so the last is a real one."""
    padding = None if padding is None else padding.bool()  # a left-padded target's is 0 or -inf
    states = []
    for step, vectors in enumerate(inputs.unbind()):
        after = cell(vectors, state)
        state = after if padding is None else torch.where(padding[:, step, None], state, after)
        states.append(state)
    return torch.stack(states)

"""PyTorch's `nn.Transformer`, with embeddings, positions and an output layer around it."""

from contextlib import AbstractContextManager, nullcontext

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from enc2dec.config import ModelSettings


def attention_kernel(attention: str) -> AbstractContextManager[object]:
    """PyTorch takes a fused kernel wherever it can, unless it is told not to."""
    return sdpa_kernel(SDPBackend.MATH) if attention == "plain" else nullcontext()


def positions(length: int, width: int, device: torch.device) -> Tensor:
    """[length, width]: sines and cosines in turn, so that no length is too long.

    >>> positions(2, 2, torch.device("cpu")).round(decimals=2)
    tensor([[0.0000, 1.0000],
            [0.8400, 0.5400]])
    """
    column = torch.arange(width, device=device)
    speed, phase = 10000 ** (-(column - column % 2) / width), column % 2 * (torch.pi / 2)
    return (torch.arange(length, device=device)[:, None] * speed).add_(phase).sin_()


class TransformerModel(nn.Module):
    def __init__(self, settings: ModelSettings, src_vocab_size: int, trg_vocab_size: int) -> None:
        super().__init__()
        d, self.attention = settings.d_model, settings.attention
        self.src_embedding = nn.Embedding(src_vocab_size, d)
        self.trg_embedding = nn.Embedding(trg_vocab_size, d)
        self.dropout = nn.Dropout(settings.dropout)
        sizes = (d, settings.heads, settings.d_ff, settings.dropout)
        # The usual encoder, but for nested tensors: they warn, and cannot take left padding.
        encoder = nn.TransformerEncoder(
            nn.TransformerEncoderLayer(*sizes, batch_first=True),
            settings.encoder_layers,
            nn.LayerNorm(d),
            enable_nested_tensor=False,
        )
        self.transformer = nn.Transformer(
            d,
            settings.heads,
            custom_encoder=encoder,
            num_decoder_layers=settings.decoder_layers,
            dim_feedforward=settings.d_ff,
            dropout=settings.dropout,
            batch_first=True,
        )
        self.output = nn.Linear(d, trg_vocab_size)

    def forward(self, src: Tensor, trg_in: Tensor, **masks: Tensor) -> Tensor:
        """`masks` are `nn.Transformer`'s own, as `Batch.for_torch` gives them."""
        with attention_kernel(self.attention):
            states = self.transformer(
                self.embed(self.src_embedding, src),
                self.embed(self.trg_embedding, trg_in),
                tgt_is_causal=False,  # only a hint: without it, torch compares masks to find out
                **masks,
            )
        logits: Tensor = self.output(states)
        return logits

    def embed(self, embedding: nn.Embedding, ids: Tensor) -> Tensor:
        d = embedding.embedding_dim
        vectors: Tensor = self.dropout(
            embedding(ids) * d**0.5 + positions(ids.shape[1], d, ids.device)
        )
        return vectors

"""A tiny decoder-only Transformer: no encoder, and one causal mask over one row of tokens."""

import torch
from torch import Tensor, nn

from enc2dec.models.transformer import positions

WIDTH, HEADS, LAYERS = 64, 4, 2


class DecoderModel(nn.Module):
    """The weights come from `seed` alone: the global random state is neither read nor moved.

    >>> DecoderModel(vocab_size=10)(torch.ones(2, 5).long()).shape
    torch.Size([2, 5, 10])
    """

    def __init__(self, vocab_size: int, seed: int = 0) -> None:
        super().__init__()
        with torch.device("meta"):
            self.embedding = nn.Embedding(vocab_size, WIDTH)
            # torch's "decoder" layer attends to an encoder too. Without that, it is this one.
            self.layers = nn.ModuleList(
                nn.TransformerEncoderLayer(
                    WIDTH, HEADS, 2 * WIDTH, dropout=0.0, batch_first=True, norm_first=True
                )
                for _ in range(LAYERS)
            )
            self.norm = nn.LayerNorm(WIDTH)
            self.output = nn.Linear(WIDTH, vocab_size)
        self.to_empty(device="cpu")
        generator = torch.Generator().manual_seed(seed)
        for name, weights in self.named_parameters():
            if weights.dim() > 1:
                spread = 0.5 if "embedding" in name else 0.05
                nn.init.normal_(weights, std=spread, generator=generator)
            else:  # a bias, or a layer norm's gain
                nn.init.constant_(weights, 0 if "bias" in name else 1)

    def forward(self, x: Tensor) -> Tensor:
        """[rows, width] ids to [rows, width, vocabulary] scores, each for the token after."""
        width = x.shape[1]
        future = torch.ones(width, width, dtype=torch.bool, device=x.device).triu(1)
        states = self.embedding(x) + positions(width, WIDTH, x.device)
        for layer in self.layers:
            states = layer(states, future, is_causal=True)
        logits: Tensor = self.output(self.norm(states))
        return logits

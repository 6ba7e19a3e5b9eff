"""From settings to a model with fresh weights."""

import torch
from torch import nn

from enc2dec.config import ModelSettings
from enc2dec.models.gru import GruModel
from enc2dec.models.transformer import TransformerModel


def build_model(
    settings: ModelSettings,
    src_vocab_size: int,
    trg_vocab_size: int,
    *,
    seed: int = 0,
    device: str | torch.device = "cpu",
) -> nn.Module:
    """The weights come from `seed` alone: the global random state is neither read nor moved.

    >>> model = build_model(ModelSettings(arch="gru", d_model=8, heads=1), 10, 12)
    >>> model(torch.ones(2, 5).long(), torch.ones(2, 3).long()).shape
    torch.Size([2, 3, 12])
    """
    kind = GruModel if settings.arch == "gru" else TransformerModel
    with torch.device("meta"):
        model = kind(settings, src_vocab_size, trg_vocab_size)
    model.to_empty(device=device)
    if settings.tied_embeddings:
        model.output.weight = model.trg_embedding.weight
    if settings.attention == "efficient":
        for module in model.modules():
            if isinstance(module, nn.MultiheadAttention):
                module.dropout = 0.0  # the CPU's fused kernel has none

    generator = torch.Generator(device).manual_seed(seed)
    for name, weights in model.named_parameters():
        if "embedding" in name:
            nn.init.normal_(weights, std=settings.d_model**-0.5, generator=generator)
        elif weights.dim() > 1:
            nn.init.xavier_uniform_(weights, generator=generator)
        else:  # a bias, or a layer norm's gain
            nn.init.constant_(weights, 0 if "bias" in name else 1)
    return model

"""The pipeline's stages for a sharded corpus: a function of one shard, and a way to merge."""

from enc2dec.scale.tokenizers import tokenizers_for

__all__ = ["tokenizers_for"]

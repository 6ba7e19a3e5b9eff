"""The decoder-only counterpart of padded pairs: one stream of tokens, cut into (x, y) windows.

    text -> train and test parts -> a stream of ids for each -> window starts -> batches

Only `loader.py` needs torch.
"""

from enc2dec.batching.blocks.make import make_block_loader, open_blocks
from enc2dec.batching.blocks.text import TextSource
from enc2dec.batching.blocks.windows import Blocks, Part

__all__ = ["Blocks", "Part", "TextSource", "make_block_loader", "open_blocks"]

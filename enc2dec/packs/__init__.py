"""A tokenised corpus on disk, as arrays that are mapped and never read whole.

`manifest.py` and `arrays.py` are the format, `pack.py` reads it and `draft.py` writes it.
"""

from enc2dec.packs.manifest import is_pack
from enc2dec.packs.named import tokenised_for
from enc2dec.packs.pack import Pack, open_pack

__all__ = ["Pack", "is_pack", "open_pack", "tokenised_for"]

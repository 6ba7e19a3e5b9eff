"""Files for other tools. What a format cannot say exactly is refused, never approximated."""

from enc2dec.export.plan import export_plan
from enc2dec.export.tokenizers import export_tokenizer

__all__ = ["export_plan", "export_tokenizer"]

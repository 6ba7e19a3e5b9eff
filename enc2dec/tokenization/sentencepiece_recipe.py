"""SentencePiece as a kind of tokenizer, trained by the real library."""

import base64
import io
import re
from collections.abc import Sequence
from typing import Any

from enc2dec.config import TokenizerSettings
from enc2dec.errors import Enc2DecError, Note, name_lines
from enc2dec.progress import Progress
from enc2dec.text import counted
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.imported.document import Fields, damaged, required
from enc2dec.tokenization.recipes import FromLines
from enc2dec.tokenization.sentencepiece import from_model
from enc2dec.tokenization.whole_lines import encodable
from enc2dec.vocab import END, MASK, MAX_ID, PAD, START, UNK, room_left, special_tokens

LONGEST_LINE, LONGEST_PIECE = 4192, 512
"""The library's own limits: in bytes, and in characters."""
_SPECIALS: dict[str, Any] = {"pad_id": 0, "bos_id": 1, "eos_id": 2, "unk_id": 3}
_SPECIALS |= {"pad_piece": PAD, "bos_piece": START, "eos_piece": END, "unk_piece": UNK}


class SentencePieceRecipe(FromLines):
    library = "SentencePiece"

    def train(
        self,
        texts: Sequence[str],
        settings: TokenizerSettings,
        progress: Progress,
        numbers: Sequence[int] | None = None,
    ) -> Tokenizer:
        """The library's defaults, but with our special tokens, and content to stop early."""
        progress("Training SentencePiece", 0)
        lines = [encodable(text) for text in texts]
        size = settings.size_limit or 0
        model = _train(lines, size, settings)
        notes = []
        numbered = zip(numbers or range(1, len(lines) + 1), lines, strict=True)
        if long := [n for n, line in numbered if len(line.encode()) > LONGEST_LINE]:
            message = f"SentencePiece did not learn from {counted(len(long), 'line')} of over"
            notes.append(
                Note(f"{message} {LONGEST_LINE:,} bytes ({name_lines(long)}).", "long-lines")
            )
        if (reached := len(from_model(model))) < size:
            message = f"Asked for {size:,} tokens and reached {reached:,}"
            notes.append(Note(f"{message}: the text has no more pieces.", "stopped-early"))
        return from_model(model, notes)

    def load(self, fields: Fields) -> Tokenizer:
        try:
            return from_model(base64.b64decode(required(fields, "model", str), validate=True))
        except ValueError:
            raise damaged("model") from None


RECIPE = SentencePieceRecipe()


def _train(lines: list[str], size: int, settings: TokenizerSettings) -> bytes:
    from sentencepiece import SentencePieceTrainer

    model, specials = io.BytesIO(), len(special_tokens(settings.mask))
    try:
        SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=model,
            model_type=settings.model_type or "unigram",
            # It says how many it needs only once the special tokens have fitted.
            vocab_size=min(max(size, specials + 1), MAX_ID),
            hard_vocab_limit=False,
            max_sentencepiece_length=min(settings.max_token_length or 16, LONGEST_PIECE),
            control_symbols=[MASK] if settings.mask else [],
            minloglevel=2,
            **_SPECIALS,
        )
    except (RuntimeError, ValueError) as error:
        if needed := re.search(r"required_chars\. \d+ vs (\d+)", str(error)):
            what = f"{specials} special tokens and {int(needed[1]) - specials:,} characters"
            room_left(size, int(needed[1]), what)
        remedy = f"Give it lines with words, of at most {LONGEST_LINE:,} bytes each."
        reason = str(error).rpartition("] ")[2].strip()[-200:] or "it found no line to use"
        cause = f"SentencePiece cannot learn from this text ({reason})"
        raise Enc2DecError(cause, remedy) from None
    return model.getvalue()

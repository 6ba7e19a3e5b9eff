"""The tokenizers library, at version 0.23 or 1.0, behind the two calls that we need."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from enc2dec.errors import Enc2DecError
from enc2dec.tokenization.imported.document import RESTORE, Fields
from enc2dec.tokenization.whole_lines import encodable

DISGUISE = "~5f0c1e9ab7d2~"
"""Found in no text, and plain ASCII, which a byte-level model leaves as it is."""


class Engine:
    def __init__(self, fields: Fields) -> None:
        import tokenizers

        # Markers, limits and padding are for batching to add, and dropout would make ids random.
        bare = dict.fromkeys(("post_processor", "truncation", "padding"))
        model = {**fields["model"], **({"dropout": None} if "dropout" in fields["model"] else {})}
        text = json.dumps(fields | bare | {"model": model})
        with _explained(f"tokenizers {tokenizers.__version__} cannot use this file", RESTORE):
            library: Any = tokenizers.Tokenizer.from_str(text)
            self._library = library.compile() if hasattr(library, "compile") else library

    def encode(self, lines: Sequence[str]) -> list[list[int]]:
        library, texts = self._library, [encodable(line) for line in lines]
        encode = getattr(library, "encode_batch_fast", library.encode_batch)  # with no offsets
        remedy = "Give it an unknown token that its vocabulary has, or restore its file."
        with _explained("the tokenizer cannot encode this text", remedy):
            return [row.ids for row in encode(texts)]

    def decode(self, ids: list[int]) -> str:
        with _explained("the tokenizer cannot decode these ids", RESTORE):
            text: str = self._library.decode(ids, skip_special_tokens=False)
        return text.replace(DISGUISE, "")

    def vocab(self) -> dict[str, int]:
        ids = sorted(self._library.get_vocab().items(), key=lambda item: item[1])
        return {token.removeprefix(DISGUISE): index for token, index in ids}


@contextmanager
def _explained(cause: str, remedy: str) -> Iterator[None]:
    """Around a call to the library, which raises a bare Exception, or panics."""
    try:
        yield
    except BaseException as error:
        if not (isinstance(error, Exception) or type(error).__name__ == "PanicException"):
            raise
        reason = re.sub(r" at line \d+ column \d+", "", str(error))[:200]
        raise Enc2DecError(f"{cause} ({reason})", remedy) from None


def disguised(fields: Fields, specials: set[str], merges: list[tuple[str, str]]) -> Fields:
    """The same tokenizer with its special tokens respelled, so that no text can match one.

    The library's own switch for this is not enough: T5's model has </s> as an ordinary piece too.
    """

    def respell(token: Any) -> Any:
        return DISGUISE + token if token in specials else token

    model = dict(fields["model"])
    if isinstance(model["vocab"], dict):
        model["vocab"] = {respell(token): index for token, index in model["vocab"].items()}
    else:
        model["vocab"] = [(respell(token), score) for token, score in model["vocab"]]
    if "unk_token" in model:
        model["unk_token"] = respell(model["unk_token"])
    if "merges" in model:
        model["merges"] = [pair for pair in merges if specials.isdisjoint((*pair, "".join(pair)))]
    added = [{**each, "content": respell(each["content"])} for each in fields["added_tokens"]]
    return fields | {"model": model, "added_tokens": added}

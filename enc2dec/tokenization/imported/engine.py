"""The tokenizers library, at version 0.23 or 1.0, behind the two calls that we need."""

import json
import re
from collections.abc import Sequence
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
        try:
            library: Any = tokenizers.Tokenizer.from_str(
                json.dumps(fields | bare | {"model": model})
            )
            self._library = library.compile() if hasattr(library, "compile") else library
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # a panic in Rust is not an Exception
            reason = re.sub(r" at line \d+ column \d+", "", str(error))[:200]
            cause = f"tokenizers {tokenizers.__version__} cannot use this file ({reason})"
            raise Enc2DecError(cause, RESTORE) from None

    def encode(self, lines: Sequence[str]) -> list[list[int]]:
        library = self._library
        encode = getattr(library, "encode_batch_fast", library.encode_batch)  # with no offsets
        try:
            return [row.ids for row in encode([encodable(line) for line in lines])]
        except Exception as error:
            cause = f"the tokenizer cannot encode this text ({str(error)[:200]})"
            raise Enc2DecError(cause, "Give it an unknown token that its vocabulary has.") from None

    def decode(self, ids: list[int]) -> str:
        text: str = self._library.decode(ids, skip_special_tokens=False)
        return text.replace(DISGUISE, "")

    def vocab(self) -> dict[str, int]:
        ids = sorted(self._library.get_vocab().items(), key=lambda item: item[1])
        return {token.removeprefix(DISGUISE): index for token, index in ids}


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

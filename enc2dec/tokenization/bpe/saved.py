"""Checking the fields of a saved BPE, and making it again."""

from typing import Any

from enc2dec.config.styles import BpeRules
from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted
from enc2dec.tokenization.bpe.spelling import SUFFIX
from enc2dec.tokenization.bpe.tokenizer import BpeTokenizer

_RESTORE = "Restore the file, or train the tokenizer again."
_FIELDS = {"merges": list, "alphabet": list, "rules": dict, "mask": bool}


def from_fields(fields: dict[str, Any]) -> BpeTokenizer:
    for name, expected in _FIELDS.items():
        if not isinstance(fields.get(name), expected):
            raise Enc2DecError(f'the field "{name}" is missing or damaged', _RESTORE)
    known = set()
    for symbol in fields["alphabet"]:
        if not isinstance(symbol, str) or len(symbol.removesuffix(SUFFIX)) != 1 or symbol in known:
            cause = f'{quoted(symbol)} in the field "alphabet" is not a character of its own'
            raise Enc2DecError(cause, _RESTORE)
        known.add(symbol)

    merges = []
    for number, merge in enumerate(fields["merges"], start=1):
        match merge:
            case [str(left), str(right)] if {left, right} <= known:
                known.add(left + right)
                merges.append((left, right))
            case _:
                cause = f"merge {number:,}, {quoted(merge)}, does not join two earlier tokens"
                raise Enc2DecError(cause, _RESTORE)
    rules = BpeRules(**fields["rules"])
    return BpeTokenizer(fields["alphabet"], merges, rules=rules, mask=fields["mask"])

"""Reading what `print` shows of tensors, arrays and dicts of them. Nothing is evaluated."""

import re
from typing import Any

import numpy as np

from enc2dec.checks.names import MAX_ENTRIES, ROLES
from enc2dec.checks.options import OPTIONS
from enc2dec.errors import Enc2DecError
from enc2dec.text import counted, quoted

MAX_CHARACTERS = 1_000_000
MAX_AXES = 4
_DIGITS = r"\d{1,40}+"  # never given back, or a long run of them would take quadratic time
_NUMBER = (
    rf"[-+]?(?:(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+]?{_DIGITS})?"
    r"|inf|nan|Infinity|NaN)|[Tt]rue|[Ff]alse"
)
_CALL = r"(?:tensor|array|np\.\w{1,9})\("
_PIECE = rf"(?:(\[)|(\])|(\.\.\.|…)|({_NUMBER})(?![\w.])|([^\s,\[\]]+)|$)"
_CELL = re.compile(rf"[\s,]*+{_PIECE}")
_WRAPPED_CELL = re.compile(rf"(?:[\s,)]|{_CALL}|(?:device|dtype)=[^\s,)]*)*+{_PIECE}")
"""In a list of tensors, or of NumPy's numbers."""
_SETTINGS = "|".join(name for name in (*OPTIONS, "vocab") if not name.endswith("tokenizer"))
_OUTSIDE = re.compile(
    rf"""
    (?P<skip> \#.* | (?<=[\w\]])\[(?:-?\d{{1,9}}|\d{{0,9}}:\d{{0,9}})\]
        | (?:Size|Out|In\ ?|shape\ ?[:=]?\ ?)\(?\[[\d,\ ]*\]
        | \b(?:device|grad_fn|requires_grad|size|shape)=(?:\([\d,\ ]*\)|[^\s,)]*) )
    | dtype=(?P<dtype>[\w.]+)
    | \b(?P<setting>{_SETTINGS})["']?\ *[:=]\ *(?P<value>"[^"\n]*"|'[^'\n]*'|[^\s,)}}]+)
    | (?P<array>\[)(?=[\s\[]{{0,200}}+(?:\]|\.\.\.|(?:{_NUMBER})(?![a-zA-Z_])))
    | (?P<wrapped>\[)(?=\[?{_CALL}\[?-?\d)
    | (?P<word>[^\W\d]\w*)
    """,
    re.VERBOSE,
)
_WRAPPERS = {"tensor", "array", "torch", "np", "numpy", "tf", "longtensor", "print", "batch"}
_PRINT_ALL = (
    'Print it whole, after torch.set_printoptions(profile="full") or '
    "np.set_printoptions(threshold=sys.maxsize), or print a few rows of each tensor, as in src[:4]."
)


def parse_printed(text: str, path: str = "the paste") -> dict[str, Any]:
    """The arrays in a text, each under the name before it, and options such as `eos_index=2`.

    >>> parse_printed("{'labels': tensor([[7, 2]], device='cuda:0')}  eos_index=2")
    {'labels': array([[7, 2]]), 'eos_index': 2}
    """
    if len(text) > MAX_CHARACTERS:
        cause = f"the text is over the limit of {MAX_CHARACTERS:,} characters"
        raise Enc2DecError(cause, "Print fewer rows, or save the batch as a file.", path)
    text = text.replace("\u2212", "-")  # a minus sign that has been through a word processor
    found: dict[str, Any] = {}
    at, label, latest = 0, "", None
    while match := _OUTSIDE.search(text, at):
        at = match.end()
        if word := (match["word"] or "").lower():
            # In "src batch: tensor(", the known name wins. "Decoder input" is a name too.
            if f"{label}_{word}" in ROLES:
                label = f"{label}_{word}"
            elif word in ROLES or not (label in ROLES or word in _WRAPPERS):
                label = word
        elif match["setting"]:
            found[match["setting"]] = _setting(match["setting"], match["value"])
        elif match["dtype"] and latest and "float" in match["dtype"]:
            found[latest] = found[latest].astype(np.float64, copy=False)
        elif match["array"] or (match["wrapped"] and label in ROLES):
            if label in ROLES and label in found:
                line = text.count("\n", 0, at) + 1
                raise Enc2DecError(f"{label} comes twice", "Paste one batch only.", path, line)
            latest = label if label and label not in found else f"tensor {len(found)}"
            found[latest], at = _array(text, match.start(), path, bool(match["wrapped"]))
            label = ""
            if len(found) > MAX_ENTRIES:
                cause = f"there are over {MAX_ENTRIES} tensors here"
                raise Enc2DecError(cause, "Paste one batch only.", path)
    if latest is None:
        remedy = "Paste what print shows for the batch, such as src = tensor([[5, 6, 0]])."
        raise Enc2DecError("there is no tensor here", remedy, path)
    return found


def _setting(name: str, value: str) -> Any:
    if name == "vocab":
        return value[1:-1].split()
    if re.fullmatch(r"-?\d{1,18}", value):
        return int(value)
    return {"true": True, "false": False, "none": None}.get(value.lower(), value.strip("\"'"))


def _array(text: str, start: int, path: str, wrapped: bool) -> tuple[Any, int]:
    """The array whose bracket opens at `start`, and where it ends. Commas are optional."""

    def refuse(cause: str, remedy: str, at: int) -> Enc2DecError:
        return Enc2DecError(cause, remedy, path, text.count("\n", 0, at) + 1)

    open_lists: list[list[Any]] = []
    widths: dict[int, int] = {}
    for match in (_WRAPPED_CELL if wrapped else _CELL).finditer(text, start):
        opening, closing, elided, number, other = match.groups()
        if elided:
            cause = 'print left cells out where it shows "...", and they cannot be checked'
            raise refuse(cause, _PRINT_ALL, match.end())
        if other or len(number or "") > 30 or len(open_lists) > MAX_AXES:
            cause = f"{quoted(other or number or '[')} does not belong in this tensor"
            raise refuse(cause, "Look for a missing ] or a mistyped number.", match.end())
        if opening:
            open_lists.append([])
        elif number:
            open_lists[-1].append(_number(number))
        elif closing:
            row = open_lists.pop()
            if len(row) != (width := widths.setdefault(len(open_lists), len(row))):
                cause = f"this row has {counted(len(row), 'cell')}, but the first has {width:,}"
                raise refuse(cause, "Pad the rows of a tensor to one width.", match.end())
            if not open_lists:
                try:
                    return np.array(row), match.end()
                except ValueError:
                    cause = "this tensor mixes rows and single numbers"
                    raise refuse(cause, "Put each row in brackets.", start) from None
            open_lists[-1].append(row)
    raise refuse("this tensor's [ is never closed", "Copy it to its last ]].", start)


def _number(text: str) -> bool | int | float:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return int(text) if text.lstrip("+-").isdecimal() else float(text)

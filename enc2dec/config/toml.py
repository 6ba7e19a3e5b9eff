"""TOML from someone else's hands: settings, or a lesson."""

import re
import tomllib
from typing import Any

from enc2dec.errors import Enc2DecError
from enc2dec.files import StrPath

MAX_DOTS = 100
"""In a line. tomllib takes quadratic time over a key of many parts."""
MAX_DIGITS = 1000
"""tomllib reads a hexadecimal number of any length, which Python then refuses to print."""
_ENDLESS = re.compile(rf"\b0[box][0-9a-fA-F_]{{{MAX_DIGITS + 1}}}")


def parse_toml(text: str, path: StrPath, remedy: str) -> dict[str, Any]:
    """`remedy` says how this kind of file is written."""
    for number, line in enumerate(text.split("\n"), start=1):
        if line.lstrip().startswith("#"):
            continue
        if line.count(".") > MAX_DOTS:
            other = "Check that it is the right file, and break the line."
            raise Enc2DecError(f"this line has over {MAX_DOTS} dots", other, path, number)
        if _ENDLESS.search(line):
            cause = f"this number has over {MAX_DIGITS:,} digits"
            raise Enc2DecError(cause, "Give a smaller one.", path, number)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        at = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", str(error))
        cause = f"this is not valid TOML ({at[1] if at else error})"
        raise Enc2DecError(cause, remedy, path, int(at[2]) if at else None) from None

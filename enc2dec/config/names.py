"""Telling a Hugging Face model's name from a path, since a setting may hold either."""

import os
import re
from pathlib import Path

from enc2dec.files import StrPath

MODEL_NAME = re.compile(r"([A-Za-z0-9][\w.-]{0,95}/)?[A-Za-z0-9][\w.-]{0,95}", re.ASCII)
# Names hold dots too, as in Qwen2.5-0.5B, but few end as a file's name does.
_FILE = re.compile(r"\.[A-Za-z]{1,6}$|(^|[/._-])(codes|bpecodes|vocab|dict|merges)$")


def is_model_name(text: str, folder: StrPath = "") -> bool:
    """Whether this can only be a model's name, and is not plainly a path.

    >>> [is_model_name(text) for text in ("google-t5/t5-small", "out/tok.json", "./t5", "codes")]
    [True, False, False, False]
    """
    shaped = MODEL_NAME.fullmatch(text) and not _FILE.search(text)
    return bool(shaped) and not os.path.lexists(Path(folder, text.partition("/")[0]))

"""A custom tokenizer, named as module:attribute.

Importing a module runs it. So this is done only for what is typed on the command line, and never
for a name found in a file.
"""

import os
import re

from enc2dec.errors import Enc2DecError
from enc2dec.files.modules import import_object
from enc2dec.tokenization import Tokenizer, load_tokenizer
from enc2dec.tokenization.custom import as_tokenizer


def is_custom(name: str) -> bool:
    """
    >>> is_custom("my.module:Letters"), is_custom("C:/tok.json")
    (True, False)
    """
    return bool(re.fullmatch(r"\w[\w.]*:\w[\w.]*", name)) and not os.path.lexists(name)


def open_tokenizer(name: str) -> Tokenizer:
    """Whatever `load_tokenizer` opens, or an object, or a class or function that makes one."""
    if not is_custom(name):
        return load_tokenizer(name)
    try:
        found = import_object(name)
        if isinstance(found, type) or (callable(found) and not hasattr(found, "encode")):
            found = found()
    except Exception as error:
        cause = f"this custom tokenizer cannot be made ({type(error).__name__}: {error})"
        remedy = "Run from its module's folder, and name something that takes no arguments."
        raise Enc2DecError(cause, remedy, name) from None
    return as_tokenizer(found)

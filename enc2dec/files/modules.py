"""Finding a user's own Python object by its name."""

import sys
from functools import reduce
from importlib import import_module
from typing import Any


def import_object(name: str) -> Any:
    """What module:attribute names. This runs the module, so the name must be trusted.

    >>> import_object("string:digits.isdigit")()
    True
    """
    module, _, attribute = name.partition(":")
    if "" not in sys.path:  # an installed command does not look in the current folder by itself
        sys.path.append("")
    return reduce(getattr, attribute.split("."), import_module(module))

"""A scene as one URL parameter: the format's version, a dot, and its JSON, zipped, in base64.

The whole state is in the link, so a server that has never seen it can open it.
"""

import base64
import json
import re
import zlib
from collections.abc import Mapping
from typing import Any

from enc2dec.classroom.scene import Scene
from enc2dec.config.base import SettingError
from enc2dec.errors import Enc2DecError

PARAMETER = "s"
VERSION = 1
MAX_LENGTH = 6000
"""Proxies commonly refuse a request whose first line is over 8,000 characters."""
MAX_JSON_BYTES = 2**20
MAX_REPAIRS = 10


def write_link(scene: Scene) -> str:
    """
    >>> read_link(write_link(Scene(page="merges", pair=("a", "b"))))[0].pair
    ('a', 'b')
    """
    values = scene.model_dump(exclude_defaults=True)
    text = json.dumps(values, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    packed = base64.urlsafe_b64encode(zlib.compress(text.encode(errors="replace"), 9))
    return f"{VERSION}.{packed.decode().rstrip('=')}"


def shortened(scene: Scene) -> Scene:
    """Without its longest texts, for as long as its link would be too long."""
    while len(write_link(scene)) > MAX_LENGTH:
        sizes = {name: len(str(value)) for name, value in scene.controls.items()}
        longest = max(sizes, key=sizes.__getitem__, default="")
        if scene.pair and len("".join(scene.pair)) >= sizes.get(longest, 0):
            scene = scene.replace(pair=None)
        elif longest:
            scene = scene.replace(controls={n: scene.controls[n] for n in sizes if n != longest})
        else:
            break
        scene = scene.replace(left_behind=sorted({*scene.left_behind, "text"}))
    return scene


def read_link(
    parameter: str, ceilings: Mapping[tuple[str, str], int] | None = None
) -> tuple[Scene, list[str]]:
    """The scene, and a sentence on each value that had to be put back to its default.

    `ceilings` are the most that some settings may be. A link that cannot be read raises an error.
    """
    return repaired(_unpack(parameter), ceilings or {})


def repaired(
    values: dict[str, Any], ceilings: Mapping[tuple[str, str], int]
) -> tuple[Scene, list[str]]:
    """A scene of these fields, from which it deletes whatever no scene can hold."""
    repairs = list[str]()
    for _ in range(MAX_REPAIRS):
        try:
            return _under(ceilings, Scene(**values)), repairs
        except SettingError as error:
            # A lesson's place blames its own field, without the way to it.
            if not (_remove(values, error.key) or _remove(values, "lesson")):
                break
            repairs.append(f"In the link, {error.cause}, so the usual value is used.")
    raise _damaged()


def _under(ceilings: Mapping[tuple[str, str], int], scene: Scene) -> Scene:
    config = scene.config
    for (section, key), most in ceilings.items():
        if (value := getattr(getattr(config, section), key) or 0) > most:
            cause = f"{key} is {value:,}, where this server allows {most:,}"
            raise scene.refuse(f"settings.{section}.{key}", cause, "Lower it.")
    return scene


def _unpack(parameter: str) -> dict[str, Any]:
    # Mail and chat programs take a sentence's last full stop or bracket for part of the link.
    found = re.fullmatch(r"([0-9]{1,6})\.([\w-]+)[\s=.,;:!?)\]>\"']*", parameter, re.ASCII)
    if not found or len(parameter) > 4 * MAX_LENGTH:
        raise _damaged()
    if int(found[1]) != VERSION:
        cause = f"this link has format version {found[1]}, and this enc2dec reads {VERSION}"
        raise Enc2DecError(cause, "Upgrade enc2dec, or ask for the link again.")
    try:
        unzip = zlib.decompressobj()
        text = unzip.decompress(base64.urlsafe_b64decode(found[2] + "=="), MAX_JSON_BYTES)
        values = json.loads(text)
        json.dumps(values, ensure_ascii=False).encode()  # half a surrogate pair is not text
    except (ValueError, zlib.error, RecursionError):
        raise _damaged() from None
    if not (unzip.eof and isinstance(values, dict)):  # at the end, zlib has checked its checksum
        raise _damaged()
    return values


def _remove(values: Any, way: str) -> bool:
    """Delete "a.b.c" from nested tables, or else the last table on the way to it."""
    if not isinstance(values, dict):
        return False
    key, _, rest = (way, "", "") if way in values else way.partition(".")
    if key not in values:
        return False
    if not (rest and _remove(values[key], rest)):
        del values[key]
    return True


def _damaged() -> Enc2DecError:
    cause = "this link is damaged, perhaps cut short on its way"
    return Enc2DecError(cause, "Copy the whole of it, or ask for it again.")

"""Damage to a file: mostly within its structure, since a checksum or a parser stops the rest."""

import io
import json
import re
import tomllib
import zipfile
from contextlib import suppress
from random import Random

import tomli_w

from benchmarks.fuzz.trees import NUMBERS, TEXTS, mutate_tree

MAX_BYTES = 2**19
_FIGURES = [*(str(number).encode() for number in NUMBERS), b"9" * 5000, b"0x" + b"f" * 5000]
_MARKS = [
    *(text.encode("utf-8", "surrogatepass") for text in TEXTS),
    *(bytes([byte]) for byte in b"\t\r\x1a\x85\xe9\xff\"',;|.:=#&<>[]{}"),
    *(
        b"\r\n",
        b"\xef\xbb\xbf",
        b"```\n",
        b"\\ud83d",
        b"&#0;",
        b"&x;",
        b"<![CDATA[",
        b"<!--",
        b"<?",
    ),
]
# Lines, tags, strings, words, and single characters.
_UNITS = [rb".*\n", rb"<[^<>]{0,200}>", rb'"[^"\n]{0,200}"', rb"\w+", rb"\W"]


def mutate(random: Random, data: bytes) -> bytes:
    for _ in range(random.choice([1, 1, 1, 2, 2, 3, 6])):
        inside = _mutate_inside(random, data) if random.random() < 0.75 else None
        data = (inside or random.choice([_bytes, _number, _unit, _unit])(random, data))[:MAX_BYTES]
    return data


def zipped(members: dict[str, bytes]) -> bytes:
    """With no date in it, so that a seed always gives the same bytes."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return stream.getvalue()


def unzipped(data: bytes) -> dict[str, bytes]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def _mutate_inside(random: Random, data: bytes) -> bytes | None:
    """By the first structure that it has. Earlier damage may have left it none."""
    for structure in (_zip, _json, _json_lines, _safetensors, _toml):
        with suppress(Exception):
            return structure(random, data)
    return None


def _zip(random: Random, data: bytes) -> bytes:
    members = unzipped(data)
    name = random.choice(sorted(members))
    if random.random() < 0.9:
        members[name] = mutate(random, members[name])
    else:
        members[_unit(random, name.encode()).decode("latin-1")[:200]] = members.pop(name)
    return zipped(members)


def _json(random: Random, data: bytes) -> bytes:
    return json.dumps(mutate_tree(random, json.loads(data))).encode()


def _json_lines(random: Random, data: bytes) -> bytes:
    lines = data.splitlines()
    at = random.randrange(len(lines))
    return b"\n".join([*lines[:at], _json(random, lines[at]), *lines[at + 1 :], b""])


def _safetensors(random: Random, data: bytes) -> bytes:
    end = 8 + int.from_bytes(data[:8], "little")
    header = _json(random, data[8:end])
    return len(header).to_bytes(8, "little") + header + data[end:]


def _toml(random: Random, data: bytes) -> bytes:
    return tomli_w.dumps(mutate_tree(random, tomllib.loads(data.decode()))).encode()


def _bytes(random: Random, data: bytes) -> bytes:
    at, size = random.randint(0, len(data)), random.choice([1, 1, 1, 2, 4, 8])
    edge = bytes([random.choice(b"\0\1\x7f\x80\xff")]) * size
    flipped = bytes(byte ^ 1 << random.randrange(8) for byte in data[at : at + 1])
    new = random.choice([random.randbytes(size), edge, flipped, flipped])
    removed = random.choice([len(new)] * 8 + [0, 2 * size, len(data)])
    return data[:at] + new + data[at + removed :]


def _number(random: Random, data: bytes) -> bytes:
    start, stop = _span(random, data, rb"\d+")
    return data[:start] + random.choice(_FIGURES) + data[stop:]


def _unit(random: Random, data: bytes) -> bytes:
    """A long run of one thing is what shows a pattern that takes quadratic time."""
    pattern = random.choice(_UNITS)
    start, stop = _span(random, data, pattern)
    own, other = data[start:stop], data[slice(*_span(random, data, pattern))]
    mark = random.choice(_MARKS)
    new = random.choice([b"", other, own + other, own.upper(), mark, mark + own, own + mark])
    if random.random() < 0.04:
        new = random.choice([own, mark, own + other]) or mark
        new *= min(random.choice([30, 1200, 100_000]), MAX_BYTES // 2 // (len(new) or 1))
    return data[:start] + new + data[stop:]


def _span(random: Random, data: bytes, pattern: bytes) -> tuple[int, int]:
    # Formats are told from their first bytes, so those get more than their share.
    at = random.randint(0, len(data)) if random.random() < 0.9 else 0
    at = max(data.rfind(b"\n", 0, at) + 1, at - 200) if pattern.endswith(b"n") else at
    found = re.compile(pattern).search(data, at, at + 1000)
    return found.span() if found else (at, at)

"""A saved batch. No format is unpickled: a .pt file is read for its weights only."""

import io
import re
import zipfile
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import numpy as np

from enc2dec.checks.printed import parse_printed
from enc2dec.errors import Enc2DecError
from enc2dec.files import StrPath, decode_document, parse_json, read_bytes
from enc2dec.text import byte_size, quoted

MAX_BYTES = 16 * 2**20
MAX_UNPACKED = 64 * 2**20
_SAVE = "Save a plain dict of tensors, as in torch.save(dict(batch), path)."


def read_batch(path: StrPath) -> Any:
    """What `check_batch` takes, from .json, .npz, .safetensors, .pt or a print saved as text."""
    return parse_batch(read_bytes(path, MAX_BYTES), str(path))


def parse_batch(data: bytes, path: str) -> Any:
    if not data:
        raise Enc2DecError("the file is empty", "Save the batch again.", path)
    read = _reader(data, path)
    if read in (_text, _json):
        return read(data, path)
    try:
        return read(data, path)
    except Enc2DecError:
        raise
    except Exception as error:  # each library has its own many ways to say that a file is damaged
        cause = f"the file is damaged, or is not a batch ({quoted(str(error), 100)})"
        raise Enc2DecError(cause, "Save the batch again.", path) from None


def _reader(data: bytes, path: str) -> Callable[[bytes, str], Any]:
    """By its content first, since a name may say anything."""
    suffix = PurePath(path).suffix.lower()
    if data.startswith(b"PK"):
        return _archive
    if data.startswith(b"\x80"):
        cause = "this is a pickle, or a .pt of the old kind, and opening it could run code"
        raise Enc2DecError(cause, _SAVE, path)
    if data.startswith(b"\x93NUMPY"):
        remedy = "Save them all, as in np.savez(path, src=src, trg_in=trg_in, trg_out=trg_out)."
        raise Enc2DecError("a .npy file holds one array, not a batch", remedy, path)
    if data[4:9] == b"\0\0\0\0{" or suffix == ".safetensors":
        return _safetensors
    if suffix in (".npz", ".pt", ".pth"):
        return _archive
    return _json if suffix == ".json" else _text


def _text(data: bytes, path: str) -> Any:
    return parse_printed(decode_document(data, path), path)


def _json(data: bytes, path: str) -> Any:
    remedy = "Write one batch with json.dump, after .tolist(). Name a printed one .txt."
    return parse_json(decode_document(data, path), path, remedy)


def _safetensors(data: bytes, path: str) -> Any:
    from safetensors.numpy import load

    try:
        return load(data)
    except KeyError:  # bfloat16, which NumPy lacks
        from safetensors.torch import load as load_with_torch

        return load_with_torch(data)


def _archive(data: bytes, path: str) -> Any:
    members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    if sum(member.file_size for member in members) > MAX_UNPACKED:
        cause = f"unpacked, the file is over the limit of {byte_size(MAX_UNPACKED)}"
        remedy = "Save one batch. If it is a slice of a larger tensor, .clone() it first."
        raise Enc2DecError(cause, remedy, path)
    from_torch = any(member.filename.endswith("data.pkl") for member in members)
    return (_pt if from_torch else _npz)(data, path)


def _npz(data: bytes, path: str) -> Any:
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        try:
            loaded = dict(arrays)
        except ValueError as error:
            if "allow_pickle" not in str(error):
                raise
            cause = (
                "it holds Python objects, such as unpadded rows, and opening them could run code"
            )
            raise Enc2DecError(cause, "Save padded arrays of numbers, one a name.", path) from None
    words = {name: a.tolist() for name, a in loaded.items() if np.asarray(a).dtype.kind == "U"}
    return loaded | words


def _pt(data: bytes, path: str) -> Any:
    import pickle

    import torch

    try:
        return torch.load(io.BytesIO(data), map_location="cpu", weights_only=True)
    except pickle.UnpicklingError as error:
        kind = re.search(r"GLOBAL (\S+)", str(error))
        held = quoted(kind[1]) if kind else "an object"
        cause = f"it holds {held} besides tensors, and opening that could run code"
        raise Enc2DecError(cause, _SAVE, path) from None

"""A small corpus with the usual blemishes, and ways to compare packs and loaders."""

import warnings

from enc2dec import Enc2DecWarning, sample_corpus
from enc2dec.batching.collate import FIELDS


def write_pairs(path, count=120):
    """A header and a blank row move lines away from rows. One side is empty, and one is long."""
    rows = [f"{pair.src}\t{pair.trg}" for pair in list(sample_corpus())[:count]]
    rows[7:7] = ["", "alone\t", "go <end> now 🦉\t" + "encore " * 150]
    path.write_text("\n".join(["en\tfr", *rows, ""]), encoding="utf-8")
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def two_epochs(make, *arguments, **options):
    with warnings.catch_warnings(action="ignore", category=Enc2DecWarning):
        loader = make(*arguments, **options)
    tensors = [getattr(batch, name) for _ in range(2) for batch in loader for name in FIELDS]
    return [(tensor.dtype, tensor.tolist()) for tensor in tensors], loader.notes

"""Settling the special ids: what the caller said, then the tokenizer, then what the batch shows."""

from dataclasses import dataclass, replace

import numpy as np

from enc2dec.checks.arrays import among
from enc2dec.checks.conventions import Convention, Tensors, detect
from enc2dec.checks.masks import hidden_ids
from enc2dec.checks.names import Given
from enc2dec.checks.options import Options
from enc2dec.checks.words import Words
from enc2dec.vocab import IGNORE_INDEX

_OPTIONS = {"pad": "padding_index", "bos": "bos_index", "eos": "eos_index", "unk": "unk_index"}


@dataclass(frozen=True)
class Side:
    """One vocabulary's special ids. What is not known, or does not exist, is None."""

    pad: int | None = None
    bos: int | None = None
    eos: int | None = None
    unk: int | None = None
    size: int | None = None
    words: Words | None = None

    @property
    def pads_with_end(self) -> bool:
        return self.pad is not None and self.pad == self.eos


@dataclass(frozen=True)
class Reading:
    """How the batch's ids are understood."""

    convention: str
    src: Side
    trg: Side
    starts: tuple[int, ...]
    """What the decoder may rightly read first. With none, that cannot be checked."""
    ignore: int | None
    """What the loss ignores, or None if nothing says."""
    guessed: tuple[str, ...]
    """The roles that neither the caller nor a tokenizer gave."""

    @property
    def sentences(self) -> list[str]:
        ids = {role: getattr(self.trg, role) for role in self.guessed}
        listed = ", ".join(f"{_OPTIONS[r]}={i}" for r, i in ids.items() if i is not None)
        known = "" if self.convention == "custom" else f", as in {self.convention}"
        sentences = [f"Assumed {listed}{known}."] if listed else []
        if self.ignore is None:
            sentences.append("Assumed that the loss skips padding: give ignore_index to check it.")
        return sentences


def settle(given: Given, ids: Tensors, options: Options) -> Reading:
    words = options.tokenizer
    stated = dict(words.special) if words else {}
    stated |= {r: i for r, name in _OPTIONS.items() if (i := getattr(options, name)) is not None}
    src_hidden, trg_hidden = hidden_ids(given, ids, options)
    found = detect(ids, trg_hidden if len(trg_hidden) else src_hidden, stated, options.convention)
    guessed = tuple(role for role in _OPTIONS if role not in stated)
    start = None if found.start == found.pad else found.start
    marked = any(among(cells, start, found.eos).any() for cells in ids.values())
    if not (marked or options.convention or "eos" in stated or "bos" in stated):
        found = Convention("custom", found.pad, bos=None, eos=None, unk=stated.get("unk"))
    size = options.vocab_size or (words.size if words else None)
    src = trg = Side(found.pad, found.bos, found.eos, found.unk, size, words)

    if own := options.src_tokenizer:
        src = Side(**own.special, size=own.size, words=own)
    elif "pad" in guessed and len(np.unique(src_hidden)) == 1 and len(trg_hidden):
        pad = int(src_hidden[0])  # each side may have a vocabulary of its own
        src = src if pad == trg.pad else Side(pad)
    if options.src_padding_index not in (None, src.pad):
        src = Side(options.src_padding_index, size=src.size, words=src.words)
    src = replace(src, size=options.src_vocab_size or src.size)

    ignore = options.ignore_index
    if ignore is None and options.convention and options.convention != "enc2dec":
        ignore = IGNORE_INDEX if found.transformers else found.pad
    transformers = (given.names.get("src"), given.names.get("trg_out")) == ("input_ids", "labels")
    if ignore is None and "trg_out" in ids and (transformers or IGNORE_INDEX in ids["trg_out"]):
        ignore = IGNORE_INDEX

    starts: list[int | None]
    if options.decoder_start_index is not None:
        starts = [options.decoder_start_index]
    elif options.convention not in (None, "transformers"):
        starts = [found.start]
    elif found.name == "custom" and found.bos is None and found.eos is None:
        starts = []
    else:  # BART and fairseq start with <end>. T5 and Marian, having no <start>, with <pad>.
        may_pad = found.bos in (None, found.eos) or ignore == IGNORE_INDEX
        starts = [found.bos, found.eos, found.pad if may_pad else None]
    return Reading(found.name, src, trg, tuple(i for i in starts if i is not None), ignore, guessed)

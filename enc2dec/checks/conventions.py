"""The toolkits' special ids, and finding out which of them a batch follows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from enc2dec.checks.arrays import among, first, last, share_of_rows, span
from enc2dec.ragged import Bools, Ints
from enc2dec.vocab import IGNORE_INDEX

Tensors = Mapping[str, Ints]
SAMPLE = 64
"""This many rows are enough to tell a convention by."""
RESERVED = 4
"""Nearly every vocabulary keeps the ids below this for its special tokens."""
_START_WEIGHTS = {"trg_in": 1, "trg_out": 0.7}
_END_WEIGHTS = {"src": 0.5, "trg_in": 0.7, "trg_out": 1}
"""How much a marker in each tensor speaks for a convention."""


@dataclass(frozen=True)
class Convention:
    name: str
    pad: int | None
    bos: int | None
    eos: int | None
    unk: int | None
    starts_with: str = "bos"
    """What the decoder reads first."""
    transformers: bool = False
    """Its loss ignores -100. The others ignore the pad."""

    @property
    def start(self) -> int | None:
        index: int | None = getattr(self, self.starts_with)
        return index


CONVENTIONS = (
    Convention("enc2dec", pad=0, bos=1, eos=2, unk=3),
    Convention("t5", pad=0, bos=None, eos=1, unk=2, starts_with="pad", transformers=True),
    Convention("fairseq", pad=1, bos=0, eos=2, unk=3, starts_with="eos"),
    Convention("bart", pad=1, bos=0, eos=2, unk=3, starts_with="eos", transformers=True),
    Convention("joeynmt", pad=1, bos=2, eos=3, unk=0),
    # Marian's pad is the last id of each model's vocabulary.
    Convention("marian", pad=None, bos=None, eos=0, unk=1, starts_with="pad", transformers=True),
    Convention("gpt2", pad=50256, bos=50256, eos=50256, unk=None),
    Convention("bert", pad=0, bos=101, eos=102, unk=100, transformers=True),
)


def detect(
    tensors: Tensors, hidden: Ints, stated: Mapping[str, int], named: str | None
) -> Convention:
    """The convention that explains most of the batch, with the `stated` ids in place of its own.

    `hidden` holds the target's or the source's ids that a mask hides.
    """
    both_ways = [
        {n: (ids.T if turn else ids)[:SAMPLE] for n, ids in tensors.items()} for turn in (0, 1)
    ]
    scored = [
        (fit - turn / 10, convention)  # in a near tie, the axes are as they were given
        for turn, sample in enumerate(both_ways)
        for fit, convention in _candidates(sample, hidden, stated, named)
    ]
    return max(scored, key=lambda pair: pair[0])[1]


def _candidates(
    tensors: Tensors, hidden: Ints, stated: Mapping[str, int], named: str | None
) -> list[tuple[float, Convention]]:
    pad = stated.get("pad", _seen_pad(tensors, hidden))
    known = [_with_pad(convention, tensors, pad) for convention in CONVENTIONS]
    if named:
        known = [
            c for c in known if c.name == named or (c.transformers and named == "transformers")
        ]
    agreeing = [c for c in known if _agrees(c, stated)]
    if named:  # with other ids than its usual ones, it still says how the decoder starts
        agreeing = agreeing or [replace(c, bos=None, unk=None) for c in known]
    candidates = [replace(convention, **stated) for convention in agreeing]  # type: ignore[arg-type]
    scored = [(_fit(convention, tensors, pad), convention) for convention in candidates]
    if not named:
        # Sentences that all close with a full stop must not make that the <end>. So ids read
        # off the batch have to explain much more than a known convention, unless they are small.
        own = replace(_seen(tensors, pad), **stated)  # type: ignore[arg-type]
        usual = all((index or 0) < RESERVED for index in (own.bos, own.eos))
        scored.append((_fit(own, tensors, pad) - (0.4 if usual else 1.4), own))
    return scored


def _agrees(convention: Convention, stated: Mapping[str, int]) -> bool:
    roles = [role for role in ("pad", "bos", "eos") if role in stated]
    return all(getattr(convention, role) in (None, stated[role]) for role in roles)


def _with_pad(convention: Convention, tensors: Tensors, pad: int | None) -> Convention:
    """Marian's pad is above every other id, in a batch that has Marian's <end>."""
    if convention.pad is not None:
        return convention
    highest = max(int(ids.max()) for ids in tensors.values())
    ends = any(convention.eos in ids for ids in tensors.values())
    opens = "trg_in" in tensors and bool((tensors["trg_in"][:, 0] == highest).all())
    return replace(convention, pad=highest if ends and (opens or pad == highest) else None)


def _fit(c: Convention, tensors: Tensors, pad: int | None) -> float:
    """Up to 1 each for the pad, the start and the end. Markers in the wrong tensor earn less."""
    starts, ends, holes = [0.0], [0.0], [0.0]
    for name, ids in tensors.items():
        filled = ~among(ids, c.pad, IGNORE_INDEX)
        opening = first(filled | (c.start == c.pad))
        closing = last(filled | among(ids, c.eos))
        if name != "src":
            share = share_of_rows(opening & among(ids, c.start))
            if c.start != c.pad or share == 1:  # some rows may open with the pad by being padded
                starts.append(share * _START_WEIGHTS[name])
        ends.append(share_of_rows(closing & among(ids, c.eos)) * _END_WEIGHTS[name])
        holes.append(share_of_rows(span(filled) & among(ids, c.pad)))
    padded = 0.5 if pad is None else float(pad == c.pad)
    if pad is None and _pads_every_row(c, tensors):
        padded = -0.5
    labels = tensors.get("trg_out", np.full((1, 1), -1))
    # Only this tells BART from fairseq.
    like_transformers = bool((labels == IGNORE_INDEX).any() or (labels[:, 0] == 0).all())
    tie_break = (like_transformers == c.transformers) / 100
    return padded + max(starts) + max(ends) - max(holes) / 4 + tie_break


def _pads_every_row(c: Convention, tensors: Tensors) -> bool:
    """One id at the same edge of every row is a marker: the longest row needs no padding."""
    ids = tensors.get("src", tensors.get("trg_out"))
    if ids is None or c.pad == c.eos:
        return False
    return bool(among(ids[:, [0, -1]], c.pad).all(0).any())


def _seen_pad(tensors: Tensors, hidden: Ints) -> int | None:
    """What a mask hides, or else what most often repeats at the edge of a row."""
    if len(hidden) and (hidden == hidden[0]).all() and hidden[0] >= 0:
        return int(hidden[0])
    edges = [
        ids[:, edge][ids[:, edge] == ids[:, beside]]
        for ids in tensors.values()
        for edge, beside in ((-1, -2), (0, 1))
        if ids.shape[1] > 1
    ]
    repeated = np.concatenate([np.zeros(0, np.int64), *edges])
    return commonest(repeated[repeated >= 0])


def _seen(tensors: Tensors, pad: int | None) -> Convention:
    """The batch's own convention: the ids that most of its rows open and close with."""

    def shared(name: str, cells: Bools) -> int | None:
        ids = tensors[name][cells]
        index = commonest(ids)
        rows = int(among(ids, index).sum())
        often = 2 * rows > len(ids) and (rows > 1 or (index or 0) < RESERVED)
        return index if often else None

    filled = {name: ~among(ids, pad, IGNORE_INDEX) for name, ids in tensors.items()}
    bos = shared("trg_in", first(filled["trg_in"])) if "trg_in" in tensors else None
    eos = shared("trg_out", last(filled["trg_out"])) if "trg_out" in tensors else None
    return Convention("custom", pad, bos, eos, unk=None)


def commonest(ids: Ints) -> int | None:
    values, counts = np.unique(ids, return_counts=True)
    return int(values[counts.argmax()]) if len(values) else None

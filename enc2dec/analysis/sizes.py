"""What each vocabulary size does to a corpus, and which size to start from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from enc2dec.analysis.curve import BARS, Curve, Floats, read_curve
from enc2dec.analysis.suggestion import Suggestion, suggest_size
from enc2dec.config import Config, TokenizerSettings
from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints
from enc2dec.tokenization.sides import Runs, learn_sides
from enc2dec.tokenization.training import slow_settings


@dataclass(frozen=True)
class Point:
    """The corpus at one size. Lengths are tokens in the mean line."""

    size: int
    src_length: float
    trg_length: float
    src_rare: float
    trg_rare: float
    """The share of the learnt tokens in use that occur fewer times than the bar."""
    parameters: int

    @property
    def pair_length(self) -> float:
        return self.src_length + self.trg_length


@dataclass(frozen=True, eq=False)
class Sweep:
    src: Curve
    trg: Curve
    shared: bool
    d_model: int

    @cached_property
    def sizes(self) -> Ints:
        """Every size from the first that holds both alphabets to the last that was trained."""
        curves = (self.src, self.trg)
        return np.arange(max(c.sizes[0] for c in curves), max(c.sizes[-1] for c in curves) + 1)

    @property
    def exact(self) -> bool:
        return self.src.exact and self.trg.exact

    def covers(self, size: int) -> bool:
        curves = (self.src, self.trg)
        return all(c.sizes[0] <= size and (c.exhausted or size <= c.sizes[-1]) for c in curves)

    def parameters(self, sizes: Ints | int) -> Ints:
        """A vector for each token: in one table if the vocabulary is shared, otherwise in two."""
        src, trg = (curve.sizes[curve.steps(sizes)] for curve in (self.src, self.trg))
        return np.asarray((src if self.shared else src + trg) * self.d_model)

    def pair_length(self, sizes: Ints) -> Floats:
        return self.src.length[self.src.steps(sizes)] + self.trg.length[self.trg.steps(sizes)]

    def size_for(self, parameters: int) -> int | None:
        """The largest size within this many embedding parameters, if the sweep spans them."""
        costs = self.parameters(self.sizes)
        if not costs[0] <= parameters <= costs[-1]:
            return None
        return int(self.sizes[np.searchsorted(costs, parameters, side="right") - 1])

    def at(self, size: int, bar: int | None = None) -> Point:
        """`bar` is one of the BARS. If not given, it is the one that the suggestion used."""
        bar = bar or self.suggestion.bar
        if bar not in BARS:
            raise Enc2DecError(f"bar cannot be {bar}", f"It should be {BARS[0]} or {BARS[1]}.")
        if not self.covers(size):
            remedy = f"Choose a size from {self.sizes[0]:,} to {self.sizes[-1]:,}."
            raise Enc2DecError(f"the sweep does not reach a size of {size:,}", remedy)
        src, trg = self.src.steps(size), self.trg.steps(size)
        return Point(
            size=size,
            src_length=float(self.src.length[src]),
            trg_length=float(self.trg.length[trg]),
            src_rare=float(self.src.rare_share(bar)[src]),
            trg_rare=float(self.trg.rare_share(bar)[trg]),
            parameters=int(self.parameters(size)),
        )

    @cached_property
    def suggestion(self) -> Suggestion:
        return suggest_size(self.src, self.trg)


def sweep_sizes(corpus: Corpus, config: Config | None = None, progress: Progress = silent) -> Sweep:
    """Train the config's BPE once, and read off every size. For any other kind: the default BPE.

    >>> sweep = sweep_sizes(Corpus.from_pairs([("aaaa", "b"), ("aaaa", "b")]))
    >>> sweep.sizes.tolist(), sweep.src.length.tolist()
    ([261, 262, 263], [4.0, 2.0, 1.0])
    """
    config = config or Config()
    settings = swept_settings(config.tokenizer)
    runs = learn_sides(corpus.src, corpus.trg, slow_settings(settings), (None, None), progress)
    return read_sweep(runs, settings, config.model.d_model)


def swept_settings(settings: TokenizerSettings) -> TokenizerSettings:
    """The BPE that a sweep trains for these settings, at the size that it is trained to."""
    if settings.kind != "bpe" or settings.src_file or settings.trg_file:
        settings = TokenizerSettings(
            **settings.model_dump(include={"vocab_size", "mask", "shared"})
        )
    return settings.replace(vocab_size=slow_settings(settings).vocab_size)


def read_sweep(runs: Runs, settings: TokenizerSettings, d_model: int) -> Sweep:
    src, trg = runs.src.table.lines, runs.trg.table.lines
    if settings.shared:
        half = len(src) // 2
        src, trg = src.between(0, half), src.between(half, 2 * half)
    curves = read_curve(runs.src, src, settings), read_curve(runs.trg, trg, settings)
    return Sweep(*curves, settings.shared, d_model)

"""A trained language model, and the text that it writes. This needs no torch."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from enc2dec.batching.blocks.stream import decode_stream, encode_stream
from enc2dec.config import SamplingSettings
from enc2dec.errors import Enc2DecError
from enc2dec.lab.forward import Weights, decoder_scores
from enc2dec.lab.sampling import choose, probabilities
from enc2dec.ragged import Ints
from enc2dec.text import quoted
from enc2dec.tokenization import Tokenizer

if TYPE_CHECKING:
    from torch import nn

MAX_LENGTH = 2_000


@dataclass(frozen=True)
class Sample:
    prompt: str
    """As the model read it."""
    text: str
    ids: tuple[int, ...]
    chances: tuple[float, ...]
    """The probability that the model gave each token, before any temperature."""
    skipped: int
    """Tokens of the prompt that are nowhere in the text, so that the model has no row for them."""


@dataclass(frozen=True, eq=False)
class LanguageModel:
    weights: Weights
    known: Ints
    """The id behind each of its rows. An imported vocabulary is mostly tokens that never occur."""
    tok: Tokenizer
    block_size: int
    opening: int
    """What it continues when there is no prompt: the text's first token."""
    losses: tuple[float, ...]
    test_losses: tuple[tuple[int, float], ...]
    """After so many steps, the loss on the test part's first windows. Empty if it has none."""

    @cached_property
    def network(self) -> "nn.Module":
        from enc2dec.models.decoder import DecoderModel

        return self.weights.load_into(DecoderModel(len(self.known)))

    def generate(
        self, prompt: str = "", length: int = 60, sampling: SamplingSettings | None = None
    ) -> Sample:
        """Add one token at a time. Only the last `block_size` are in view, as in training."""
        check_count("length", length, MAX_LENGTH)
        sampling = sampling or SamplingSettings()
        asked = encode_stream(prompt, self.tok).ids
        read = asked[np.isin(asked, self.known)]
        start = read.tolist() or [self.opening]
        rows, chances = np.searchsorted(self.known, start).tolist(), []
        rng = np.random.default_rng(sampling.seed)
        for _ in range(length):
            scores = decoder_scores(self.weights, np.array(rows[-self.block_size :]))
            rows.append(choose(scores, sampling, rng))
            chances.append(float(probabilities(scores)[rows[-1]]))
        ids = self.known[rows].tolist()
        return Sample(
            decode_stream(start, self.tok),
            decode_stream(ids, self.tok),
            tuple(ids[len(start) :]),
            tuple(chances),
            len(asked) - len(read),
        )


def check_count(name: str, value: object, most: int) -> None:
    if type(value) is not int or not 1 <= value <= most:
        remedy = f"It should be a whole number from 1 to {most:,}."
        raise Enc2DecError(f"{name} cannot be {quoted(value)}", remedy)

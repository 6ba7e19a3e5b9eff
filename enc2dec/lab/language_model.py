"""A tiny language model, trained on what the block loader yields."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice, repeat

import numpy as np
import torch
from torch import Tensor, nn

from enc2dec.batching.blocks import Blocks
from enc2dec.errors import Enc2DecError
from enc2dec.lab.forward import Weights
from enc2dec.lab.writing import LanguageModel, check_count
from enc2dec.models.decoder import DecoderModel
from enc2dec.progress import Progress, silent

MAX_STEPS, MAX_STEP_TOKENS, MAX_BLOCK, MAX_SCORES = 5_000, 8_192, 512, 2**26
USUAL_STEPS, USUAL_WORK = 400, 4e8
"""Unless told, it takes that many steps, or fewer if they are large: see `_usual_steps`."""
CHECKS, CHECKED_TOKENS = 10, 4_096


def train_language_model(
    blocks: Blocks, progress: Progress = silent, *, steps: int | None = None
) -> LanguageModel:
    """Train on one CPU core. The same blocks give the same model."""
    size, seed = blocks.settings.block_size, blocks.settings.seed
    known = np.union1d(blocks.train.ids, blocks.test.ids)
    tokens = size * blocks.settings.batch_size
    _check_size(size, tokens, len(known))
    steps = _usual_steps(tokens, size, len(known)) if steps is None else steps
    check_count("steps", steps, MAX_STEPS)
    tested = []
    if len(blocks.test) > size:
        tested = list(islice(blocks.loader("test"), max(1, CHECKED_TOKENS // tokens)))

    network, rows = DecoderModel(len(known), seed), torch.from_numpy(known).long()
    optimiser = torch.optim.AdamW(network.parameters(), lr=5e-3, weight_decay=0.1)

    def summed_loss(x: Tensor, y: Tensor) -> Tensor:
        scores, targets = network(torch.searchsorted(rows, x)), torch.searchsorted(rows, y)
        return nn.functional.cross_entropy(scores.flatten(0, 1), targets.flatten(), reduction="sum")

    losses, test_losses = [], []
    batches = chain.from_iterable(repeat(blocks.loader()))  # each pass is the next epoch
    with _one_core():
        for step, (x, y) in enumerate(islice(batches, steps), 1):
            progress("Training", (step - 1) / steps)
            loss = summed_loss(x, y) / y.numel()
            torch.autograd.backward(loss)
            optimiser.step()
            optimiser.zero_grad()
            losses.append(loss.item())
            if tested and (step % max(1, steps // CHECKS) == 0 or step == steps):
                with torch.no_grad():
                    total = sum(summed_loss(*batch).item() for batch in tested)
                test_losses.append((step, total / sum(y.numel() for _, y in tested)))
    opening = int(blocks.train.ids[0])
    return LanguageModel(
        Weights.of(network), known, blocks.tok, size, opening, tuple(losses), tuple(test_losses)
    )


def _usual_steps(tokens: int, block_size: int, vocab_size: int) -> int:
    # A token costs a score for each row of the vocabulary, attention, and the layers' fixed part.
    work = tokens * (vocab_size + 4 * block_size + 1500)
    return int(np.clip(USUAL_WORK // work, CHECKS, USUAL_STEPS))


def _check_size(block_size: int, tokens: int, vocab_size: int) -> None:
    for what, count, limit, remedy in (
        ("tokens in a window", block_size, MAX_BLOCK, "Lower block_size."),
        ("tokens in a batch", tokens, MAX_STEP_TOKENS, "Lower batch_size or block_size."),
        ("scores in a step", tokens * vocab_size, MAX_SCORES, "Lower batch_size or vocab_size."),
    ):
        if count > limit:
            cause = f"the tiny model takes at most {limit:,} {what}, not {count:,}"
            raise Enc2DecError(cause, remedy)


@contextmanager
def _one_core() -> Iterator[None]:
    """Threads would change the order of sums, and so the model, and gain nothing at this size."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)

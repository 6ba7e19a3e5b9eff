"""How many cells of a batch are padding?"""

from random import Random

import numpy as np

from enc2dec.classroom.questions.records import Given, Question, offer
from enc2dec.pipeline import Pipeline

ROWS = 4


def pad_cells(rng: Random, pipe: Pipeline) -> Question:
    batching = {"batch_size": ROWS}
    pipe = pipe.replace(batching=batching)
    plan = pipe.plan()
    # Among the narrowest of the padded batches, so that the sums stay easy.
    padded = np.flatnonzero(plan.pad_cells) if plan.pad_cells.any() else np.arange(len(plan))
    narrow = padded[plan.cells[padded] <= np.quantile(plan.cells[padded], 0.2)]
    number = rng.choice(narrow.tolist())
    batch = pipe.batch(number)

    src, trg = batch.src_lengths, batch.trg_lengths
    src_pads, trg_pads = int((~batch.src_mask).sum()), int((~batch.trg_mask).sum())
    rows, real, widest = len(src), src.sum() + trg.sum(), max(src.max(), trg.max())
    likely = [
        (2 * rows * widest - real, "That pads both sides to one width. Each has its own."),
        (
            rows * (src + trg).max() - real,
            "That pads each pair's total to the largest. The sides are padded apart.",
        ),
        (trg_pads, "That is the target alone. The source is padded too."),
        (src_pads, "That is the source alone. The target is padded too."),
        (
            (src < src.max()).sum() + (trg < trg.max()).sum(),
            "That gives each short row one pad. It takes one for every cell that it lacks.",
        ),
    ]
    wrong = [
        *rng.sample(likely, len(likely)),
        (plan.cells[number], "That is every cell of both tensors, the real tokens included."),
    ]
    choices = offer(rng, str(src_pads + trg_pads), ((str(count), why) for count, why in wrong))
    return Question(
        "These rows form one batch. How many pad cells do its source and target hold together?",
        [
            Given("Source lengths", [list(map(str, src))]),
            Given("Target lengths, with <end>", [list(map(str, trg))], "trg"),
        ],
        sorted(choices, key=lambda choice: int(choice.text)),
        f"The source has {rows} × {src.max()} − {src.sum()} = {src_pads}, "
        f"and the target {rows} × {trg.max()} − {trg.sum()} = {trg_pads}.",
        {
            "page": "padding",
            "settings": {"batching": batching},
            "controls": {"batch_number": number},
        },
    )

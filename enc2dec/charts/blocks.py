"""Windows over a stream, a batch of them beside padded pairs, and what a model made of them."""

from itertools import groupby

import numpy as np

from enc2dec.batching.blocks import Blocks
from enc2dec.charts.cells import MAX_CELLS, MAX_COLUMNS, grid, label
from enc2dec.charts.figure import Figure, figure, line
from enc2dec.charts.palette import ACCENT, ROLES
from enc2dec.charts.view import Data, View
from enc2dec.lab.writing import LanguageModel, Sample
from enc2dec.pipeline import Pipeline
from enc2dec.ragged import Ints, Ragged
from enc2dec.text import percent
from enc2dec.tokenization import Tokenizer

BEFORE, AFTER = 12, 150
"""How many tokens of the stream are drawn around the chosen window."""


def blocks_view(blocks: Blocks, epoch: int, chosen: int, pipe: Pipeline) -> View:
    """`chosen` counts windows through the epoch, as does what a click emits."""
    starts, size = blocks.starts("train", epoch), blocks.settings.block_size
    number, row = divmod(chosen, blocks.settings.batch_size)
    x, _ = blocks.train.windows(starts[number][: max(1, MAX_CELLS // size)], size)
    start, pairs = int(starts.ids[chosen]), pipe.batch(0)
    shown = blocks.train.ids[start : start + min(size, MAX_COLUMNS) + 1]
    data = {
        "stretches": _stretches(blocks, starts, chosen),
        "chosen": {"window": chosen, "batch": number, "row": row, "start": start},
        "line": int(blocks.train.line_at(starts.ids)[chosen]),
        "tokens": _tokens(shown, blocks.tok),
        "size": size,
        "x": _grid(x, len(starts[number]), blocks.tok),
        "crossing": percent(blocks.crossing_share(epoch)),
        "pairs": [grid(pairs, "src", pipe.src_tok), grid(pairs, "trg_out", pipe.trg_tok)],
        "padding": percent(pipe.plan().padding_share),
    }
    return View("blocks", data)


def sample_view(sample: Sample, tok: Tokenizer) -> View:
    tokens = _tokens(np.array(sample.ids), tok)
    for token, chance in zip(tokens, sample.chances, strict=True):
        token |= {"chance": chance, "tip": f"The model gave it {percent(chance)}"}
    return View("sample", {"prompt": sample.prompt, "text": sample.text, "tokens": tokens})


def losses_figure(model: LanguageModel) -> Figure:
    traces = [line("train", list(range(1, len(model.losses) + 1)), model.losses, ROLES["trg"])]
    if model.test_losses:
        steps, losses = zip(*model.test_losses, strict=True)
        traces.append(line("test", steps, losses, ACCENT, "dash"))
    return figure(traces, x={"title": "Step"}, y={"title": "Loss per token"}, showlegend=True)


def _stretches(blocks: Blocks, starts: Ragged, chosen: int) -> list[Data]:
    """The stream near the chosen window, as runs of tokens that one window's x holds."""
    size, rows, start = blocks.settings.block_size, blocks.settings.batch_size, starts.ids[chosen]
    first = max(0, start - BEFORE)
    ids = blocks.train.ids[first : start + min(size + AFTER, MAX_COLUMNS)]
    owners = np.full(len(ids), -1)
    near = np.flatnonzero((starts.ids > first - size) & (starts.ids < first + len(ids)))
    # Windows that fill the last batch overlap others, so they are painted first.
    for window in [*near[::-1], chosen]:
        at = starts.ids[window] - first
        owners[max(0, at) : at + size] = window
    stretches = []
    for window, run in groupby(zip(owners.tolist(), ids, strict=True), key=lambda cell: cell[0]):
        tip = f"Batch {window // rows}, row {window % rows}: starts at {starts.ids[window]:,}"
        tokens = _tokens(np.array([index for _, index in run]), blocks.tok)
        stretches.append(
            {
                "window": window,
                "tip": tip if window >= 0 else "In no x this epoch",
                "tokens": tokens,
            }
        )
    return stretches


def _tokens(ids: Ints, tok: Tokenizer) -> list[Data]:
    return [{"label": label(tok.id_to_token(i)), "role": _role(i, tok)} for i in ids.tolist()]


def _grid(x: Ints, rows: int, tok: Tokenizer) -> Data:
    shown = x[:, :MAX_COLUMNS]
    distinct = np.unique(shown).tolist()
    return {
        "title": "x",
        "shape": [rows, x.shape[1]],
        "first_row": 0,
        "ids": shown.tolist(),
        "lengths": [x.shape[1]] * len(x),
        "leading": [0] * len(x),
        "labels": {index: label(tok.id_to_token(index)) for index in distinct},
        "roles": {index: _role(index, tok) for index in distinct},
        "linked": None,
    }


def _role(index: int, tok: Tokenizer) -> str:
    """A newline does the job of <end>, so it takes its colour."""
    if index == tok.eos_index or "\n" in tok.decode([index]):
        return "end"
    return "unk" if index == tok.unk_index else "trg"

"""A batch as a grid, and the four orders side by side."""

from collections.abc import Mapping

import numpy as np

from enc2dec.batching.collate import Arrays
from enc2dec.batching.plan import EpochPlan
from enc2dec.charts.cells import grid
from enc2dec.charts.view import Data, View
from enc2dec.config import Order
from enc2dec.pipeline import Pipeline
from enc2dec.text import counted, percent

COLUMNS = 60
ABOUT: dict[Order, str] = {
    "file": "as the corpus has them",
    "shuffle": "at random, anew each epoch",
    "sorted": "shortest first, every epoch",
    "bucket": "similar lengths together",
}


def batch_view(pipe: Pipeline, number: int, batch: Arrays | None = None) -> View:
    """Pass `batch` if it has been gathered already, as on a device."""
    batch, plan, sequences = batch or pipe.batch(number), pipe.plan(), pipe.sequences
    src, trg = grid(batch, "src", pipe.src_tok), grid(batch, "trg_out", pipe.trg_tok)
    examples = plan.batches[number][: len(src["ids"])]
    src["cut"] = (sequences.src_cells[examples] - plan.fit.src_cells[examples]).tolist()
    trg["cut"] = (sequences.trg_cells[examples] - plan.fit.trg_cells[examples]).tolist()
    return View("batch", {"src": src, "trg": trg, "lines": sequences.lines[examples].tolist()})


def order_cards(pipe: Pipeline) -> dict[Order, Data]:
    """Each order's epoch in a few numbers, which are far cheaper to keep than its plan."""
    return {order: _card(order, pipe.replace(batching={"order": order}).plan()) for order in ABOUT}


def orders_view(cards: Mapping[Order, Data], chosen: Order) -> View:
    return View("orders", {"chosen": chosen, "orders": list(cards.values())})


def _card(order: Order, plan: EpochPlan) -> Data:
    # A long epoch is drawn as runs of neighbouring batches, each at the mean of its run.
    starts = np.unique(np.linspace(0, len(plan), COLUMNS, endpoint=False).astype(int))
    sizes = np.diff([*starts, len(plan)])
    cells, pads = (
        np.add.reduceat(values, starts) / sizes for values in (plan.cells, plan.pad_cells)
    )
    return {
        "name": order,
        "about": ABOUT[order],
        "padding": percent(plan.padding_share),
        "detail": f"{plan.cells.sum():,} cells in {counted(len(plan), 'batch', 'batches')}",
        "cells": cells.tolist(),
        "real": (cells - pads).tolist(),
    }

"""A checked batch: its tensors as they were given, with the cells at fault marked."""

import numpy as np

from enc2dec.charts.cells import TENSORS, label
from enc2dec.charts.view import Data, View
from enc2dec.checks import Findings
from enc2dec.checks.arrays import Array, among
from enc2dec.checks.masks import flat
from enc2dec.checks.subject import Subject

MAX_ROWS, MAX_COLUMNS, MAX_TOKEN = 12, 128, 100
TITLES = TENSORS | {
    "src_mask": "Source mask",
    "trg_mask": "Target mask",
    "causal_mask": "Causal mask",
}


def check_view(findings: Findings) -> View:
    batch = findings.subject
    grids = {name: _grid(findings, name, *_ids(batch, name)) for name in batch.ids}
    for name, mask in batch.masks.items():
        values = flat(batch.given.tensors[name])
        if name == "causal_mask":  # of one mask a row, draw the first that leaks
            worst = int(np.triu(mask, 1).any(axis=(1, 2)).argmax())
            values, mask = values.reshape(mask.shape)[worst], mask[worst]
        if mask.ndim == 2:
            roles = np.where(batch.as_given(name, mask), "shown", "pad")
            grids[name] = _grid(findings, name, values, roles)
    fields = ("code", "severity", "message", "symptom", "remedy")
    cards = [{name: getattr(finding, name) for name in fields} for finding in findings]
    return View("check", {"grids": grids, "findings": cards})


def _ids(batch: Subject, name: str) -> tuple[Array, Array]:
    ids, side = batch.ids[name], batch.side(name)
    opening = batch.opening & among(ids, batch.start) if name == "trg_in" else False
    kinds = {
        "start": opening & batch.real[name],
        "end": among(ids, side.eos) & batch.real[name],
        "pad": ~batch.filled[name],
        "bos": among(ids, side.bos),
        "unk": among(ids, side.unk),
    }
    roles = np.select(list(kinds.values()), ["start", "end", "pad", "start", "unk"], name[:3])
    return batch.given.tensors[name], batch.as_given(name, roles)


def _grid(findings: Findings, name: str, values: Array, roles: Array) -> Data:
    """What `tensor` in cells.js draws. If rows must be left out, the first at fault is not."""
    batch = findings.subject
    marks = {n: f.marks[name] for n, f in enumerate(findings) if name in f.marks}
    faulty = [*marks.values(), *(cells for f in findings for cells in f.marks.values())]
    row = next((int(cells.any(1).argmax()) for cells in faulty if len(cells) == len(values)), 0)
    top = 0 if row < MAX_ROWS else max(0, min(row, len(values) - MAX_ROWS))
    window = np.s_[top : top + MAX_ROWS, :MAX_COLUMNS]
    texts = [[_text(value) for value in cells] for cells in values[window].tolist()]
    words = batch.side(name).words if name in batch.ids else None
    labels = {text: "" for cells in texts for text in cells}
    if words:
        ids = batch.as_given(name, batch.ids[name])[window].ravel().tolist()
        tokens = (label(words.token(index)[:MAX_TOKEN]) for index in ids)
        labels = dict(zip(np.ravel(texts).tolist(), tokens, strict=True))
    return {
        "title": TITLES[name],
        "name": batch.name(name),
        "shape": list(values.shape),
        "first_row": top,
        "turned": name in batch.turned,
        "ids": texts,
        "lengths": [values.shape[1]] * len(texts),
        "leading": [0] * len(texts),
        "labels": labels,
        "roles": {},
        "cell_roles": roles[window].tolist(),
        "linked": None,
        "marks": [(n, np.argwhere(cells[window]).tolist()) for n, cells in marks.items()],
    }


def _text(value: float) -> str:
    if isinstance(value, bool):
        return "T" if value else "F"
    return str(value) if isinstance(value, int) or abs(value) < 1e6 else f"{value:.0e}"

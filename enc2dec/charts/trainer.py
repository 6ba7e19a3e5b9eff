"""The player that steps through the lazy trainer's data structures."""

from functools import cache

from enc2dec.analysis.lazy_run import LazyRun, Row
from enc2dec.analysis.lazy_trainer import ACTIVE_SIZE, REFRESH_EVERY
from enc2dec.charts.view import Data, View
from enc2dec.text import visible


def trainer_view(run: LazyRun) -> View:
    # An event changes few rows and few words, so each row is sent once and each word drawn once.
    numbers: dict[Row, int] = {}
    drawn = cache(lambda word: [visible(symbol) for symbol in word])
    frames = [
        {
            "kind": frame.event.kind,
            "pair": drawn(frame.event.pair or ()),
            "slots": list(map(drawn, frame.slots)),
            "rows": [numbers.setdefault(row, len(numbers)) for row in frame.rows],
            "visits": frame.visits,
            "naive": frame.naive_visits,
        }
        for frame in run.frames
    ]
    data = {
        "weights": run.weights,
        "frames": frames,
        "rows": list(map(_row, numbers)),
        "active_size": ACTIVE_SIZE,
        "refresh_every": REFRESH_EVERY,
    }
    return View("trainer", data)


def _row(row: Row) -> Data:
    # With so few words, a packed position is far below 2**53, so JavaScript reads it exactly.
    return {
        "pair": [visible(half) for half in row.pair],
        "count": row.count,
        "active": row.active,
        "positions": row.positions,
        "stale": sorted(row.stale),
    }

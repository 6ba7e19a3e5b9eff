"""The player that steps through the lazy trainer's data structures."""

from enc2dec.analysis.lazy_run import Frame, LazyRun, Row
from enc2dec.analysis.lazy_trainer import ACTIVE_SIZE, REFRESH_EVERY
from enc2dec.charts.view import Data, View
from enc2dec.text import visible


def trainer_view(run: LazyRun) -> View:
    data = {
        "weights": run.weights,
        "frames": [_frame(frame) for frame in run.frames],
        "active_size": ACTIVE_SIZE,
        "refresh_every": REFRESH_EVERY,
    }
    return View("trainer", data)


def _frame(frame: Frame) -> Data:
    return {
        "kind": frame.event.kind,
        "pair": [visible(half) for half in frame.event.pair or ()],
        "slots": [[visible(symbol) for symbol in word] for word in frame.slots],
        "rows": [_row(row) for row in frame.rows],
        "visits": frame.visits,
        "naive": frame.naive_visits,
    }


def _row(row: Row) -> Data:
    # With so few words, a packed position is far below 2**53, so JavaScript reads it exactly.
    return {
        "pair": [visible(half) for half in row.pair],
        "count": row.count,
        "active": row.active,
        "positions": row.positions,
        "stale": sorted(row.stale),
    }

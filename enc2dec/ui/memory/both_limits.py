"""The map of src_max against trg_max."""

from functools import partial
from typing import Any

from enc2dec.analysis.limit_map import LimitMap, map_limits
from enc2dec.charts.limits import map_view
from enc2dec.errors import Enc2DecError
from enc2dec.pipeline import Pipeline
from enc2dec.text import byte_size, percent
from enc2dec.ui import draw, snippet
from enc2dec.ui.memory.panel import tensor_budget
from enc2dec.ui.state import visitor
from enc2dec.ui.work import background


def tab(pipe: Pipeline) -> None:
    def choose(limits: Any) -> None:
        if isinstance(limits, list) and len(limits) == 2:
            visitor().change(batching={"src_max": limits[0], "trg_max": limits[1]})

    if (found := _limit_map(pipe)) is None:
        return
    budget, settings = tensor_budget(pipe), pipe.config.batching
    draw.takeaway(_story(found, budget))
    draw.view(map_view(found, budget, (settings.src_max, settings.trg_max)), "limit_map", choose)
    draw.say(
        "Each square is a whole epoch: its worst batch, and the tokens lost. A stronger "
        f"colour needs more memory, and ✕ more than the room of {byte_size(budget)}. Click one to "
        "use it."
    )


def below(pipe: Pipeline) -> None:
    snippet.show_code(
        "for limits, cell in pipe.limit_map().cells.items():",
        "    print(limits, f'{cell.peak_bytes / 2**30:.2f} GiB', f'{cell.token_share:.1%}')",
    )


def _limit_map(pipe: Pipeline) -> LimitMap | None:
    key = (pipe.sequences, pipe.config.batching.replace(src_max=None, trg_max=None), pipe.cost)
    task = background.Task(key, partial(map_limits, *key))
    found = background.gather({"Both limits": task}, pipe.corpus).get("Both limits")
    if isinstance(found, Enc2DecError):
        raise found
    return found


def _story(found: LimitMap, budget: int) -> str:
    if (best := found.best(budget)) is None:
        return f"None of these limits fits in {byte_size(budget)}. Try smaller batches."
    src, trg, cells = found.src_limits, found.trg_limits, found.cells
    corners = (src[-1], trg[-1]), (src[0], trg[-1]), (src[-1], trg[0])
    if not all(corner in cells for corner in corners) or cells[corners[0]].peak_bytes > budget:
        return (
            f"Of the limits that fit, src_max {best.src_max} with trg_max {best.trg_max} loses "
            f"the least: {percent(best.token_share)} of tokens, at {byte_size(best.peak_bytes)}."
        )
    uncut, *limited = (cells[corner].peak_bytes for corner in corners)
    saved = [percent(max(0, 1 - peak / uncut)) for peak in limited]
    return (
        f"All of it fits uncut. Limiting only the source to its median would save {saved[0]} of "
        f"the memory, and only the target {saved[1]}."
    )

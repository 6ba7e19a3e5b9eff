"""Memory against length, part by part."""

from enc2dec.analysis.growth import LONGEST
from enc2dec.charts.epoch import growth_figure, total_figure
from enc2dec.pipeline import Pipeline
from enc2dec.text import percent
from enc2dec.ui import draw, snippet
from enc2dec.ui.memory.panel import tensor_budget


def tab(pipe: Pipeline) -> None:
    rows, longest = _worst(pipe)
    growth = pipe.growth(rows)
    story = f"At your longest, {longest:,}, attention is {percent(growth.attention_share(longest))}"
    if growth.takeover:
        story += f". It grows with the square of the length, and from {growth.takeover:,} it leads."
    else:
        story += f", and up to {LONGEST:,} it never takes over."
    draw.takeaway(story)
    draw.chart(growth_figure(growth, longest), "growth", "Each part's share against length")
    draw.chart(total_figure(growth, tensor_budget(pipe)), "total", "The peak against length")


def below(pipe: Pipeline) -> None:
    rows, longest = _worst(pipe)
    snippet.show_code(
        f"growth = pipe.growth(rows={rows})",
        f"print(growth.takeover, f'{{growth.attention_share({longest}):.1%}}')",
    )


def _worst(pipe: Pipeline) -> tuple[int, int]:
    """The worst batch's rows, and the epoch's widest tensor."""
    plan = pipe.plan()
    return int(plan.rows[pipe.memory().worst]), int(max(plan.src_width.max(), plan.trg_width.max()))

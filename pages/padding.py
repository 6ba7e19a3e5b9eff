"""A batch is a rectangle, and the order decides how much of it is empty."""

from functools import partial

import streamlit as st

from enc2dec.charts.padding import batch_view, order_cards, orders_view
from enc2dec.config import Order
from enc2dec.ui import controls, draw, layout, snippet, state
from enc2dec.ui.work import background

you = state.visitor()
pipe = you.pipe
order = pipe.config.batching.order
draw.heading(
    "Padding",
    "Every row of a batch is padded to the longest, and padding costs as much to compute as text.",
)

key = ("orders", pipe.sequences, pipe.config.batching.replace(order="file"), pipe.cost)
plan, cards = pipe.plan(), background.remember(key, partial(order_cards, pipe))
other: Order = "shuffle" if order == "bucket" else "bucket"
doing = "shuffling" if order == "bucket" else "bucketing"
share, other_share = cards[order]["padding"], cards[other]["padding"]
if plan.rows.max() == 1 and not plan.pad_cells.any():
    draw.takeaway("0% of this epoch is padding: a row alone in its batch needs none, in any order.")
elif share == other_share:
    draw.takeaway(f"{share} of this epoch is padding, and {doing} makes no difference.")
else:
    draw.takeaway(f"{share} of this epoch is padding; {doing} makes it {other_share}.")
draw.view(orders_view(cards, order), "orders", lambda name: you.change(batching={"order": name}))

picture, panel = st.columns([2.9, 1], gap="medium")
filling, laying = panel.tabs(["Batches", "Layout"], key="padding_tab")
with filling:
    controls.show(st.selectbox, "Order", list(cards), **controls.setting("batching", "order"))
    controls.batch_size()
    last = len(plan) - 1
    number = controls.position("batch_number", "batch", 0, last)
    controls.show(
        st.number_input,
        f"Batch, 0 to {last:,}",
        min_value=0,
        max_value=last,
        **controls.bound("batch", number, lambda n: st.session_state.update(batch_number=n)),
    )
    controls.show(st.number_input, "Seed", min_value=0, **controls.setting("batching", "seed"))
with laying:
    layout.layout_controls()

with picture:
    lines = pipe.sequences.lines[plan.batches[number]]
    draw.view(batch_view(pipe, number, layout.gathered(pipe, number)), "batch_grid")
    widest = lines[(plan.fit.src_cells + plan.fit.trg_cells)[plan.batches[number]].argmax()]
    draw.say(
        f"Batch {number:,} has {plan.cells[number]:,} cells, and {plan.pad_cells[number]:,} "
        f"of them are padding. Its longest pair is on line {widest}."
        f"{layout.cost_of_rounding(pipe)}"
    )

draw.notes(plan.notes)
if pipe.config.batching.max_memory and not pipe.cost.verified:
    draw.notes([pipe.cost.caveat])
draw.lines_behind("Pairs in this batch", lines, "batch_lines")
snippet.show_code(
    "for order in ['file', 'shuffle', 'sorted', 'bucket']:",
    "    plan = pipe.replace(batching={'order': order}).plan()",
    "    print(order, len(plan), f'{plan.padding_share:.2%}')",
    "",
    "loader = pipe.loader()  # a torch DataLoader of the batches drawn here",
    f"batch = next(batch for number, batch in enumerate(loader) if number == {number})",
    "print(batch.src.shape, batch.trg_out.shape)",
    "print(int((~batch.src_mask).sum() + (~batch.trg_mask).sum()))",
)

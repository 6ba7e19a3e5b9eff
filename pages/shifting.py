"""The <start>/<end> shift, teacher forcing and the masks; and the same shift in blocks."""

import streamlit as st

from enc2dec.charts.pair import shift_view
from enc2dec.pipeline import Pipeline
from enc2dec.text import counted
from enc2dec.ui import controls, draw, snippet, state
from enc2dec.ui.work import background


def pairs_tab(pipe: Pipeline) -> None:
    controls.pair_editor()

    journey, follow = state.journey(), snippet.follow_code()
    if journey.batch is None:
        line = int(pipe.sequences.lines[pipe.plan().fit.kept.argmax()])
        draw.notes([f"Your pair joins no batch: {journey.left_out}. This is line {line} instead."])
        journey, follow = pipe.follow_line(line), f"journey = pipe.follow_line({line})"
    assert journey.batch is not None

    scored = int(journey.batch.trg_lengths[journey.row])
    if not journey.has_end:
        ending = "the limit has cut <end>, so nothing here teaches the model to stop"
    elif (markers := scored - journey.trg.kept) == 1:
        ending = "one for each, and one for <end>"
    else:
        ending = f"one for each, and {markers} for the markers that this tokenizer puts around them"
    predictions = counted(scored, "scored prediction")
    draw.takeaway(f"{counted(journey.trg.kept, 'target token')}, {predictions}: {ending}.")
    draw.view(shift_view(journey, pipe.src_tok, pipe.trg_tok), "shift")
    tok = pipe.trg_tok
    if (start := tok.decoder_start_index) is not None and start != tok.bos_index:
        draw.notes(
            [f"By this tokenizer's convention, the decoder starts with {tok.id_to_token(start)}."]
        )
    if tok.padding_index is None:
        draw.notes(["It has no pad token, so it pads with <end>. The masks come from lengths."])
    if journey.batch.layout.trg_left:
        draw.notes(
            ["Padded on the left, <start> is the first real cell of a row, not its first cell."]
        )
    snippet.show_code(
        follow,
        "batch, row = journey.batch, journey.row",
        "print(pipe.trg_tok.ids_to_tokens(batch.trg_in[row]))",
        "print(pipe.trg_tok.ids_to_tokens(batch.trg_out[row]))",
        "print(journey.trg.kept, batch.trg_mask[row].sum())",
    )


draw.heading(
    "Shifting",
    "In teacher forcing, the decoder reads the true target one step late and must predict it.",
)
pairs, blocks = st.tabs(["Pairs", "Blocks"], key="shifting_tab", on_change="rerun")
if blocks.open:
    with blocks:
        from enc2dec.ui.blocks.tab import blocks_tab

        blocks_tab()
else:
    background.stop()
    with pairs:
        pairs_tab(state.pipeline())

"""The <start>/<end> shift, teacher forcing and the masks."""

from enc2dec.charts.pair import shift_view
from enc2dec.text import counted
from enc2dec.ui import controls, draw, snippet, state

pipe = state.pipeline()
draw.heading(
    "Shifting",
    "In teacher forcing, the decoder reads the true target one step late and must predict it.",
)
controls.pair_editor()

journey, follow = state.journey(), snippet.follow_code()
if journey.batch is None:
    line = int(pipe.sequences.lines[pipe.plan().fit.kept.argmax()])
    draw.notes([f"Your pair joins no batch: {journey.left_out}. This is line {line} instead."])
    journey, follow = pipe.follow_line(line), f"journey = pipe.follow_line({line})"

ending = (
    "one for each, and one for <end>"
    if journey.has_end
    else "the limit has cut <end>, so nothing here teaches the model to stop"
)
predictions = counted(journey.trg.kept + journey.has_end, "scored prediction")
draw.takeaway(f"{counted(journey.trg.kept, 'target token')}, {predictions}: {ending}.")
draw.view(shift_view(journey, pipe.src_tok, pipe.trg_tok), "shift")
snippet.show_code(
    follow,
    "batch, row = journey.batch, journey.row",
    "print(pipe.trg_tok.ids_to_tokens(batch.trg_in[row]))",
    "print(pipe.trg_tok.ids_to_tokens(batch.trg_out[row]))",
    "print(journey.trg.kept, batch.trg_mask[row].sum())",
)

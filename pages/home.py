"""One pair, through every stage."""

from enc2dec.charts.pair import journey_view
from enc2dec.text import counted
from enc2dec.ui import controls, draw, snippet, state

pipe = state.pipeline()
draw.heading(
    "What the model is fed",
    "Follow one pair from text to tensors. Edit it, and hover over a token to trace it. "
    "For a guided path, open Lessons.",
)
controls.pair_editor()

journey = state.journey()

src, trg = journey.src, journey.trg
story = [f"The source is {counted(len(src.pieces), 'token')} and the target {len(trg.pieces):,}."]
code = ["print(len(journey.src.pieces), len(journey.trg.pieces))"]
if (batch := journey.batch) is None:
    story.append(f"The model never sees them: {journey.left_out}.")
else:
    if cut := len(src.pieces) - src.kept + len(trg.pieces) - trg.kept:
        story.append(f"The limits cut {cut:,} of them.")
    if not journey.has_end:
        story.append("There is no room left for <end>.")
    if journey.batch_number is None:
        place = f"Batched with {counted(len(batch.src) - 1, 'short pair')} from the corpus, it"
    else:
        what = "document" if pipe.config.batching.document_tokens else "pair"
        place = f"This {what} is row {journey.row} of batch {journey.batch_number}, where it"
    pads = (~batch.src_mask[journey.row]).sum() + (~batch.trg_mask[journey.row]).sum()
    story.append(f"{place} takes {counted(int(pads), 'cell')} of padding.")
    code += [
        "batch, row = journey.batch, journey.row",
        "print(batch.src[row], batch.trg_in[row], batch.trg_out[row], sep='\\n')",
        "print(journey.memory)",
    ]
draw.takeaway(" ".join(story))
draw.view(journey_view(journey, pipe.src_tok, pipe.trg_tok), "journey")
snippet.show_code(snippet.follow_code(), *code)

"""What becomes of a target: its shift, what each step sees of it, and what a limit leaves."""

from random import Random

from enc2dec.classroom.questions.material import follow_target, short_pair
from enc2dec.classroom.questions.records import Given, Question, offer, spelled
from enc2dec.pipeline import Pipeline


def decoder_input(rng: Random, pipe: Pipeline) -> Question:
    target = follow_target(pipe, short_pair(rng, pipe, "trg"))
    tokens, start, end = target.tokens, target.trg_in[0], target.trg_out[-1]
    wrong = [
        (
            [*tokens, end],
            "That is what the decoder must predict. If it read the same row, it would only copy.",
        ),
        (
            [start, *tokens, end],
            f"That is the row before the shift. Nothing follows {end}, so it is never read.",
        ),
        (
            [start, *tokens[:-1]],
            f"That shifts without growing the row. The last token must be read, to predict {end}.",
        ),
        (tokens, "That has no start marker, so there would be no step to predict the first token."),
    ]
    return Question(
        "In training, what is the decoder's input for this target?",
        [Given("Target", [tokens], "trg")],
        offer(
            rng, spelled(target.trg_in), ((spelled(row), why) for row, why in rng.sample(wrong, 4))
        ),
        f"The decoder reads {start} and then the target, one step behind what it predicts.",
        {"page": "shifting", "pair": target.pair},
    )


def visible_tokens(rng: Random, pipe: Pipeline) -> Question:
    target = follow_target(pipe, short_pair(rng, pipe, "trg"))
    reads, step = target.trg_in, rng.randrange(2, len(target.trg_in) - 2)
    batch = pipe.follow(*target.pair).batch
    assert batch is not None
    seen = [token for token, may in zip(reads, batch.causal_mask[step], strict=False) if may]
    wrong = [
        (reads[: step + 2], "That lets it look one step ahead, where its own answer lies."),
        (reads[:step], "That hides the step's own input. The mask's diagonal is open."),
        (reads[step : step + 1], "That is only its own input. Attention also reaches back."),
        (reads, "That is how the encoder reads. In the decoder, it would give the answer away."),
    ]
    return Question(
        f"Which of the decoder's inputs may step {step + 1} look at? The first is step 1.",
        [Given("Decoder input", [reads], "trg")],
        offer(rng, spelled(seen), ((spelled(row), why) for row, why in rng.sample(wrong, 4))),
        f"Row {step + 1} of the causal mask is open for {len(seen)} cells: itself and all before.",
        {"page": "shifting", "pair": target.pair},
    )


def cut_target(rng: Random, pipe: Pipeline) -> Question:
    whole = follow_target(pipe, short_pair(rng, pipe, "trg"))
    tokens, start, end = whole.tokens, whole.trg_in[0], whole.trg_out[-1]
    limit, mode = rng.randrange(3, len(tokens)), rng.choice(["cut", "cut-keep-end"])
    batching = {"trg_max": limit, "overflow": mode}
    cut = follow_target(pipe.replace(batching=batching), whole.pair)

    if mode == "cut":
        other = [*tokens[: limit - 1], end], f"That is cut-keep-end. A plain cut loses {end} too."
        cost = f"{end} is gone, so this row never teaches the model to stop."
    else:
        other = tokens[:limit], f"That is a plain cut. This mode gives the last cell to {end}."
        cost = f"{end} stays, so this row teaches the model to stop in mid-sentence."
    wrong = [
        (
            [*tokens[:limit], end],
            f"That leaves {end} out of the count. A limit is a tensor's width.",
        ),
        (whole.trg_out[-limit:], "That cuts the beginning. A limit keeps it, and cuts the rest."),
        (cut.trg_in, f"That is what the decoder reads. It never has to predict {start}."),
    ]
    rows = [other, *rng.sample(wrong, len(wrong))]
    return Question(
        f"With trg_max = {limit} and “{mode}”, what must the decoder predict?",
        [Given("Target", [tokens], "trg")],
        offer(rng, spelled(cut.trg_out), ((spelled(row), why) for row, why in rows)),
        f"The row is {len(cut.trg_out)} cells wide. {cost}",
        {"page": "home", "pair": whole.pair, "settings": {"batching": batching}},
    )

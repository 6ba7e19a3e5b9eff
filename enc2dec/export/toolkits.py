"""A plan's limits as fairseq, JoeyNMT and eole count them.

Here a limit is a tensor's width. Each toolkit adds its own markers, and counts some of them, so
the same number would let other sentences through.
"""

from dataclasses import dataclass

from enc2dec.planning import TrainingPlan


@dataclass(frozen=True)
class Toolkit:
    name: str
    src_limit: int
    trg_limit: int
    counts: str
    """How it counts, in a few words."""
    settings: str
    """What to put on its command line or in its YAML."""


CAVEAT = (
    "Given the same tokens, these let through whole the same pairs as the token budget's limits, "
    "and drop the rest. Their models are not the one predicted, so the budget is only a first try."
)


def toolkit_limits(plan: TrainingPlan) -> tuple[Toolkit, ...]:
    """None of them batches to a memory budget, so these are the limits of the token budget."""
    settings, shapes = plan.choices["tokens"].settings, plan.search.shapes
    left, budget = shapes.limited(settings), settings.max_tokens
    # A side with no limit gets its longest sentence, or the toolkit's own default would apply.
    src = max(1, (settings.src_max or int(left.src.max())) - len(shapes.markers.src))
    trg = max(1, (settings.trg_max or int(left.trg.max())) - len(shapes.markers.trg))
    assert budget
    return fairseq(src, trg, budget), joeynmt(src, trg, budget), eole(src, trg, budget)


def fairseq(src: int, trg: int, budget: int) -> Toolkit:
    """`src` and `trg` are the most tokens of a sentence's own, with no marker.

    >>> fairseq(30, 40, 4096).settings
    '--max-source-positions 31 --max-target-positions 41 --max-tokens 4096'
    """
    flags = f"--max-source-positions {src + 1} --max-target-positions {trg + 1}"
    flags += f" --max-tokens {max(budget, src + 1, trg + 1)}"
    return Toolkit("fairseq", src + 1, trg + 1, "Both limits count </s>.", flags)


def joeynmt(src: int, trg: int, budget: int) -> Toolkit:
    yaml = f"data:\n  src:\n    max_length: {src}\n  trg:\n    max_length: {trg}"
    yaml += f"\ntraining:\n  batch_type: token\n  batch_size: {budget}"
    counts = "Neither limit counts a marker. A batch closes only after it has passed the budget."
    return Toolkit("JoeyNMT", src, trg, counts, yaml)


def eole(src: int, trg: int, budget: int) -> Toolkit:
    yaml = (
        "transforms: [filtertoolong]  # after your tokenizer\ntransforms_configs:\n"
        f"  filtertoolong:\n    src_seq_length: {src}\n    tgt_seq_length: {trg + 2}"
    )
    yaml += f"\ntraining:\n  batch_type: tokens\n  batch_size: {budget}"
    counts = "The source has no marker. The target limit counts <s> and </s>."
    return Toolkit("eole", src, trg + 2, counts, yaml)

"""What is wrong with this batch? The batch check decides."""

from random import Random

from enc2dec.checks import check_batch, parse_printed
from enc2dec.checks.examples import EXAMPLES
from enc2dec.checks.faults import FAULTS
from enc2dec.classroom.questions.records import Given, Question, offer
from enc2dec.pipeline import Pipeline

SIGNS = {
    "no-shift": "the two tensors would be equal",
    "double-shift": "each token would be read two steps after it is predicted",
    "reversed-shift": "each token would be read one step before it is predicted",
    "missing-start": "the shift would be right, but no row would begin with <start>",
    "missing-end": "the shift would be right, but no <end> would be predicted",
    "doubled-special": "the shift would be right, but <start> would be read twice",
    "padding-inside": "a short row would have <pad> before its <end>",
}
"""The faults that can be seen in the target's two tensors, and how."""


def which_fault(rng: Random, pipe: Pipeline) -> Question:
    examples = {example.code: example for example in EXAMPLES.values()}
    # Two equal tensors are too plain a sign to ask about.
    example = examples[rng.choice([code for code in SIGNS if code != "no-shift"])]
    findings = check_batch(parse_printed(example.text))
    found, tokens = {finding.code for finding in findings}, findings.decoded()
    # One fault can bring another's signs with it. The check then skips that one, and so do we.
    absent = [
        fault.code
        for fault in rng.sample(FAULTS, len(FAULTS))
        if fault.code in SIGNS and found.isdisjoint([fault.code, *fault.unless])
    ]
    wrong = [(examples[code].title, f"With that fault, {SIGNS[code]}.") for code in absent]
    rows = [rng.choice([0, 2]), 1]  # a long row, and the short one
    return Question(
        "The page below has the correct batch. What has gone wrong in these two of its rows?",
        [
            Given(name, [tokens[tensor][row] for row in rows], "trg")
            for name, tensor in (("Decoder reads", "trg_in"), ("Must predict", "trg_out"))
        ],
        offer(rng, examples[findings[0].code].title, wrong),
        findings[0].message,
        {"page": "check", "controls": {"check_example": example.title}},
    )

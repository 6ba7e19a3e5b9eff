"""Checking one batch."""

from typing import Any

from enc2dec.checks.faults import FAULTS
from enc2dec.checks.names import ROLES, identify
from enc2dec.checks.options import ConventionName, Options, TrueMeans
from enc2dec.checks.records import Finding, Findings
from enc2dec.checks.subject import Subject


def check_batch(
    batch: Any = None,
    *,
    src: Any = None,
    trg_in: Any = None,
    trg_out: Any = None,
    src_mask: Any = None,
    trg_mask: Any = None,
    causal_mask: Any = None,
    padding_index: int | None = None,
    bos_index: int | None = None,
    eos_index: int | None = None,
    ignore_index: int | None = None,
    unk_index: int | None = None,
    tokenizer: Any = None,
    convention: ConventionName | None = None,
    batch_first: bool | None = None,
    true_means: TrueMeans | None = None,
    **more: Any,
) -> Findings:
    """What is wrong with a batch of tensors, arrays or lists, most serious first.

    Give the tensors by name, or a whole `batch`: a dict, a tuple or an object. `ignore_index` is
    the loss's. Ids that are not given come from the tokenizer, or are detected. `more` takes the
    tensors under other toolkits' names, and the rest of `Options`.

    >>> [found.code for found in check_batch(trg_in=[[1, 7, 8, 2]], trg_out=[[1, 7, 8, 2]])]
    ['no-shift']
    >>> check_batch(trg_in=[[1, 7, 8]], trg_out=[[7, 8, 2]])
    []
    """
    tensors = {"src": src, "trg_in": trg_in, "trg_out": trg_out, "src_mask": src_mask}
    tensors |= {"trg_mask": trg_mask, "causal_mask": causal_mask}
    tensors |= {name: more.pop(name) for name in list(more) if name in ROLES}
    more |= {"padding_index": padding_index, "bos_index": bos_index, "eos_index": eos_index}
    more |= {"ignore_index": ignore_index, "unk_index": unk_index, "tokenizer": tokenizer}
    more |= {"convention": convention, "batch_first": batch_first, "true_means": true_means}
    options = Options.of(more)
    return examine(Subject.of(identify(batch, tensors), options))


def examine(subject: Subject) -> Findings:
    found: dict[str, Finding] = {}
    for fault in FAULTS:
        runs = all(name in subject.given.tensors for name in fault.needs)
        if runs and found.keys().isdisjoint(fault.unless) and (seen := fault.rule(subject)):
            marks = {name: subject.as_given(name, cells) for name, cells in seen.marks.items()}
            severity = seen.severity or fault.severity
            found[fault.code] = Finding(
                fault.code, severity, seen.message, fault.symptom, fault.remedy, marks
            )
    return Findings(found.values(), subject)

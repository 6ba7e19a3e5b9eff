"""Checking the first batches of anyone's DataLoader."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from enc2dec.checks.names import ROLES, Given, identify
from enc2dec.checks.options import Options
from enc2dec.checks.records import Finding, Findings
from enc2dec.checks.run import examine
from enc2dec.checks.subject import Subject
from enc2dec.errors import SEVERITIES, Enc2DecError
from enc2dec.text import quoted
from enc2dec.vocab import IGNORE_INDEX

Fields = Sequence[str | None] | Mapping[str, str]
_GIVE_FIELDS = "Give a name or None for each entry of a tuple, or a dict that renames keys."


def check_loader(
    loader: Iterable[Any], batches: int | None = 20, *, fields: Fields | None = None, **options: Any
) -> Findings:
    """Each fault once, with the batches that have it. `options` are those of `check_batch`.

    `fields` names the entries of a tuple, with None for those to skip, or renames a dict's keys.
    """
    stated = Options.of(options)
    drawn = _draw(loader, batches, fields)
    # A batch of one row says little about its special ids, so the most telling speaks for all.
    reading = Subject.of(max(drawn, key=_evidence), stated).reading
    subjects = [Subject.of(given, stated, reading) for given in drawn]
    widths = [s.ids["trg_out"].shape[1] if "trg_out" in s.ids else 0 for s in subjects]
    widest, found = max(widths), dict[str, list[tuple[int, Finding]]]()
    for number, subject in enumerate(subjects):
        if widths[number] < widest and not subject.options.trg_max:  # then no row of it was cut
            subject = replace(subject, options=replace(subject.options, trg_max=widest))
        for finding in examine(subject):
            found.setdefault(finding.code, []).append((number, finding))
    if "missing-end" in found:
        found.pop("cut-without-end", None)
    return Findings(map(_merged, found.values()), subjects[0])


def _draw(loader: Iterable[Any], batches: int | None, fields: Fields | None) -> list[Given]:
    if isinstance(loader, Mapping) or not any(hasattr(loader, m) for m in ("__iter__", "__len__")):
        remedy = "Pass something that yields batches, or give one batch to check_batch."
        raise Enc2DecError(f"this {type(loader).__name__} is not a loader", remedy)
    if batches is not None and (not isinstance(batches, int) or batches < 1):
        raise Enc2DecError(f"batches cannot be {quoted(batches)}", "Give 1 or more, or None.")
    drawn = []
    for number, batch in enumerate(islice(loader, batches)):
        try:
            drawn.append(identify(_named(batch, fields), {}))
        except Enc2DecError as error:
            raise Enc2DecError(f"in batch {number}, {error.cause}", error.remedy) from None
    if not drawn:
        raise Enc2DecError("the loader gave no batch", "Check its data, or make it again if spent.")
    return drawn


def _evidence(given: Given) -> tuple[bool, int]:
    ignores = IGNORE_INDEX in given.tensors.get("trg_out", ())
    return ignores, sum(tensor.size for tensor in given.tensors.values())


def _merged(sightings: list[tuple[int, Finding]]) -> Finding:
    worst = min((finding for _, finding in sightings), key=lambda f: SEVERITIES.index(f.severity))
    return replace(worst, batches=tuple(n for n, f in sightings if f.severity == worst.severity))


def _named(batch: Any, fields: Fields | None) -> Any:
    if fields is None:
        return batch
    if isinstance(fields, str) or not isinstance(fields, Sequence | Mapping):
        raise Enc2DecError(f"fields cannot be {quoted(fields)}", _GIVE_FIELDS)
    for name in fields.values() if isinstance(fields, Mapping) else fields:
        if name is not None and name not in ROLES:
            remedy = "Use src, trg_in, trg_out, src_mask, trg_mask, causal_mask or src_lengths."
            raise Enc2DecError(f"no tensor is called {quoted(name)}", remedy)
    if isinstance(fields, Mapping) and isinstance(batch, Mapping):
        return {fields.get(key, key): value for key, value in batch.items()}
    if isinstance(fields, Mapping) or not isinstance(batch, Sequence) or len(batch) != len(fields):
        raise Enc2DecError(f"fields does not fit this {type(batch).__name__}", _GIVE_FIELDS)
    return {name: value for name, value in zip(fields, batch, strict=True) if name}

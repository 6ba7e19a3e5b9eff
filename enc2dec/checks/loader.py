"""Checking the first batches of anyone's DataLoader."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from enc2dec.checks.names import ROLES, identify
from enc2dec.checks.options import Options
from enc2dec.checks.records import SEVERITIES, Finding, Findings
from enc2dec.checks.run import examine
from enc2dec.checks.subject import Subject
from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted

Fields = Sequence[str | None] | Mapping[str, str]


def check_loader(
    loader: Iterable[Any], batches: int | None = 20, *, fields: Fields | None = None, **options: Any
) -> Findings:
    """Each fault once, with the batches that have it. `options` are those of `check_batch`.

    `fields` names the entries of a tuple, with None for those to skip, or renames a dict's keys.
    """
    if not isinstance(loader, Iterable) and not hasattr(loader, "__getitem__"):
        raise Enc2DecError(
            f"{quoted(loader)} is not a loader", "Pass something that yields batches."
        )
    if isinstance(loader, Mapping):
        raise Enc2DecError("this is one batch, not a loader", "Give it to check_batch.")
    if batches is not None and (not isinstance(batches, int) or batches < 1):
        raise Enc2DecError(
            f"batches cannot be {quoted(batches)}", "Give 1 or more, or None for all."
        )
    stated = Options.of(options).over(_own_options(loader))
    subjects = []
    for number, batch in enumerate(islice(loader, batches)):
        try:
            subjects.append(Subject.of(identify(_named(batch, fields), {}), stated))
        except Enc2DecError as error:
            raise Enc2DecError(f"in batch {number}, {error.cause}", error.remedy) from None
    if not subjects:
        raise Enc2DecError("the loader gave no batch", "Check its data, or make it again if spent.")

    # The fullest batch shows the special ids best. And a row that fills a narrow batch was not cut.
    fullest = max(subjects, key=lambda subject: sum(ids.size for ids in subject.ids.values()))
    widest = max(
        subject.ids["trg_out"].shape[1] if "trg_out" in subject.ids else 0 for subject in subjects
    )
    merged: dict[str, Finding] = {}
    for number, subject in enumerate(subjects):
        known = replace(subject.options, trg_max=stated.trg_max or _limit(subject, widest))
        reading = (
            fullest.reading
            if subject.reading.ignore is None
            else replace(fullest.reading, ignore=subject.reading.ignore)
        )
        for found in examine(replace(subject, options=known, reading=reading)):
            earlier = merged.get(found.code)
            if earlier is None or SEVERITIES.index(found.severity) < SEVERITIES.index(
                earlier.severity
            ):
                merged[found.code] = replace(found, batches=(number,))
            elif found.severity == earlier.severity:
                merged[found.code] = replace(earlier, batches=(*earlier.batches, number))
    return Findings(merged.values(), subjects[0])


def _limit(subject: Subject, widest: int) -> int | None:
    return widest if "trg_out" in subject.ids and subject.ids["trg_out"].shape[1] < widest else None


def _own_options(loader: Any) -> Options:
    """Our own loaders know their special ids."""
    markers = getattr(getattr(loader, "sequences", None), "markers", None)
    if markers is None:
        return Options()
    return Options(
        padding_index=markers.trg_pad,
        eos_index=markers.trg.after[0],
        decoder_start_index=markers.start,
        src_padding_index=markers.src_pad,
    )


def _named(batch: Any, fields: Fields | None) -> Any:
    if fields is None:
        return batch
    for name in fields.values() if isinstance(fields, Mapping) else fields:
        if name is not None and name not in ROLES:
            remedy = "Use src, trg_in, trg_out, src_mask, trg_mask, causal_mask or src_lengths."
            raise Enc2DecError(f"no tensor is called {quoted(name)}", remedy)
    if isinstance(fields, Mapping) and isinstance(batch, Mapping):
        return {fields.get(key, key): value for key, value in batch.items()}
    if isinstance(fields, Mapping) or not isinstance(batch, Sequence) or len(batch) != len(fields):
        remedy = "Give a name or None for each entry of a tuple, or a dict that renames keys."
        raise Enc2DecError(f"fields does not fit this {type(batch).__name__}", remedy)
    return {name: value for name, value in zip(fields, batch, strict=True) if name}

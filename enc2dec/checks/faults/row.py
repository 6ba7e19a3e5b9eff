"""One row of the table, and the entries that many rows share."""

from collections.abc import Callable
from dataclasses import dataclass

from enc2dec.checks.records import Seen
from enc2dec.checks.subject import Subject
from enc2dec.errors import Severity


@dataclass(frozen=True)
class Fault:
    rule: Callable[[Subject], Seen | None]
    severity: Severity
    symptom: str
    remedy: str
    needs: tuple[str, ...] = ()
    """The tensors without which the rule is not run."""
    unless: tuple[str, ...] = ()
    """Faults higher in the table that would set this rule off, so that it is not run after them."""

    @property
    def code(self) -> str:
        return self.rule.__name__.replace("_", "-")


OUT, BOTH = ("trg_out",), ("trg_in", "trg_out")
SHAPE = ("shape-mismatch",)
SHIFT = (*SHAPE, "no-shift", "double-shift", "reversed-shift")
SLICES = "From trg = <start> … <end>, take trg_in = trg[:, :-1] and trg_out = trg[:, 1:]."

"""The table of repairs and filters, and the records of what they did."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from enc2dec.audit import repairs
from enc2dec.corpus import Pair
from enc2dec.ragged import Ints


@dataclass(frozen=True)
class CleaningRule:
    """Its name is the code of the finding that it answers."""

    name: str
    kind: Literal["repair", "filter"]
    description: str
    default: bool
    fix: Callable[[str], str] | None = None
    """The repair, if it works on one text at a time."""


# fmt: off
# In order of application: an escape can hide mojibake, and mojibake holds control characters.
_TABLE = (
    CleaningRule("slip", "repair", "Re-align slips, and reject the lines left over", True),
    CleaningRule("swapped-sides", "repair", "Exchange sides that seem swapped", False),
    CleaningRule("subwords", "repair", "Join subwords", False, repairs.join_subwords),
    CleaningRule("escapes", "repair", "Undo HTML and Moses escapes", True, repairs.unescape),
    CleaningRule("mojibake", "repair", "Decode garbled text again", True, repairs.fix_mojibake),
    CleaningRule("control-character", "repair", "Turn TABs into spaces, and remove other controls",
                 True, repairs.drop_controls),
    CleaningRule("invisible-character", "repair", "Remove needless invisible characters",
                 True, repairs.drop_invisible),
    CleaningRule("normalisation", "repair", "Normalise to NFC", True, repairs.compose),
    CleaningRule("stray-space", "repair", "Remove extra spaces", True, repairs.tidy_spaces),
    CleaningRule("uneven", "filter", "Reject what stays misaligned in unequal files", True),
    CleaningRule("empty", "filter", "Reject pairs with an empty side", True),
    CleaningRule("replacement-character", "filter", "Reject pairs with U+FFFD", True),
    CleaningRule("markup", "filter", "Reject pairs with tags", False),
    CleaningRule("tokenised", "filter", "Reject pairs that are already tokenised", False),
    CleaningRule("special-token", "filter", "Reject pairs with a special token written out", False),
    CleaningRule("long-word", "filter", "Reject pairs with a very long word", False),
    CleaningRule("long-line", "filter", "Reject very long pairs", False),
    CleaningRule("copy", "filter", "Reject untranslated copies", True),
    CleaningRule("length-ratio", "filter", "Reject pairs of very unequal length", True),
    CleaningRule("number-mismatch", "filter", "Reject pairs whose numbers differ", False),
    CleaningRule("wrong-language", "filter", "Reject pairs that seem in another language", False),
    CleaningRule("bad-translation", "filter", "Reject pairs that seem no translation", False),
    CleaningRule("overlap", "filter", "Reject pairs that are in a held-out set", True),
    CleaningRule("overlap-one-side", "filter", "Reject pairs with a side in a held-out set", True),
    CleaningRule("unknown-token", "filter", "Reject pairs with <unk>", False),
    CleaningRule("over-limit", "filter", "Reject pairs over a length limit", False),
    CleaningRule("duplicate", "filter", "Keep the first of equal pairs", True),
    CleaningRule("near-duplicate", "filter", "Keep the first of nearly equal pairs", False),
)
# fmt: on
CLEANING = {rule.name: rule for rule in _TABLE}
BITS = {name: 1 << place for place, name in enumerate(CLEANING)}
"""A set of rules is one number, so that each pair's fate takes a few bytes."""


@dataclass(frozen=True, slots=True)
class Rejected:
    """A row that was left out, with no repair made to its text.

    After a slip's repair, `trg` is the target that fell to this row, from the line `trg_line`.
    """

    row: int
    line: int
    src: str
    trg: str
    reasons: tuple[str, ...]
    trg_line: int
    path: str = ""
    trg_path: str = ""
    """The files that have those two lines, if the corpus has several."""


@dataclass(frozen=True, slots=True)
class Change:
    """A row that was kept, and the repairs that changed it."""

    row: int
    line: int
    before: Pair
    after: Pair
    rules: tuple[str, ...]
    path: str = ""
    """The source file that has this `line`, if the corpus has several."""


@dataclass(frozen=True, eq=False)
class Effect:
    """What one rule did. A row can have several reasons, and then counts under each."""

    name: str
    kind: Literal["repair", "filter"]
    changed: int
    """Kept rows that it changed."""
    rejected: int
    only: int
    """Rows that no other rule rejected."""
    rows: Ints
    """The rows that it changed or rejected."""

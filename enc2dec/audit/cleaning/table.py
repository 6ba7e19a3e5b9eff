"""The table of repairs and filters. A check's code needs one row here to become one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from enc2dec.audit.rules import repairs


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
"""A set of rules is one 32-bit number, so that each pair's fate takes a few bytes."""

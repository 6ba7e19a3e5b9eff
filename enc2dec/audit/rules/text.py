"""Checks that look at one side of a pair, and so also at monolingual text."""

import unicodedata
from collections.abc import Callable

import numpy as np
import regex

from enc2dec.audit.columns import rows_of
from enc2dec.audit.measuring.characters import CONTROL, LOST, Kind
from enc2dec.audit.measuring.evidence import Evidence
from enc2dec.audit.measuring.ledger import Ledger
from enc2dec.audit.measuring.measures import Column
from enc2dec.audit.numbering import Numbering
from enc2dec.audit.places import Side
from enc2dec.audit.rules import repairs
from enc2dec.audit.rules.check import Hits
from enc2dec.ragged import Bools, Ints
from enc2dec.text import quoted

LONG_WORD = 60
LONG_LINE = 1000
"""Letters and digits: about 200 words of English."""
TOKENISED_SHARE = 0.02

_SPECIAL = regex.compile(
    r"<(?:/?s|unk|pad|start|end|mask|[bes]os|sep|cls|blank|extra_id_\d+|\|\w+\|)>"
    r"|\[(?-i:CLS|SEP|PAD|UNK|MASK|[BE]OS)\]",
    regex.IGNORECASE,
)
_TAG = regex.compile(r"""</(?![sw]>)\w[\w:]*>|<(?:br|hr|p|\w+ [\w:-]+=["'][^<>]*) ?/?>""", regex.I)


def empty(ledger: Ledger) -> Hits:
    blank = {side: ~entries["ink"] for side, entries in ledger.sides.items()}
    for files in Numbering.of(ledger.corpus).uneven() if ledger.padded else ():
        for marks, end in zip(blank.values(), files.ends, strict=True):
            marks[end : files.stop] = False
    return Hits({side: rows_of(marks) for side, marks in blank.items()})


def control_characters(evidence: Evidence) -> Hits:
    return _each_side(
        evidence,
        lambda column: np.flatnonzero(column.has(Kind.CONTROL)),
        lambda text: _named(regex.findall(CONTROL, text)[0]),
    )


def invisible_characters(evidence: Evidence) -> Hits:
    def first_dropped(text: str) -> str:
        return _named(text[_same_until(text, repairs.drop_invisible(text))])

    return _repairable(evidence, repairs.drop_invisible, Kind.INVISIBLE, first_dropped)


def mojibake(evidence: Evidence) -> Hits:
    def suspects(column: Column) -> Bools:
        # Windows-1252 read as Latin-1 leaves control characters where its quotes were.
        return column.measures.maybe_mojibake | column.has(Kind.CONTROL)

    return _repairable(evidence, repairs.fix_mojibake, suspects)


def replacement_characters(evidence: Evidence) -> Hits:
    return _matching(evidence, regex.compile(rf"\S{{0,20}}{LOST}\S{{0,20}}"), Kind.LOST)


def normalisation(evidence: Evidence) -> Hits:
    def first_changed(text: str) -> str:
        at = _same_until(text, repairs.compose(text))
        return ", then ".join(map(_named, text[at : at + 2]))

    return _repairable(evidence, repairs.compose, Kind.BEYOND_LATIN, first_changed)


def escapes(evidence: Evidence) -> Hits:
    return _repairable(evidence, repairs.unescape, Kind.SIGN)


def markup(evidence: Evidence) -> Hits:
    return _matching(evidence, _TAG, Kind.SIGN)


def tokenised(ledger: Ledger) -> Hits:
    def find(loose: Ints) -> Ints:
        # One loose full stop is a typing slip, unless many lines have one.
        habit = np.count_nonzero(loose) > TOKENISED_SHARE * len(loose)
        return rows_of(loose >= (1 if habit else 2))

    return Hits({side: find(entries["loose_stops"]) for side, entries in ledger.sides.items()})


def subwords(evidence: Evidence) -> Hits:
    return _repairable(evidence, repairs.join_subwords, Kind.SIGN)


def special_tokens(evidence: Evidence) -> Hits:
    return _matching(evidence, _SPECIAL, Kind.SIGN)


def stray_spaces(evidence: Evidence) -> Hits:
    def suspects(column: Column) -> Bools:
        return column.measures.stray_space & column.has(Kind.INK)

    return _repairable(evidence, repairs.tidy_spaces, suspects)


def long_words(evidence: Evidence) -> Hits:
    return _each_side(
        evidence,
        lambda column: np.flatnonzero(column.measures.longest_word > LONG_WORD),
        lambda text: quoted(max(text.split(), key=len, default=text)),
    )


def long_lines(evidence: Evidence) -> Hits:
    return _each_side(
        evidence,
        lambda column: np.flatnonzero(column.measures.size > LONG_LINE),
        lambda text: f"{len(text):,} characters",
    )


def difference(before: str, after: str) -> str:
    """Two texts, from a little before their first difference.

    >>> difference("so it&apos;s", "so it's")
    '"it&apos;s" becomes "it\\'s"'
    """
    at = _same_until(before, after)
    start = max(before[:at].rstrip(" ").rfind(" ") + 1, at - 12)
    return f"{quoted(before[start:], 30)} becomes {quoted(after[start:], 30)}"


def _each_side(
    evidence: Evidence,
    find: Callable[[Column], Ints],
    describe: Callable[[str], str] = lambda text: "",
) -> Hits:
    def detail(row: int, side: Side) -> str:
        return describe(evidence.columns[side].texts[row])

    return Hits({side: find(column) for side, column in evidence.columns.items()}, detail)


def _matching(evidence: Evidence, pattern: regex.Pattern[str], suspects: Kind) -> Hits:
    return _each_side(
        evidence,
        lambda column: column.where(column.has(suspects), pattern.search),
        lambda text: quoted(pattern.findall(text)[0]),
    )


def _repairable(
    evidence: Evidence,
    repair: Callable[[str], str],
    suspects: Kind | Callable[[Column], Bools],
    describe: Callable[[str], str] | None = None,
) -> Hits:
    def find(column: Column) -> Ints:
        rows = column.has(suspects) if isinstance(suspects, Kind) else suspects(column)
        return column.where(rows, lambda text: repair(text) != text)

    return _each_side(evidence, find, describe or (lambda text: difference(text, repair(text))))


def _same_until(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _named(character: str) -> str:
    names = {"\t": "TAB", "\n": "LINE FEED", "\r": "CARRIAGE RETURN"}
    name = names.get(character) or unicodedata.name(character, "")
    return f"U+{ord(character):04X} {name}".strip()

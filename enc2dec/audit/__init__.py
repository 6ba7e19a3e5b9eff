"""What is wrong with a corpus, where it is, and a cleaned copy.

Start with `run.py`, which calls the first three of these in turn.

measuring/   each line -> a few numbers
rules/       the table of checks, which read those numbers, and the text of suspected lines only
scoring/     scores, slips and languages, learnt from the corpus itself
cleaning/    a corpus and its report -> repaired and rejected pairs

records.py and places.py are the report. A corpus may be too large to hold, so its text is reached
through access.py and its lines through numbering.py. columns.py handles what is kept of each pair.
"""

from enc2dec.audit.cleaning import (
    CLEANING,
    Change,
    Cleaned,
    CleaningRule,
    Effect,
    Rejected,
    clean_corpus,
    realigned,
)
from enc2dec.audit.places import Location
from enc2dec.audit.records import Example, Finding, Report, Slip
from enc2dec.audit.rules.table import CHECKS
from enc2dec.audit.run import audit_corpus

__all__ = [
    "CHECKS",
    "CLEANING",
    "Change",
    "Cleaned",
    "CleaningRule",
    "Effect",
    "Example",
    "Finding",
    "Location",
    "Rejected",
    "Report",
    "Slip",
    "audit_corpus",
    "clean_corpus",
    "realigned",
]

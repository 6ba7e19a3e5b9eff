"""A corpus and its report in, and for each pair a fate out: kept, repaired or rejected.

table.py     the repairs and filters, each named after the finding that it answers
run.py       decides every pair's fate, with realign.py for slips and mending.py for texts
outcome.py   carries the fates out, for the rows that are asked for (records.py)
"""

from enc2dec.audit.cleaning.outcome import Cleaned, Fates, Outcome
from enc2dec.audit.cleaning.realign import realigned
from enc2dec.audit.cleaning.records import Change, Effect, Rejected
from enc2dec.audit.cleaning.run import clean_corpus
from enc2dec.audit.cleaning.table import CLEANING, CleaningRule

__all__ = [
    "CLEANING",
    "Change",
    "Cleaned",
    "CleaningRule",
    "Effect",
    "Fates",
    "Outcome",
    "Rejected",
    "clean_corpus",
    "realigned",
]

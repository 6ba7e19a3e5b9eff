"""What is wrong with a corpus, where it is, and a cleaned copy.

characters.py   code points -> kinds
measures.py     one side -> a few numbers for each line
checks.py       the table of checks: text_rules.py, pair_rules.py, overlap.py, tokenizer_rules.py
survey.py       each shard -> its checks' hits, and a few bytes a pair for ledger.py
statistical.py  scores, slips and languages, learnt from the corpus itself
run.py          all of those -> Report (records.py, places.py)
cleaning.py     corpus and Report -> Cleaned (cleaned.py), by the table in cleaning_rules.py
"""

from enc2dec.audit.checks import CHECKS
from enc2dec.audit.cleaned import Cleaned
from enc2dec.audit.cleaning import clean_corpus
from enc2dec.audit.cleaning_rules import CLEANING, Change, CleaningRule, Effect, Rejected
from enc2dec.audit.places import Location
from enc2dec.audit.realign import realigned
from enc2dec.audit.records import Example, Finding, Report, Slip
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

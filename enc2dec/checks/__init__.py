"""Finding the faults that give valid tensors and no exception, in batches from any pipeline.

names.py         which tensor is which          subject.py   the batch as the rules see it
conventions.py   which ids are special          faults/      the table of what is looked for
"""

from enc2dec.checks.loader import check_loader
from enc2dec.checks.printed import parse_printed
from enc2dec.checks.reading import read_batch
from enc2dec.checks.records import Cell, Finding, Findings
from enc2dec.checks.run import check_batch

__all__ = [
    "Cell",
    "Finding",
    "Findings",
    "check_batch",
    "check_loader",
    "parse_printed",
    "read_batch",
]

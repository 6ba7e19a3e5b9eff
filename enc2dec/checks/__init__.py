"""Finding the faults that give valid tensors and no exception, in batches from any pipeline.

Start with `run.py`. A batch goes through these in turn:

reading.py, printed.py    a file or a paste -> tensors
names.py, options.py      which tensor is which, and what the caller says of them
specials.py               which ids are special, by a tokenizer's words.py or by conventions.py
subject.py                the batch as the rules see it, by axes.py, masks.py and mask_roles.py
faults/                   the table of what is looked for, each row with a function in rules/
records.py                the findings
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

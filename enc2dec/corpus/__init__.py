"""Sentence pairs from files, uploads, pasted text and public datasets.

source.py    a path or an upload -> bytes, through compression.py, archive.py and members.py
document.py  bytes -> text (decoding.py) and lines (lines.py)
formats/     one document -> a table (table.py); rows.py serves those made of rows
pairing.py   a table -> sides, in the columns that columns.py chooses
aligned.py   two lists of lines -> sides
corpus.py    sides -> Corpus
shards/      all of that a part at a time, for large files and for globs (globs.py)
"""

from enc2dec.corpus.corpus import Corpus, Pair
from enc2dec.corpus.datasets import DATASETS, Dataset
from enc2dec.corpus.fetch import fetch_corpus
from enc2dec.corpus.lines import TextFile, read_lines
from enc2dec.corpus.question import Unclear
from enc2dec.corpus.read import read_corpus, sample_corpus
from enc2dec.corpus.upload import Upload

__all__ = [
    "DATASETS",
    "Corpus",
    "Dataset",
    "Pair",
    "TextFile",
    "Unclear",
    "Upload",
    "fetch_corpus",
    "read_corpus",
    "read_lines",
    "sample_corpus",
]

"""Sentence pairs from files, uploads, pasted text and public datasets.

source.py    a path or an upload -> bytes
decoding.py  bytes -> text
lines.py     text -> lines
aligned.py   two lists of lines -> sides
tsv.py       one list of lines -> rows (quoting.py) -> sides (table.py)
corpus.py    sides -> Corpus
"""

from enc2dec.corpus.corpus import Corpus, Pair
from enc2dec.corpus.datasets import DATASETS, Dataset
from enc2dec.corpus.fetch import fetch_corpus
from enc2dec.corpus.lines import TextFile, read_lines
from enc2dec.corpus.read import read_corpus, sample_corpus
from enc2dec.corpus.source import Upload

__all__ = [
    "DATASETS",
    "Corpus",
    "Dataset",
    "Pair",
    "TextFile",
    "Upload",
    "fetch_corpus",
    "read_corpus",
    "read_lines",
    "sample_corpus",
]

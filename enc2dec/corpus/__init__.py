"""Sentence pairs from files, uploads, pasted text and public datasets.

read.py      `read_corpus`, which takes these steps, the middle four through parse.py:
source.py    a path or an upload -> bytes, out of any of containers/
text/        bytes -> text and lines
formats/     one document -> a table
tables/      a table -> sides
aligned.py   two lists of lines -> sides
corpus.py    sides -> Corpus

opening.py   settings -> Corpus, be it files, globs (globs.py) or a public dataset (fetch.py)
shards/      the same readers a part at a time, for large files and for globs
"""

from enc2dec.corpus.corpus import Corpus, Pair
from enc2dec.corpus.datasets import DATASETS, Dataset
from enc2dec.corpus.fetch import fetch_corpus
from enc2dec.corpus.question import Unclear
from enc2dec.corpus.read import read_corpus, sample_corpus
from enc2dec.corpus.text.lines import TextFile, read_lines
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

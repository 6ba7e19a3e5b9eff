"""Short ways to read bytes or text as a corpus."""

import pytest

from enc2dec.corpus import Upload, read_corpus
from enc2dec.errors import Enc2DecError


def read(*contents, **options):
    names = ["a.tsv"] if len(contents) == 1 else ["a.en", "a.es"]
    data = [content.encode() if isinstance(content, str) else content for content in contents]
    return read_corpus(*map(Upload, names, data), **options)


def refusal(*contents, **options):
    with pytest.raises(Enc2DecError) as caught:
        read(*contents, **options)
    return caught.value


def pairs(corpus):
    return [(pair.src, pair.trg) for pair in corpus]


def noted(corpus):
    """Each note's code and lines."""
    return {note.code: note.lines for note in corpus.notes}

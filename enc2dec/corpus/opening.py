"""The corpus that some settings name, in memory."""

from dataclasses import replace

import numpy as np

from enc2dec.config import CorpusSettings
from enc2dec.corpus import limits
from enc2dec.corpus.corpus import Corpus
from enc2dec.corpus.globs import find_parts
from enc2dec.corpus.named import read_named
from enc2dec.corpus.source import size_of
from enc2dec.files.paths import is_glob
from enc2dec.progress import Progress, silent
from enc2dec.text import byte_size


def open_corpus(
    settings: CorpusSettings, progress: Progress = silent, *, uneven: bool = False
) -> Corpus:
    """Files, globs of files, a public dataset or the built-in sample."""
    if not any(map(is_glob, settings.paths)):
        return read_named(settings, progress, uneven=uneven)
    from enc2dec.corpus.shards import open_shards

    too_large = limits.too_large("the corpus", byte_size(limits.MAX_BYTES), settings.paths[0])
    for files in zip(*find_parts(settings.paths), strict=True):
        if sum(size_of(file) or 0 for file in files) > limits.MAX_BYTES:
            raise too_large
    big = open_shards(settings, uneven=uneven, progress=progress)
    if sum(big.characters) > len(settings.paths) * limits.MAX_BYTES:  # once it is unpacked
        raise too_large
    return replace(big.take(np.arange(len(big)), progress=progress), notes=big.notes)

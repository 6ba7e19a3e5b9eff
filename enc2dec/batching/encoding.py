"""A corpus and two tokenizers, as the sequences that batching starts from."""

import warnings

from enc2dec.batching.sequences import Markers, Sequences
from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError, Enc2DecWarning, Note
from enc2dec.text import quoted
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.custom import CustomTokenizer, as_tokenizer


def encode_corpus(
    corpus: Corpus,
    src_tok: Tokenizer | CustomTokenizer,
    trg_tok: Tokenizer | CustomTokenizer,
    src_end: bool = False,
) -> Sequences:
    if not isinstance(corpus, Corpus):
        remedy = "Make one with read_corpus or Corpus.from_pairs."
        raise Enc2DecError(f"{quoted(corpus)} is not a corpus", remedy)
    src_tok, trg_tok = as_tokenizer(src_tok), as_tokenizer(trg_tok)
    markers = Markers.of(src_tok, trg_tok, src_end)
    src, trg = src_tok.encode_all(corpus.src), trg_tok.encode_all(corpus.trg)
    return Sequences.of(corpus, src, trg, markers)


def warn_if_monolingual(corpus: Corpus) -> None:
    """For whatever makes a loader. The warning points at that function's caller."""
    if corpus.monolingual:
        message = (
            f"{corpus.name} holds one text and no translation, so every target repeats its source "
            "and a model would learn only to copy. Give its translation as a second file."
        )
        warnings.warn(Note(message, "monolingual", corpus.paths[0]), Enc2DecWarning, stacklevel=3)

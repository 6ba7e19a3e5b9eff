"""A corpus and two tokenizers, as the sequences that batching starts from."""

import warnings

from enc2dec.batching.sequences import Markers, Sequences
from enc2dec.batching.tokenised import Tokenised
from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError, Enc2DecWarning, Note
from enc2dec.text import quoted
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.custom import CustomTokenizer, as_tokenizer


def check_corpus(corpus: object) -> None:
    if not isinstance(corpus, Corpus | Tokenised):
        remedy = "Make one with read_corpus, Corpus.from_pairs or open_pack."
        raise Enc2DecError(f"{quoted(corpus)} is not a corpus", remedy)


def tokenizers_of(
    corpus: Corpus | Tokenised,
    src_tok: Tokenizer | CustomTokenizer | None,
    trg_tok: Tokenizer | CustomTokenizer | None,
) -> tuple[Tokenizer, Tokenizer]:
    """The two that are given. A pack has its own, and takes no others."""
    check_corpus(corpus)
    if isinstance(corpus, Corpus):
        if src_tok is None or trg_tok is None:
            remedy = "Pass both, from train_tokenizer or load_tokenizer. Only a pack has its own."
            raise Enc2DecError("None is not a tokenizer", remedy)
        return as_tokenizer(src_tok), as_tokenizer(trg_tok)
    own = corpus.src_tok, corpus.trg_tok
    for side, given, tok in zip(("source", "target"), (src_tok, trg_tok), own, strict=True):
        if given not in (None, tok) and not (
            isinstance(given, Tokenizer) and given.to_json() == tok.to_json()
        ):
            cause = f"these ids were made by another {side} tokenizer than the one given"
            raise Enc2DecError(cause, "Leave it out, or pack the text again with it.", corpus.name)
    return own


def encode_corpus(
    corpus: Corpus | Tokenised,
    src_tok: Tokenizer | CustomTokenizer | None,
    trg_tok: Tokenizer | CustomTokenizer | None,
    src_end: bool = False,
) -> Sequences:
    src_tok, trg_tok = tokenizers_of(corpus, src_tok, trg_tok)
    if isinstance(corpus, Tokenised):
        return corpus.sequences(src_end)
    markers = Markers.of(src_tok, trg_tok, src_end)
    src, trg = src_tok.encode_all(corpus.src), trg_tok.encode_all(corpus.trg)
    return Sequences.of(corpus, src, trg, markers)


def warn_if_monolingual(corpus: Corpus | Tokenised) -> None:
    """For whatever makes a loader. The warning points at that function's caller."""
    if corpus.monolingual:
        message = (
            f"{corpus.name} holds one text and no translation, so every target repeats its source "
            "and a model would learn only to copy. Give its translation as a second file."
        )
        warnings.warn(Note(message, "monolingual", corpus.paths[0]), Enc2DecWarning, stacklevel=3)

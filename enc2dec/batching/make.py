"""The short way from a corpus and two tokenizers to a DataLoader."""

from typing import TYPE_CHECKING

from enc2dec.batching.sequences import Markers, Sequences
from enc2dec.config import BatchSettings, Order, Overflow
from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.custom import CustomTokenizer, as_tokenizer

if TYPE_CHECKING:
    import torch

    from enc2dec.batching.loader import Loader


def make_loader(
    corpus: Corpus,
    src_tok: Tokenizer | CustomTokenizer,
    trg_tok: Tokenizer | CustomTokenizer,
    batch_size: int | None = None,
    max_tokens: int | None = None,
    src_max: int | None = None,
    trg_max: int | None = None,
    overflow: Overflow = "cut",
    order: Order = "shuffle",
    seed: int = 0,
    device: "str | torch.device" = "cpu",
) -> "Loader":
    """A DataLoader of `Batch`es. The options are those of a Config's [batching] section."""
    settings = BatchSettings(
        batch_size=batch_size,
        max_tokens=max_tokens,
        src_max=src_max,
        trg_max=trg_max,
        overflow=overflow,
        order=order,
        seed=seed,
        device=str(device),
    )
    from enc2dec.batching.loader import Loader

    return Loader(encode_corpus(corpus, src_tok, trg_tok), settings)


def encode_corpus(
    corpus: Corpus, src_tok: Tokenizer | CustomTokenizer, trg_tok: Tokenizer | CustomTokenizer
) -> Sequences:
    if not isinstance(corpus, Corpus):
        remedy = "Make one with read_corpus or Corpus.from_pairs."
        raise Enc2DecError(f"{quoted(corpus)} is not a corpus", remedy)
    src_tok, trg_tok = as_tokenizer(src_tok), as_tokenizer(trg_tok)
    markers = Markers.of(src_tok, trg_tok)
    src, trg = src_tok.encode_all(corpus.src), trg_tok.encode_all(corpus.trg)
    return Sequences.of(corpus, src, trg, markers)

"""The interface of graykode/enc2dec-dataloader, so that programs written for it run unchanged."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from enc2dec.batching.collate import Arrays
from enc2dec.batching.encoding import encode_corpus
from enc2dec.config import BatchSettings
from enc2dec.corpus import read_corpus
from enc2dec.files import StrPath
from enc2dec.tokenization import load_tokenizer
from enc2dec.tokenization.word import WordTokenizer
from enc2dec.vocab import Vocabulary

if TYPE_CHECKING:
    from torch import Tensor

    from enc2dec.batching.loader import Loader

Word2Id = Mapping[str, int] | StrPath


def get_loader(
    src_path: StrPath,
    trg_path: StrPath,
    src_word2id: Word2Id,
    trg_word2id: Word2Id,
    src_max: int | None,
    trg_max: int | None,
    batch_size: int = 100,
    *,
    seed: int = 0,
) -> "Loader":
    """Yields (src_seqs, src_lengths, trg_seqs, trg_lengths, target, target_lengths).

    Text is lower-cased, split by NLTK, shuffled and cut by a plain slice, so a cut target has no
    <end>. Each batch runs from its longest source to its shortest, as `pack_padded_sequence` wants.
    """
    settings = BatchSettings(batch_size=batch_size, src_max=src_max, trg_max=trg_max, seed=seed)
    src_tok, trg_tok = _tokenizer(src_word2id), _tokenizer(trg_word2id)
    sequences = encode_corpus(read_corpus(src_path, trg_path), src_tok, trg_tok)
    from enc2dec.batching.loader import Loader

    return Loader(sequences, settings, _six_fields)


def _tokenizer(word2id: Word2Id) -> WordTokenizer:
    ids = word2id if isinstance(word2id, Mapping) else load_tokenizer(word2id).vocab
    return WordTokenizer(Vocabulary.from_word2id(ids), lowercase=True)


def _six_fields(
    batch: Arrays,
) -> "tuple[Tensor, list[int], Tensor, list[int], Tensor, list[int]]":
    from torch import from_numpy

    rows = np.argsort(-batch.src_lengths, kind="stable")
    src_lengths, trg_lengths = batch.src_lengths[rows].tolist(), batch.trg_lengths[rows].tolist()
    src, trg_in, trg_out = (
        from_numpy(ids[rows]) for ids in (batch.src, batch.trg_in, batch.trg_out)
    )
    return src, src_lengths, trg_in, trg_lengths, trg_out, list(trg_lengths)

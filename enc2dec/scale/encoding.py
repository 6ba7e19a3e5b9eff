"""Shards as ids, one after another. `pack` keeps the ids, and `plan` only their lengths."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from enc2dec.batching.sequences import is_empty
from enc2dec.config import TokenizerSettings
from enc2dec.corpus.shards import Shard, ShardedCorpus
from enc2dec.jit import load_numba
from enc2dec.progress import Progress
from enc2dec.ragged import Bools, Ints, Lengths, Ragged, narrowed
from enc2dec.scale.counting import COMPILE_ABOVE, workers_for
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.notes import Unknown
from enc2dec.workers import Workers


@dataclass(frozen=True, eq=False)
class EncodedShard:
    """`ids` and `unknown` hold the source's and the target's."""

    ids: tuple[Ragged, ...]
    unknown: tuple[Unknown, ...]
    lines: Ints
    empty: Bools


def encode_shards(
    big: ShardedCorpus,
    tokenizers: Sequence[Tokenizer],
    settings: TokenizerSettings,
    workers: Workers,
    progress: Progress,
    *,
    keep_ids: bool,
    start: int = 0,
) -> Iterator[EncodedShard]:
    """From the row `start` on, which need not be where a shard begins."""
    shards = [shard for shard in big.shards if shard.stop > start]
    shared = (tokenizers, settings.device, len(big) > COMPILE_ABOVE, keep_ids, start)
    pool = workers_for(settings, workers)
    return pool.map(_encode, shards, *shared, progress=progress, task="Encoding")


def _encode(
    shard: Shard, toks: Sequence[Tokenizer], device: str, large: bool, keep_ids: bool, start: int
) -> EncodedShard:
    if large and any(tok.kind == "bpe" for tok in toks):
        load_numba()
    corpus, rows = shard.read(), slice(max(0, start - shard.start), None)
    lines, texts = corpus.lines[rows], (corpus.src[rows], corpus.trg[rows])
    src, trg = (tok.encode_all(text, device=device) for tok, text in zip(toks, texts, strict=True))
    unknown = Unknown.of(src, toks[0].unk_index, lines), Unknown.of(trg, toks[1].unk_index, lines)
    ids = (src, trg) if keep_ids else tuple(Lengths(narrowed(side.lengths)) for side in (src, trg))
    return EncodedShard(ids, unknown, lines, is_empty(corpus.blank[rows], src, trg))

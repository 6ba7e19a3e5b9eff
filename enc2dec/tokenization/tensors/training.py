"""BPE training on a device. Each merge needs the one before it, so only its inside is parallel."""

import numpy as np
import torch

from enc2dec.config.styles import BpeRules
from enc2dec.progress import Progress
from enc2dec.tokenization.bpe.spelling import limit_alphabet, spell
from enc2dec.tokenization.bpe.trace import RIVALS, Trace
from enc2dec.tokenization.table import WordTable
from enc2dec.tokenization.tensors.pairs import Pairs
from enc2dec.tokenization.tensors.ranking import Ranking
from enc2dec.tokenization.tensors.rows import Rows, download, upload

STEPS_BETWEEN_REPORTS = 100


def train_bpe(
    table: WordTable, max_merges: int, rules: BpeRules, device: torch.device, progress: Progress
) -> Trace:
    """The same trace as `train_reference`.

    >>> from enc2dec.progress import silent
    >>> from enc2dec.tokenization.table import scan
    >>> table = scan(["low low lower"], str.split)
    >>> train_bpe(table, 5, BpeRules(), torch.device("cpu"), silent).merges
    [('l', 'o'), ('lo', 'w')]
    """
    start = limit_alphabet(spell(table, rules), rules.alphabet_limit)
    max_merges = min(max_merges, len(start.words.ids))
    ranking = Ranking(start.alphabet, max_merges, int(start.words.lengths.max()), rules, device)
    words, weights = Rows.upload(start.words, device), upload(table.counts, device)
    pairs = Pairs(words, weights, ranking.edge_symbol, ranking.judge)

    top, replaced = np.zeros((max_merges, 1 + RIVALS, 3), np.int64), weights.new_zeros(max_merges)
    step = 0
    while step < max_merges and (best := ranking.best(pairs)):
        if step % STEPS_BETWEEN_REPORTS == 0:
            progress("Merging pairs", step / max_merges)
        top[step, : len(best)] = [pair[:3] for pair in best]
        left, right, _, winner = best[0]
        replaced[step] = pairs.merge(winner, left == right, ranking.add_symbol(left, right), step)
        step += 1

    swallowed_at = download(pairs.swallowed_at[: pairs.edge], torch.int32)
    return Trace.from_ranks(start, top[:step], download(replaced[:step]), swallowed_at)

"""The fast trainer: it lays out the arrays of `state.py` and drives the kernels of `merging.py`."""

from typing import get_args

import numpy as np

from enc2dec.config.styles import BpeRules, Tie
from enc2dec.errors import Enc2DecError
from enc2dec.jit import kernel_for, worth_compiling
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints
from enc2dec.tokenization.bpe.merging import Record, Scratch, count_pairs, merge_pairs
from enc2dec.tokenization.bpe.sizing import longest_token
from enc2dec.tokenization.bpe.spelling import COMPILE_ABOVE, LAST, Spelled, limit_alphabet, spell
from enc2dec.tokenization.bpe.state import NONE, WEIGHT, State
from enc2dec.tokenization.bpe.trace import NEVER, RIVALS, Trace
from enc2dec.tokenization.table import WordTable
from enc2dec.vocab import special_tokens

MAX_POSITIONS = 700_000_000
"""Three times this must fit in 32 bits."""
STEPS_BETWEEN_REPORTS = 500


def train_bpe(
    table: WordTable,
    max_merges: int,
    rules: BpeRules,
    progress: Progress = silent,
    large: bool | None = None,
) -> Trace:
    """The same trace as `train_reference`, in time near-linear in the distinct words' length."""
    progress("Preparing the trainer, which is slow only the first time", 0)
    start = limit_alphabet(spell(table, rules), rules.alphabet_limit)
    size = len(start.words.ids)
    if size > MAX_POSITIONS:
        cause = f"the distinct words hold {size:,} symbols, over the limit of {MAX_POSITIONS:,}"
        raise Enc2DecError(cause, "Train on a part of the text.")
    large = worth_compiling(size, COMPILE_ABOVE) if large is None else large
    max_merges = min(max_merges, size)

    state = _lay_out(start, max_merges, rules)
    # The hash table borrows the room of `places`, which is filled only once the pairs are numbered.
    slots = state.places[: 1 << min(3 * size // 2, 2 * len(start.alphabet) ** 2).bit_length()]
    slots[:] = NONE
    kernel_for(count_pairs, large=large)(state, start.words.offsets, table.counts, slots)
    del slots

    top = np.zeros((max_merges, 1 + RIVALS, 3), np.int64)
    record = Record(top, np.zeros(max_merges, np.int64))
    scratch = Scratch(
        best=np.zeros(1 + RIVALS, np.int64),
        newest=np.full((2, len(state.sizes)), NONE, np.int32),
        found=np.zeros((size + 1, 2), np.int32),
        specials=_spell_specials(start.alphabet),
    )
    merge, done, goal = kernel_for(merge_pairs, large=large), 0, 0
    while done == goal < max_merges:
        goal = min(done + STEPS_BETWEEN_REPORTS, max_merges)
        done = merge(state, record, scratch, done, goal)
        progress("Merging pairs", done / max_merges)

    weights = state.cells[:, WEIGHT]
    del state, scratch  # the next array takes their room
    swallowed_at = ~weights
    swallowed_at[swallowed_at < 0] = NEVER
    return Trace.from_ranks(start, top[:done], record.replaced[:done], swallowed_at)


def _lay_out(start: Spelled, max_merges: int, rules: BpeRules) -> State:
    # Each replacement removes a position and makes two pairs at most, which bounds everything.
    # Zeros that are never touched take no memory.
    size, symbols = len(start.words.ids), len(start.alphabet) + max_merges
    letters = [ord(symbol[0]) + LAST * (len(symbol) > 1) for symbol in start.alphabet]
    return State(
        cells=np.zeros((size, 2), np.int32),
        counts=np.zeros(3 * size, np.int64),
        pairs=np.zeros((3 * size, 4), np.int32),
        places=np.zeros(3 * size, np.int32),
        heap=np.zeros((3 * size, 2), np.int64),
        sizes=np.ones(symbols, np.int32),
        ids=np.arange(symbols, dtype=np.int32),
        tally=np.array([0, 0, 0, 2**62], np.int64),
        spelling=start.words.ids,
        letters=np.array(letters, np.int32),
        tie=get_args(Tie).index(rules.tie),
        min_count=rules.min_count,
        max_size=longest_token(rules),
    )


def _spell_specials(alphabet: tuple[str, ...]) -> Ints:
    number = {symbol: at for at, symbol in enumerate(alphabet)}
    rows = np.full((4, 8), NONE, np.int32)
    for row, token in zip(rows, special_tokens(mask=False), strict=True):
        row[: len(token)] = [number.get(character, len(alphabet)) for character in token]
    return rows

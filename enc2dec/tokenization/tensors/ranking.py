"""Finding each step's winner and its rivals.

Late in training, thousands of pairs share the highest count, and the tie rules compare strings,
which a device cannot. So each pair carries one number, its TIE, that sorts as the rule does but may
leave a few pairs level. The device makes a short list by that, and `bpe/ties.py` has the last word.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from enc2dec.config.styles import BpeRules
from enc2dec.tokenization.bpe.sizing import longest_token
from enc2dec.tokenization.bpe.spelling import SUFFIX
from enc2dec.tokenization.bpe.ties import Candidate, id_order, in_order
from enc2dec.tokenization.bpe.trace import NEVER, RIVALS
from enc2dec.tokenization.tensors.pairs import COUNT, TIE, Pairs
from enc2dec.tokenization.tensors.rows import download, least, where_true

SHORT_LIST = 16
SURE, OUT = -(2**62), 2**62
"""Below and above every TIE."""
SIZE, ID, LENGTH, HEAD = range(4)


class Ranking:
    """Knows the symbols: their texts on the host, and a few numbers about each on the device."""

    def __init__(
        self,
        alphabet: Sequence[str],
        max_merges: int,
        longest_word: int,
        rules: BpeRules,
        device: torch.device,
    ) -> None:
        self._rules = rules
        letters = sorted(set("".join(alphabet)))
        self._letters = {letter: at for at, letter in enumerate(letters, start=1)}
        self._letter_bits = len(letters).bit_length()
        self._head_bits = 61 - (longest_word + len(SUFFIX)).bit_length()

        self.texts = list(alphabet)
        self.edge_symbol = len(alphabet) + max_merges
        facts = [self._facts_of(symbol, size=1) for symbol in range(len(alphabet))]
        self._sizes = [1] * len(alphabet)
        # The edge is too long to be part of any token. So is a symbol that is not made yet.
        facts += [(NEVER, 0, 0, 0)] * (max_merges + 1)
        self._facts = torch.tensor(facts, device=device)

    def add_symbol(self, left: int, right: int) -> int:
        new = len(self.texts)
        self.texts.append(self.texts[left] + self.texts[right])
        self._sizes.append(self._sizes[left] + self._sizes[right])
        for column, fact in enumerate(self._facts_of(new, self._sizes[new])):
            self._facts[new, column].fill_(fact)  # unlike a copy, this does not make the host wait
        return new

    def _facts_of(self, symbol: int, size: int) -> tuple[int, int, int, int]:
        """SIZE in positions, ID, LENGTH in characters, and HEAD: the first letters as a number."""
        text, head = self.texts[symbol], 0
        for at, letter in enumerate(text[: self._head_bits], start=1):
            head |= self._letters[letter] << self._head_bits >> at * self._letter_bits
        return size, id_order(text, symbol), len(text), head

    def judge(self, lefts: Tensor, rights: Tensor) -> tuple[Tensor, Tensor]:
        """Which of these pairs may be merged, and their TIE, of which the lowest wins."""
        left, right = self._facts[lefts].T, self._facts[rights].T
        allowed = left[SIZE] + right[SIZE] <= longest_token(self._rules)

        def text(gap: int) -> Tensor:
            """The pair's first letters. A gap between its halves sorts before every letter."""
            shift = (left[LENGTH] + gap) * self._letter_bits
            return left[HEAD] | right[HEAD] >> shift.clamp(max=self._head_bits)

        if self._rules.tie == "greatest-strings":
            return allowed, -text(gap=1)
        if self._rules.tie == "shortest":
            return allowed, (left[LENGTH] + right[LENGTH]) << self._head_bits | text(gap=0)
        return allowed, left[ID] * 2**31 + right[ID]

    def best(self, pairs: Pairs) -> list[list[int]]:
        """[left, right, count, its column of the table] for the best pairs, the winner first."""
        counts, ties = pairs.table[COUNT], pairs.table[TIE]
        bar = counts.topk(1 + RIVALS).values[-1].clamp(min=self._rules.min_count)
        if self._rules.tie == "first-seen":  # the one TIE that changes as the words do
            at = where_true((counts >= bar)[pairs.pair])
            ties.copy_(least(at, pairs.pair[at], len(ties), default=pairs.edge))

        order = ties.masked_fill(counts > bar, SURE).masked_fill_(counts < bar, OUT)
        listed = {
            Candidate.of(self.texts, a, b, tie): [a, b, n, at]
            for a, b, n, tie, at, _ in _short_list(pairs.table, order)
        }
        ranked = [listed[candidate] for candidate in in_order(listed, self._rules.tie)]
        return sorted(ranked, key=lambda pair: -pair[COUNT])[: 1 + RIVALS]


def _short_list(table: Tensor, order: Tensor) -> list[list[int]]:
    """The pairs lowest in `order`, down to the last rival and all that are level with it."""
    length = SHORT_LIST
    while True:
        lowest, columns = order.topk(min(length, len(order)), largest=False)
        rows = download(torch.cat([table[:, columns], torch.stack([columns, lowest])])).T.tolist()
        last_place = min(rows[RIVALS][-1], OUT - 1)
        if rows[-1][-1] > last_place or length >= len(order):
            return [row for row in rows if row[-1] <= last_place]
        length *= 8

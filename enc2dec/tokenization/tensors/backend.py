"""The tensor code, behind the same few calls as the CPU path."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from enc2dec.config.styles import BpeRules
from enc2dec.devices import explained
from enc2dec.progress import Progress
from enc2dec.ragged import Ragged
from enc2dec.tokenization.bpe.borders import character_classes
from enc2dec.tokenization.bpe.encoder import Ranks
from enc2dec.tokenization.bpe.spelling import Spelled
from enc2dec.tokenization.bpe.splitting import mark_start, normalise
from enc2dec.tokenization.bpe.trace import Trace
from enc2dec.tokenization.table import Splitter, WordTable
from enc2dec.tokenization.tensors import encoding, training
from enc2dec.tokenization.tensors.borders import find_words
from enc2dec.tokenization.tensors.counting import Cutter, as_rows, count_words
from enc2dec.tokenization.tensors.rows import Rows, upload


@dataclass(frozen=True)
class TensorBackend:
    device: torch.device

    def scan_words(self, texts: Sequence[str], rules: BpeRules, progress: Progress) -> WordTable:
        def cut(lines: Sequence[str]) -> tuple[Rows, Tensor]:
            classes = torch.tensor(character_classes(), device=self.device)
            lines = [mark_start(normalise(line, rules.normalise), rules) for line in lines]
            return find_words(as_rows(lines, self.device), classes, rules)

        return self._count(texts, cut, progress)

    def scan_characters(self, texts: Sequence[str], progress: Progress) -> WordTable:
        def cut(lines: Sequence[str]) -> tuple[Rows, Tensor]:
            text = as_rows(lines, self.device)
            return Rows(text.ids, torch.arange(len(text.ids) + 1, device=self.device)), text.offsets

        return self._count(texts, cut, progress)

    def scan(self, texts: Sequence[str], split: Splitter, progress: Progress) -> WordTable:
        """`split` is Python, so the words are cut on the host, and only counted on the device."""

        def cut(lines: Sequence[str]) -> tuple[Rows, Tensor]:
            words: list[str] = []
            offsets = [0]
            for line in lines:
                words += split(line)
                offsets.append(len(words))
            return as_rows(words, self.device), upload(np.array(offsets), self.device)

        return self._count(texts, cut, progress)

    def _count(self, texts: Sequence[str], cut: Cutter, progress: Progress) -> WordTable:
        with explained(self.device):
            return count_words(texts, cut, self.device, progress)

    def train_bpe(
        self, table: WordTable, max_merges: int, rules: BpeRules, progress: Progress
    ) -> Trace:
        with explained(self.device):
            return training.train_bpe(table, max_merges, rules, self.device, progress)

    def merge_words(self, spelled: Spelled, numbers: Mapping[str, int], ranks: Ranks) -> Ragged:
        with explained(self.device):
            return encoding.merge_words(spelled, numbers, ranks, self.device)

    def expand(self, table: WordTable, word_ids: Ragged) -> Ragged:
        with explained(self.device):
            return encoding.expand(table.lines, word_ids, self.device)

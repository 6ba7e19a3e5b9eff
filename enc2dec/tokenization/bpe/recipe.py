"""BPE as a kind of tokenizer: train once and far, then cut that run to the size asked for."""

from collections.abc import Sequence

import numpy as np

from enc2dec.config import TokenizerSettings
from enc2dec.config.styles import BpeRules
from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress
from enc2dec.text import quoted
from enc2dec.tokenization.backends import backend_for
from enc2dec.tokenization.bpe.spelling import SUFFIX
from enc2dec.tokenization.bpe.tokenizer import BpeTokenizer
from enc2dec.tokenization.bpe.trace import Trace
from enc2dec.tokenization.imported.document import RESTORE, Fields, required
from enc2dec.tokenization.recipes import FromWords
from enc2dec.tokenization.table import WordTable

TRAINED_SIZE = 32_000
"""A pipeline trains BPE at least this far. Late merges are cheap, and any smaller size is free."""


class BpeRecipe(FromWords):
    def check(self, settings: TokenizerSettings) -> None:
        if settings.rules.alphabet == "fallback":  # the 256 bytes must fit, whatever the text
            BpeTokenizer.of_size(settings.size_limit or 0, [], [], settings.rules, settings.mask)

    def slow_settings(self, settings: TokenizerSettings) -> TokenizerSettings:
        size = max(settings.size_limit or 0, TRAINED_SIZE)
        return settings.replace(vocab_size=size, min_count=settings.count_floor, mask=False)

    def count(
        self, texts: Sequence[str], settings: TokenizerSettings, progress: Progress
    ) -> WordTable:
        return backend_for(settings.device).scan_words(texts, settings.rules, progress)

    def trace(self, table: WordTable, settings: TokenizerSettings, progress: Progress) -> Trace:
        train = backend_for(settings.device).train_bpe
        return train(table, settings.size_limit or 0, settings.rules, progress)

    def build(
        self, table: WordTable, trace: Trace | None, settings: TokenizerSettings
    ) -> BpeTokenizer:
        assert trace is not None
        by_count = np.argsort(-trace.alphabet_counts, kind="stable").tolist()
        alphabet, size = [trace.alphabet[at] for at in by_count], settings.size_limit or 0
        merges = trace.each_merge()
        return BpeTokenizer.of_size(size, alphabet, merges, settings.rules, settings.mask)

    def load(self, fields: Fields) -> BpeTokenizer:
        listed, alphabet = required(fields, "merges", list), required(fields, "alphabet", list)
        rules, mask = required(fields, "rules", dict), required(fields, "mask", bool)
        merges = _checked_merges(listed, _checked_alphabet(alphabet))
        return BpeTokenizer(alphabet, merges, rules=BpeRules(**rules), mask=mask)


RECIPE = BpeRecipe()


def _checked_alphabet(alphabet: list[object]) -> set[str]:
    known = set()
    for symbol in alphabet:
        if not isinstance(symbol, str) or len(symbol.removesuffix(SUFFIX)) != 1 or symbol in known:
            cause = f'{quoted(symbol)} in the field "alphabet" is not a character of its own'
            raise Enc2DecError(cause, RESTORE)
        known.add(symbol)
    return known


def _checked_merges(listed: list[object], known: set[str]) -> list[tuple[str, str]]:
    merges = []
    for number, merge in enumerate(listed, start=1):
        match merge:
            case [str(left), str(right)] if {left, right} <= known:
                known.add(left + right)
                merges.append((left, right))
            case _:
                cause = f"merge {number:,}, {quoted(merge)}, does not join two earlier tokens"
                raise Enc2DecError(cause, RESTORE)
    return merges

"""Full ties, against counting every pair of every word by hand at every step."""

import random
from collections import Counter
from itertools import pairwise

import pytest

from enc2dec.analysis import ties
from enc2dec.config import TokenizerSettings
from enc2dec.config.styles import STYLES
from enc2dec.corpus import sample_corpus
from enc2dec.tokenization.bpe.encoder import apply_merges
from enc2dec.tokenization.bpe.ties import TOOLS
from enc2dec.tokenization.training import learn


def random_lines(seed):
    rng = random.Random(seed)
    words = ["".join(rng.choices("aabcé", k=rng.randint(1, 7))) for _ in range(12)]
    return [" ".join(rng.choices(words, k=6)) for _ in range(4)]


def settle(lines, asked=None, **options):
    settings = TokenizerSettings(vocab_size=3000, **options)
    run = learn(lines, settings)
    return run, ties.settle_ties(run.trace, run.table.counts, settings.rules, asked).verdicts


def pick(run, verdict, rule):
    return tuple(run.trace.symbols[half] for half in verdict.picks[rule])


def level_pairs(run, lines, step, style):
    """The most frequent pairs in the order first seen, found by encoding the text again."""
    tok = run.tokenizer(TokenizerSettings(vocab_size=3000, style=style))
    ranks = {pair: rank for rank, pair in enumerate(tok.merges[:step])}
    words = (apply_merges(word, ranks)[0] for line in lines for word in tok.first_symbols(line))
    counts = Counter(pair for word in words for pair in pairwise(word))
    return [pair for pair, count in counts.items() if count == max(counts.values())]


@pytest.mark.parametrize("style", STYLES)
def test_a_small_text_has_every_tie_in_full(style):
    largest = 0
    for lines in map(random_lines, range(12)):
        run, verdicts = settle(lines, style=style)
        found = {verdict.step: verdict for verdict in verdicts}
        for step in range(len(run.trace)):
            level = level_pairs(run, lines, step, style)
            assert (step in found) == (len(level) > 1)
            if verdict := found.get(step):
                assert verdict.size == len(level)
                assert pick(run, verdict, "first-seen") == level[0]
                assert pick(run, verdict, "greatest-strings") == max(level)
                largest = max(largest, verdict.size)
    assert largest > 1 + run.trace.rivals.shape[1]


@pytest.mark.parametrize("longest", [None, 3])
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("rule", TOOLS)
def test_a_rules_pick_is_the_merge_that_training_with_it_makes(rule, style, longest):
    lines = [*sample_corpus().trg[:12], "<end> <end>z a<end> zq b<end>"]
    run, verdicts = settle(lines, style=style, tie=rule, max_token_length=longest)
    assert len(verdicts) > 20
    for verdict in verdicts:
        assert pick(run, verdict, rule) == run.trace.merges[verdict.step]


def test_a_large_corpus_has_its_ties_counted_only_on_request(monkeypatch):
    lines = sample_corpus().src[:100]
    unasked = settle(lines)[1]
    monkeypatch.setattr(ties, "SMALL", 100)
    monkeypatch.setattr(ties, "BUDGET", 0)
    assert settle(lines)[1] == ()
    for verdict in unasked[5], unasked[-1]:
        assert settle(lines, verdict.step)[1] == (verdict,)

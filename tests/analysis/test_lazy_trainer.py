"""The lazy trainer against one that recounts everything, and against SentencePiece itself."""

import io
import random
from collections import Counter
from itertools import pairwise

import pytest
import sentencepiece

from enc2dec.analysis.lazy_run import record_run
from enc2dec.analysis.lazy_trainer import LazyTrainer, unpack
from enc2dec.corpus import sample_corpus
from enc2dec.errors import Enc2DecError


def naive(counts):
    """The merges of a trainer that recounts, and the places it had read after each."""
    words, merges, reads, read = [list(word) for word in counts], [], [], 0
    while True:
        seen = Counter()
        for word, weight in zip(words, counts.values(), strict=True):
            for pair in pairwise(word):
                seen[pair] += weight
                read += 1
        if not seen:
            return merges, reads
        best = min(seen, key=lambda pair: (-seen[pair], len("".join(pair)), "".join(pair).encode()))
        for word in words:
            joined = word[:1]
            for symbol in word[1:]:
                read += 1
                if (joined[-1], symbol) == best:
                    joined[-1] += symbol
                else:
                    joined.append(symbol)
            word[:] = joined
        merges.append(best)
        reads.append(read)


def random_text(seed):
    rng = random.Random(seed)
    letters = rng.choice(["a", "ab", "abc", "abcdeé"])
    words = ["".join(rng.choices(letters, k=rng.randint(1, 9))) for _ in range(rng.randint(1, 10))]
    return " ".join(rng.choices(words, k=25))


def marked(text):
    return Counter(f"▁{word}" for word in text.split())


def merges_of(trainer):
    return [event.pair for event in trainer.run() if event.kind == "merge"]


def sentencepiece_merges(text, count):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(text.split()),
        model_writer=model,
        model_type="bpe",
        vocab_size=3 + len(set(text) | {" "}) + count,
        character_coverage=1.0,
        minloglevel=2,
    )
    learnt = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return [learnt.id_to_piece(3 + step) for step in range(count)]


@pytest.mark.parametrize(("size", "every"), [(1, 1), (1, 100), (3, 7), (6, 4), (1000, 100)])
def test_any_active_set_gives_the_naive_merges(size, every):
    for seed in range(150):
        counts = marked(random_text(seed))
        assert merges_of(LazyTrainer(counts, size, every)) == naive(counts)[0], seed


def test_it_learns_what_sentencepiece_learns():
    real = [word for line in sample_corpus().trg[:80] for word in line.split() if word.isalpha()]
    for text in [" ".join(word for word in real if len(word) < 15), *map(random_text, range(40))]:
        ours = ["".join(pair) for pair in merges_of(LazyTrainer(marked(text)))]
        assert ours == sentencepiece_merges(text, len(ours)), text


def test_the_naive_work_is_what_a_naive_trainer_spends():
    for text in map(random_text, range(50)):
        frames = [frame for frame in record_run(text).frames if frame.event.kind == "merge"]
        assert [frame.naive_visits for frame in frames] == naive(marked(text))[1]


def test_every_frame_lists_the_pairs_that_stand_and_a_known_count_is_true():
    stale = 0
    for run in map(record_run, map(random_text, range(50))):
        for frame in run.frames:
            standing = {
                ((slots[left], slots[right]), (word, left, right))
                for word, slots in enumerate(frame.slots)
                for left, right in pairwise(at for at, symbol in enumerate(slots) if symbol)
            }
            live = [(row, unpack(at)) for row in frame.rows for at in {*row.positions} - row.stale]
            assert {(row.pair, at) for row, at in live} == standing
            for row in frame.rows:
                true = sum(run.weights[at[0]] for pair, at in standing if pair == row.pair)
                assert row.count in (None, true)
                stale += len(row.stale)
    assert stale


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" ", "no text"),
        ("ab" * 35000, "70,000 characters"),
        (" ".join("abcdefghijklm"), "13 diff"),
        (" ".join(c * 9 for c in "abcdefghi"), "81 characters"),
    ],
    ids=["empty", "long word", "many words", "many characters"],
)
def test_a_text_that_cannot_be_drawn_is_refused(text, message):
    with pytest.raises(Enc2DecError, match=message):
        record_run(text)

"""Which pair does BPE merge next?"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from random import Random

from enc2dec.classroom.questions.records import MAX_CHOICES, Given, Question, offer, spelled
from enc2dec.classroom.scene import BASE
from enc2dec.pipeline import Pipeline
from enc2dec.text import counted
from enc2dec.tokenization.bpe.trace import Trace
from enc2dec.tokenization.training import learn

Pair = tuple[str, str]
Words = list[tuple[list[str], int]]
"""Each distinct word's symbols, and how often the word occurs."""

FAMILIES = (
    "ring sing rain sink pink grin",
    "tall ball tale late bat belt",
    "rest nest net ten rent stem",
    "cold hold old load cod hole",
    "mark park arm map ram part",
    "hand sand and has dash than",
    "beat heat tea bet hat eat",
    "rice nice ice rise since rich",
)


def next_merge(rng: Random, pipe: Pipeline) -> Question:
    """Texts are drawn until one has a winner with no tie, and enough ways to go wrong."""
    while True:
        chosen = rng.sample(rng.choice(FAMILIES).split(), 4)
        counts = rng.sample(range(1, 8), len(chosen))
        # With a space before the first word too, all of a word's occurrences are spelled alike.
        text = "".join(f" {word}" * count for word, count in zip(chosen, counts, strict=True))
        trace, step = learn([text], BASE.tokenizer).trace, rng.choice([1, 2])
        assert trace is not None
        if trace.counts[step] == trace.rivals[step, 0, 2]:
            continue
        words, winner = _words(trace, counts, step), trace.merges[step]
        seen = _count(words)
        wrong = [
            (_name(pair), f"{slip} It {_found(seen[pair])}.")
            for pair, slip in _slips(words, _words(trace, counts, step - 1), trace.merges[step - 1])
        ]
        if len(choices := offer(rng, _name(winner), wrong)) == MAX_CHOICES:
            break
    where = " + ".join(str(n) for word, n in words for pair in pairwise(word) if pair == winner)
    total = f"{where} = {trace.counts[step]}" if "+" in where else where
    return Question(
        f"BPE has just merged {_name(trace.merges[step - 1])}, and the words stand like this. "
        "Which pair merges next?",
        [Given(f"{count} ×", [word]) for word, count in words],
        choices,
        f"It occurs {total} times, more than any other pair.",
        {
            "page": "merges",
            "controls": {
                "merges_source": "Your text",
                "merges_training": text,
                "merges_text": "",
                "merges_start": step,
            },
        },
    )


def _slips(words: Words, before: Words, last: Pair) -> Iterator[tuple[Pair, str]]:
    """The pair that each mistaken rule would pick, where it picks just one."""
    if pair := _clear_winner(_count([(word, 1) for word, _ in words])):
        yield pair, "That counts each distinct word once, but a word weighs as often as it occurs."
    stale = _count(before)
    del stale[last]
    if pair := _clear_winner(stale):
        yield pair, "That was the runner-up last time, but a merge changes the counts."
    if pair := _clear_winner(_count(words), holding="".join(last)):
        yield pair, "That goes on growing the newest token, but every pair competes afresh."
    if len(commonest := max(words, key=lambda word: word[1])[0]) > 1:
        pair = commonest[0], commonest[1]
        yield pair, "That starts on the commonest word, but BPE counts pairs over all the words."
    pair = commonest[-1], commonest[0]
    if pair not in _count(words):
        yield pair, "That joins one word's end to the next one's start, but no merge crosses words."


def _words(trace: Trace, counts: list[int], step: int) -> Words:
    words = ([trace.symbols[at] for at in word.tolist()] for word in trace.words_after(step))
    return list(zip(words, counts, strict=True))


def _count(words: Words) -> Counter[Pair]:
    return Counter(pair for word, count in words for pair in list(pairwise(word)) * count)


def _clear_winner(counts: Counter[Pair], holding: str = "") -> Pair | None:
    ranked = [item for item in counts.most_common() if not holding or holding in item[0]]
    tied = len(ranked) > 1 and ranked[0][1] == ranked[1][1]
    return ranked[0][0] if ranked and not tied else None


def _name(pair: Pair) -> str:
    return " + ".join(spelled([half]) for half in pair)


def _found(count: int) -> str:
    return f"occurs {counted(count, 'time')} now" if count else "is in no word now"

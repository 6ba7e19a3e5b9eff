import random

from enc2dec.tokenization.word import ask_nltk, split_words

BITS = [*"aIé5'\"`.,:;?!-()[]«»’*$\xa0\t", "''", "n't", "'s", "'t", "is", "cannot", "wanna", "Mr"]


def test_remembered_chunks_are_split_as_nltk_splits_the_line(sample):
    dice = random.Random(0)
    inner = [bit for bit in BITS if bit not in ".?!\xa0\t"]
    made = [
        " ".join("".join(dice.choices(bits, k=dice.randint(1, 3))) for bits in chunks)
        for chunks in dice.choices([[inner, inner, inner, BITS], [inner, BITS], [BITS] * 3], k=1500)
    ]
    for text in [*made, *sample.src, *sample.trg]:
        assert split_words(text) == ask_nltk(text), text

"""What does a whole-word vocabulary make of a text?"""

from collections.abc import Callable
from random import Random

from enc2dec.classroom.questions.material import short_pair
from enc2dec.classroom.questions.records import Given, Question, offer, spelled
from enc2dec.pipeline import Pipeline
from enc2dec.text import counted
from enc2dec.tokenization.word import split_words

SETTINGS = {"tokenizer": {"kind": "word", "vocab_size": 200}}
STRANGERS = ("yak", "fjord", "quark", "zloty", "gecko", "ukulele")


def unknown_words(rng: Random, pipe: Pipeline) -> Question:
    tok = pipe.src_tok
    vocab, unk = tok.vocab, tok.id_to_token(tok.unk_index or 0)
    words = split_words(short_pair(rng, pipe, "src")[0])
    known = [word for word in dict.fromkeys(words) if word in vocab]

    # One word is new to the vocabulary, and one is new only for its capitals.
    capitals = [word.upper() for word in known]
    shoutable = [w for w in known if w.upper() not in vocab and capitals.count(w.upper()) == 1]
    shouted = rng.choice(shoutable) if shoutable else ""
    if len(known) == len(set(words)):
        words.insert(rng.randrange(1, len(words)), rng.choice(STRANGERS))
    text = " ".join(word.upper() if word == shouted else word for word in words)

    words, tokens = split_words(text), tok.ids_to_tokens(tok.encode(text))

    def if_unknown(become: Callable[[str], list[str]]) -> str:
        each = ([word] if word in vocab else become(word) for word in words)
        return spelled(token for several in each for token in several) or "(nothing)"

    wrong = [
        (
            if_unknown(lambda word: [shouted if word == shouted.upper() else unk]),
            "That takes capitals to be ignored. The lookup is exact: "
            f"{shouted.upper()} is not {shouted}.",
        ),
        (
            if_unknown(lambda word: []),
            "That drops the unknown words. Each keeps its place, so the length does not change.",
        ),
        (
            spelled(words),
            "That gives new words new ids. The vocabulary is fixed before training: the model "
            "has one vector for each id, and no more.",
        ),
        (
            if_unknown(list),
            "That spells unknown words out. Subword tokenizers can; a word vocabulary cannot.",
        ),
    ]
    return Question(
        "Which tokens does the word tokenizer make of this text?",
        [Given("Text", [words]), Given("Of these words it knows", [known or ["none"]])],
        offer(rng, spelled(tokens), wrong),
        f"Every word outside the vocabulary becomes {unk}: here, "
        f"{counted(tokens.count(unk), 'word')}.",
        {"page": "tokens", "settings": SETTINGS, "controls": {"tokens_text": text}},
    )

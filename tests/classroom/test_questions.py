"""Each oracle sees only what the card gives a student, and works the answer out on its own."""

import os
import re
import subprocess
import sys
from collections import Counter
from itertools import pairwise

import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from enc2dec import Corpus, Enc2DecError, Pipeline, read_corpus
from enc2dec.classroom.questions import KINDS, ask
from enc2dec.classroom.questions.records import spelled
from enc2dec.classroom.scene import BASE, Scene
from enc2dec.stages import Stages

SEEDS = range(20)
SAMPLE = Pipeline(BASE, _stages=Stages(recent=200), _train_ahead=False)  # trained only once


@pytest.fixture(scope="module", params=["sample", "rus-zho", "hostile"])
def pipe(request):
    if request.param == "sample":
        return SAMPLE
    if request.param == "hostile":
        text = "$3 *x* `a` <s> ![](x) שלום 🦉 <end> a->b"
        pairs = [(text, text), ("", "x"), ("a b c d e", "  v w x y z "), ("1 2 3 4", "x" * 900)]
        return Pipeline(BASE, corpus=Corpus.from_pairs(pairs))
    folder = request.getfixturevalue("data") / "ntrex"
    long = read_corpus(*(folder / f"newstest2019-ref.{code}.txt" for code in ("rus", "zho-CN")))
    return Pipeline(BASE, corpus=Corpus.from_pairs(list(long)[:40]), _train_ahead=False)


def questions(kind, pipe, seeds=SEEDS):
    for seed in seeds:
        question = ask(kind, seed, pipe)
        texts, reasons = zip(*((c.text, c.misconception) for c in question.choices), strict=True)
        assert 2 <= len(texts) == len(set(texts)) == len(set(reasons)) <= 4
        assert reasons.count("") == 1
        Scene(**question.shown)
        yield question


def expect_choices(question, right, slips):
    """Every wrong choice is what the slip that it is explained by would really give."""
    assert question.answer.text == right
    for choice in question.choices:
        if choice.misconception:
            (made,) = (text for words, text in slips.items() if words in choice.misconception)
            assert choice.text == made


def test_unknown_words_against_tokenizers(pipe):
    for question in questions("unknown-words", pipe):
        (words,), (known,) = (given.rows for given in question.given)
        vocab = {word: at for at, word in enumerate(dict.fromkeys(["<unk>", *known]))}
        oracle = Tokenizer(models.WordLevel(vocab, unk_token="<unk>"))
        tokens = oracle.encode(list(words), is_pretokenized=True).tokens
        assert "<unk>" in tokens
        unshouted = {word.upper(): word for word in known}
        folded = [w if w in known else unshouted.get(w, "<unk>") for w in words]
        slips = {
            "capitals": folded,
            "drops": [word for word in words if word in known] or ["(nothing)"],
            "new ids": words,
            "spells": [t for word in words for t in ([word] if word in known else word)],
        }
        expect_choices(question, spelled(tokens), {k: spelled(v) for k, v in slips.items()})


def test_next_merge_against_tokenizers():
    for question in questions("next-merge", SAMPLE, range(60)):
        controls = question.shown["controls"]
        oracle = Tokenizer(models.BPE())
        oracle.pre_tokenizer = pre_tokenizers.Split(" ", "merged_with_next")
        trainer = trainers.BpeTrainer(show_progress=False)
        oracle.train_from_iterator([controls["merges_training"]], trainer)
        words = [(given.rows[0], int(given.name.split()[0])) for given in question.given]
        counts, unweighted = Counter(), Counter()
        for word, count in words:
            for pair in pairwise(word):
                name = " + ".join(pair).replace(" ", "␣").replace("␣+␣", " + ")
                counts[name] += count
                unweighted[name] += 1

        (best, most), (_, second) = counts.most_common(2)
        assert question.answer.text == best
        assert most > second
        assert f"{most} times" in question.explanation
        # The earlier merges may have been ties, which tokenizers breaks as we do.
        vocab = oracle.get_vocab()
        learnt = [token for token in sorted(vocab, key=vocab.get) if len(token) > 1]
        assert learnt[controls["merges_start"]] == best.replace(" + ", "").replace("␣", " ")

        for choice in question.choices:
            if why := choice.misconception:
                stated = re.search(r"occurs (\d+) time", why)
                assert counts[choice.text] == (int(stated[1]) if stated else 0)
                if "distinct word once" in why:
                    assert unweighted[choice.text] == max(unweighted.values())


def test_decoder_input(pipe):
    for question in questions("decoder-input", pipe):
        row = ["<start>", *question.given[0].rows[0], "<end>"]
        slips = {"must predict": row[1:], "before the shift": row}
        slips |= {"without growing": row[:-2], "no start marker": row[1:-1]}
        expect_choices(question, spelled(row[:-1]), {k: spelled(v) for k, v in slips.items()})


def test_visible_tokens_against_torch(pipe):
    for question in questions("visible-tokens", pipe):
        reads, step = question.given[0].rows[0], int(re.search(r"\d+", question.prompt)[0])
        mask = torch.nn.Transformer.generate_square_subsequent_mask(len(reads))[step - 1]
        seen = [token for token, bias in zip(reads, mask, strict=True) if bias == 0]
        slips = {"one step ahead": reads[: step + 1], "diagonal": seen[:-1]}
        slips |= {"only its own": seen[-1:], "encoder": reads}
        expect_choices(question, spelled(seen), {k: spelled(v) for k, v in slips.items()})


def test_cut_target(pipe):
    modes = set()
    for question in questions("cut-target", pipe):
        limit, mode = re.search(r"= (\d+) and “(.*)”", question.prompt).groups()
        limit, row = int(limit), [*question.given[0].rows[0], "<end>"]
        plain, kept = row[:limit], [*row[: limit - 1], "<end>"]
        slips = {"That is cut-keep-end": kept, "That is a plain cut": plain}
        slips |= {"out of the count": [*plain, "<end>"], "the beginning": row[-limit:]}
        slips |= {"decoder reads": ["<start>", *row[: limit - 1]]}
        right = plain if mode == "cut" else kept
        expect_choices(question, spelled(right), {k: spelled(v) for k, v in slips.items()})
        modes.add(mode)
    assert modes == {"cut", "cut-keep-end"}


def test_pad_cells_against_torch(pipe):
    def pads(lengths):
        return torch.nn.utils.rnn.pad_sequence([torch.ones(n) for n in lengths], True) == 0

    for question in questions("pad-cells", pipe):
        src, trg = (list(map(int, given.rows[0])) for given in question.given)
        slips = {
            "one width": pads(src + trg).sum(),
            "total": pads(map(sum, zip(src, trg, strict=True))).sum(),
            "source alone": pads(src).sum(),
            "target alone": pads(trg).sum(),
            "one pad": pads(src).any(1).sum() + pads(trg).any(1).sum(),
            "every cell of": pads(src).numel() + pads(trg).numel(),
        }
        right = pads(src).sum() + pads(trg).sum()
        expect_choices(question, str(int(right)), {k: str(int(v)) for k, v in slips.items()})


def test_which_fault_can_be_told_from_the_rows_shown():
    def name(reads, predicts):
        def lag(by):
            return reads[by:] == predicts[: len(reads) - by]

        if lag(0):
            return "No shift"
        if reads[:-1] == predicts[1:]:
            return "Shifted the wrong way"
        if lag(2):
            return "Shifted twice"
        if reads[0] != "<start>":
            return "No start token"
        if reads[1] == "<start>":
            return "Start token added twice"
        return None if "<end>" in predicts else "No end token"

    answers = set()
    for question in questions("which-fault", SAMPLE, range(40)):
        (reads, _), (predicts, short) = (given.rows for given in question.given)
        late = short[-2:] == ["<pad>", "<end>"] and "End token after the padding"
        assert question.answer.text == (name(reads, predicts) or late)
        assert len(question.choices) == 4
        answers.add(question.answer.text)
    assert len(answers) == 6


@pytest.mark.parametrize("kind", KINDS)
def test_seeds_vary_the_question_and_the_place_of_its_answer(kind):
    asked = list(questions(kind, SAMPLE))
    assert len({repr(question.given) for question in asked}) > 8
    assert len({question.choices.index(question.answer) for question in asked}) > 1


def test_a_seed_gives_the_same_question_in_another_process_and_under_other_settings():
    code = (
        "from enc2dec.classroom.questions import KINDS, Pipeline, ask\n"
        "pipe = Pipeline(_train_ahead=False)\n"
        "print(ascii([ask(kind, 2**40, pipe) for kind in KINDS]))"
    )
    env = {**os.environ, "PYTHONHASHSEED": "1"}
    cold = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    odd = {"seed": 5, "trg_max": 9, "left_pad": "both"}
    pipe = SAMPLE.replace(tokenizer={"kind": "char"}, batching=odd)
    assert cold.stdout.strip() == ascii([ask(kind, 2**40, pipe) for kind in KINDS])


def test_a_corpus_of_single_words_gets_a_message():
    pipe = Pipeline(corpus=Corpus.from_pairs([("a", "b"), ("c", "d")]))
    with pytest.raises(Enc2DecError, match="needs a line of 4 tokens"):
        ask("unknown-words", 0, pipe)
    assert ask("pad-cells", 0, pipe).answer.text == "0"

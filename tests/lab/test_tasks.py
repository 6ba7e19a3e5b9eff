from datetime import date, datetime
from random import Random

import pytest

from enc2dec import Config, Corpus, Enc2DecError, Pipeline, train_tokenizer
from enc2dec.corpus import sample_corpus
from enc2dec.lab.codebook import MAX_VOCABULARY, UNK
from enc2dec.lab.generators import date_pair, in_words
from enc2dec.lab.tasks import GENERATORS, MAX_TOKENS, corpus_task, encoded_task, make_task


def rows(ragged):
    return [tuple(ragged[row].tolist()) for row in range(len(ragged))]


def by_characters(corpus):
    toks = (train_tokenizer(side, kind="char") for side in (corpus.src, corpus.trg))
    return corpus_task(corpus, *toks)


def test_numbers_are_spelled_as_in_english():
    assert [in_words(n) for n in (0, 15, 40, 101, 1000, 12_340, 99_019)] == [
        *("zero", "fifteen", "forty", "one hundred one", "one thousand"),
        *("twelve thousand three hundred forty", "ninety nine thousand nineteen"),
    ]
    assert len({in_words(number) for number in range(20_000)}) == 20_000


def test_dates_agree_with_the_standard_librarys_reading():
    rng = Random(1)
    for written, iso in (date_pair(rng) for _ in range(200)):
        month = "%b" if len(written.split()[1]) == 3 else "%B"
        form = "%B %d, %Y" if "," in written else f"%d {month} %Y"
        assert datetime.strptime(written, form).date() == date.fromisoformat(iso)


@pytest.mark.parametrize("name", GENERATORS)
def test_held_out_pairs_are_never_trained_on_and_can_be_written(name):
    task = make_task(name)
    assert not set(rows(task.test.src_tokens)) & set(rows(task.train.src_tokens))
    assert not set(rows(task.test.trg_tokens)) & set(rows(task.train.trg_tokens))
    texts = zip(rows(task.test.src_tokens), rows(task.test.trg_tokens), strict=True)
    assert tuple((task.src.decode(s), task.trg.decode(t)) for s, t in texts) == task.held_out


def test_a_corpus_is_bounded_keeps_its_lines_and_counts_what_it_leaves_out():
    corpus = sample_corpus()
    task = by_characters(corpus)
    sides = task.train.src_tokens, task.train.trg_tokens
    assert max(side.lengths.max() for side in sides) == MAX_TOKENS
    for line, ids in zip(task.train.lines.tolist(), rows(task.train.trg_tokens), strict=True):
        assert task.trg.decode(ids) == corpus[corpus.row_of(line)].trg
    assert f"Not used: {len(corpus) - len(task.train) - len(task.test)}." in task.note


@pytest.mark.parametrize(
    "tokenizer", [{"vocab_size": 450}, {"kind": "word"}, {"kind": "char", "shared": True}]
)
def test_a_pipelines_ids_give_the_task_that_encoding_again_gives(tokenizer):
    def contents(task):
        parts = [
            (rows(p.src_tokens), rows(p.trg_tokens), p.lines.tolist())
            for p in (task.train, task.test)
        ]
        return parts, task.key, task.src.kept, task.trg.kept, task.held_out, task.note

    pairs = [*sample_corpus()][:150]
    corpus = Corpus.from_pairs([("", "vide"), pairs[3], *pairs])
    pipe = Pipeline(Config(tokenizer=tokenizer), corpus=corpus)
    again = corpus_task(corpus, pipe.src_tok, pipe.trg_tok)
    assert contents(encoded_task(corpus, pipe.side("src"), pipe.side("trg"))) == contents(again)


def test_repeated_sources_do_not_leak_and_rare_tokens_give_way():
    pairs = [
        (f"s{n % 1500}", "".join(chr(0x4E00 + 3 * n + i) for i in range(3))) for n in range(3000)
    ]
    task = by_characters(Corpus.from_pairs(pairs))
    assert len(task.train) + len(task.test) == 1500
    assert not set(rows(task.test.src_tokens)) & set(rows(task.train.src_tokens))
    assert len(task.trg) == MAX_VOCABULARY
    assert set(task.test.trg_tokens.ids.tolist()) == {UNK}


@pytest.mark.parametrize("pairs", [[("a", "b")] * 50, [("a" * 2000, "b")], [("", "x"), ("y", "z")]])
def test_a_corpus_with_too_little_to_learn_from_is_refused(pairs):
    with pytest.raises(Enc2DecError, match="the lab needs 10 pairs"):
        by_characters(Corpus.from_pairs(pairs))

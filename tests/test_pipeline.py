import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from enc2dec import (
    Config,
    Corpus,
    Enc2DecError,
    Enc2DecWarning,
    Pipeline,
    make_loader,
    train_tokenizer,
)
from enc2dec.tokenization.word import split_words

BATCHING = {"max_tokens": 300, "src_max": 30, "trg_max": 25, "order": "bucket", "seed": 3}


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("kind", ["bpe", "word", "char"])
def test_pages_pipeline_and_library_give_the_same_batches(sample, kind, shared):
    options = {"kind": kind, "vocab_size": 500}
    pipe = Pipeline(Config(tokenizer={**options, "shared": shared}, batching=BATCHING))
    sides = [sample.src + sample.trg] * 2 if shared else [sample.src, sample.trg]
    by_hand = make_loader(sample, *(train_tokenizer(s, **options) for s in sides), **BATCHING)
    for number, (ours, theirs) in enumerate(zip(pipe.loader(), by_hand, strict=True)):
        for name, tensor in vars(theirs).items():
            assert torch.equal(getattr(ours, name), tensor)
            np.testing.assert_array_equal(getattr(pipe.batch(number), name), tensor)


def test_a_new_size_or_limit_does_not_train_again():
    tasks = []
    pipe = Pipeline(progress=lambda task, done: tasks.append(task))
    pipe.plan()
    assert tasks
    tasks.clear()
    smaller = pipe.replace(tokenizer={"vocab_size": 400, "mask": True}, batching={"src_max": 9})
    assert (len(smaller.src_tok), smaller.plan().src_width.max(), tasks) == (400, 9, [])


def test_the_sample_is_large_and_has_a_long_tail(sample):
    words = np.array([len(text.split()) for text in sample.src])
    assert len(set(sample.src)) == len(sample) >= 600
    assert words.max() > 10 * np.median(words)
    assert "Model-written" in sample.credit


def test_documents_hold_every_token_once():
    pairs = Pipeline()
    documents = pairs.replace(batching={"document_tokens": 512, "order": "file"})
    (batch,) = documents.loader()
    assert 480 < max(batch.src.shape[1], batch.trg_in.shape[1]) <= 512
    assert batch.src[batch.src_mask].tolist() == pairs.side("src").ids.ids.tolist()
    assert batch.trg_out[batch.trg_out > 2].tolist() == pairs.side("trg").ids.ids.tolist()

    journey = documents.follow_line(100)
    row = journey.batch.src[journey.row, : len(journey.src.pieces)]
    assert [piece.id for piece in journey.src.pieces] == row.tolist()
    assert pairs.corpus[99].src in journey.src.text == pairs.src_tok.decode(row)
    assert "documents cut" in documents.replace(batching={"src_max": 9}).notes[0]


def test_a_line_is_followed_to_its_place_in_the_loader():
    pipe = Pipeline(Config(batching={"trg_max": 4, "batch_size": 8}))
    journey = pipe.follow_line(300)
    batch = list(pipe.loader())[journey.batch_number]
    assert batch.indices[journey.row] == 299
    assert batch.trg_out[journey.row].tolist() == [piece.id for piece in journey.trg.pieces[:4]]
    assert (journey.trg.kept, journey.has_end) == (4, False)
    assert "empty" in pipe.follow("", "x").left_out
    assert "drop" in pipe.replace(batching={"overflow": "drop"}).follow_line(300).left_out


@pytest.mark.parametrize("options", [{"vocab_size": 900}, {"min_count": 3}])
def test_the_held_out_unk_rate_is_what_training_without_those_lines_gives(sample, options):
    coverage = Pipeline(Config(tokenizer={"kind": "word", **options})).coverage("src")
    others = [text for row, text in enumerate(sample.src) if row % 10 != 9]
    ids = train_tokenizer(others, kind="word", **options).encode_all(sample.src[9::10]).ids
    assert coverage.held_out_unk_rate == pytest.approx((ids == 3).mean())
    for word in coverage.fallen[:20]:
        rows = [
            row for row, text in enumerate(sample.src) for w in split_words(text) if w == word.word
        ]
        assert (word.ids, word.row, word.count) == ([3], rows[0], len(rows))


def test_unknown_tokens_are_counted_by_line():
    corpus = Corpus.from_pairs([("a a", "x"), ("a b c", "x"), ("a", "x")])
    (note,) = Pipeline(Config(tokenizer={"kind": "word", "min_count": 2}), corpus=corpus).notes
    assert (note.code, note.lines) == ("unknown", (2,))
    assert "2 of the tokens" in note


def test_the_tradeoff_agrees_with_really_setting_each_limit():
    pipe = Pipeline(Config(batching={"overflow": "drop"}))
    tradeoff = pipe.tradeoff()
    assert tradeoff.unlimited.peak_bytes == pipe.memory().peak_bytes.max()
    for cost in tradeoff.sweep:
        limited = pipe.replace(batching={"src_max": cost.src_max, "trg_max": cost.trg_max})
        assert cost.peak_bytes == limited.memory().peak_bytes.max()
        assert cost.pair_share == pytest.approx(1 - limited.plan().rows.sum() / len(pipe.corpus))


@pytest.mark.parametrize("options", [{}, {"shared": True}, {"style": "char-bpe"}, {"kind": "char"}])
@pytest.mark.parametrize("side", ["src", "trg"])
def test_lengths_at_another_size_are_those_of_training_to_it(sample, options, side):
    pipe, texts = Pipeline(Config(tokenizer=options)), getattr(sample, side)
    own = {key: value for key, value in options.items() if key != "shared"}
    seen = sample.src + sample.trg if "shared" in options else texts
    tok = train_tokenizer(seen, vocab_size=450, **own)
    assert pipe.lengths_at(450, side).tolist() == tok.encode_all(texts).lengths.tolist()


def test_a_saved_vocabulary_reports_its_own_held_out_rate(sample, tmp_path):
    tok = train_tokenizer(sample.src[:100], kind="word")
    tok.save(tmp_path / "tok.json")
    coverage = Pipeline(Config(tokenizer={"src_file": tmp_path / "tok.json"})).coverage("src")
    unknown = tok.encode_all(sample.src[9::10]).ids == tok.unk_index
    assert coverage.held_out_unk_rate == pytest.approx(unknown.mean())


def test_a_batch_that_is_not_in_the_epoch_has_no_memory():
    memory = Pipeline(Config(tokenizer={"kind": "char"})).memory()
    with pytest.raises(Enc2DecError, match=f"no batch 999.*0 to {len(memory.plan) - 1}"):
        memory[999]
    assert [figure.peak_bytes for figure in memory] == memory.peak_bytes.tolist()


def test_one_pipelines_training_does_not_hold_up_another():
    inside, release = threading.Event(), threading.Event()

    def stuck(task, done):
        inside.set()
        release.wait(30)

    config = Config(tokenizer={"kind": "char"})
    with ThreadPoolExecutor(2) as pool:
        slow = pool.submit(Pipeline(config, progress=stuck).plan)
        assert inside.wait(30)
        assert len(pool.submit(Pipeline(config).plan).result())
        assert not slow.done()
        release.set()


def test_what_is_no_corpus_or_no_batch_number_is_refused():
    with pytest.raises(Enc2DecError, match=r"not a corpus.*Corpus\.from_pairs"):
        Pipeline(corpus=[("a", "b")])
    with pytest.raises(Enc2DecError, match=r"no batch 0\.5"):
        Pipeline(Config(tokenizer={"kind": "char"})).batch(0.5)


def test_the_tradeoff_stretches_a_token_budget_to_a_whole_multiple():
    batching = {"src_max": 4, "trg_max": 4, "max_tokens": 4, "pad_to_multiple_of": 8}
    corpus = Corpus.from_pairs([("abcde", "abcde"), ("a" * 20, "a" * 20)])
    tradeoff = Pipeline(
        Config(tokenizer={"kind": "char"}, batching=batching), corpus=corpus
    ).tradeoff()
    assert tradeoff.sweep[0].pair_share == 0.5  # the short pair fits, uncut


def test_a_run_knows_how_far_it_was_trained():
    corpus = Corpus.from_pairs([("abab abab", "cdcd cdcd")])
    ahead = Pipeline(Config(tokenizer={"vocab_size": 263}), corpus=corpus)
    short = Pipeline(Config(tokenizer={"vocab_size": 263}), corpus=corpus, _train_ahead=False)
    larger = ahead.config.tokenizer.replace(vocab_size=300)
    assert [pipe.side("src").run.reaches(larger) for pipe in (ahead, short)] == [True, False]
    assert short.lengths_at(300).tolist() == ahead.lengths_at(300).tolist() == [3]


def test_one_example_is_its_row_or_else_an_error_with_its_line():
    corpus = Corpus.from_pairs([("ab", "c"), ("", ""), ("abab", "c"), ("a", "")])
    batching = {"src_max": 3, "overflow": "drop"}
    pipe = Pipeline(Config(tokenizer={"kind": "char"}, batching=batching), corpus=corpus)
    with pytest.warns(Enc2DecWarning, match="empty side"):
        examples = pipe.loader().dataset
    assert examples[0].src.tolist() == [pipe.src_tok.encode("ab")]
    for example, line in [(1, 2), (2, 3), (-1, 4)]:
        with pytest.raises(Enc2DecError, match=f"line {line}: this pair is in no batch"):
            examples[example]
